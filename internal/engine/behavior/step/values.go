package step

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Integer gives a count or a code as a JSON value.
func Integer(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// Number reads a JSON number, or a text that is one, without rounding a long id.
func Number(value any) (*big.Float, bool) {
	const precision, longest = 256, 64
	text := strings.TrimSpace(Text(value))
	if _, err := strconv.ParseFloat(text, 64); err != nil || len(text) > longest || !json.Valid([]byte(text)) {
		return nil, false
	}
	return new(big.Float).SetPrec(precision).SetString(text)
}

// Equal compares JSON values. 1 and 1.0 are equal; 1 and "1" are not.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		_, isNumber := b.(json.Number)
		x, okX := Number(a)
		y, okY := Number(b)
		return a == b || isNumber && okX && okY && x.Cmp(y) == 0
	case []any:
		list, isList := b.([]any)
		return isList && slices.EqualFunc(a, list, Equal)
	case map[string]any:
		object, isObject := b.(map[string]any)
		return isObject && maps.EqualFunc(a, object, Equal)
	}
	return a == b
}

// contains looks for a text in a text, an item in a list, or a key, a text or some fields in an object.
func contains(whole, part any) bool {
	switch whole := whole.(type) {
	case []any:
		_, wantsFields := part.(map[string]any)
		return slices.ContainsFunc(whole, func(item any) bool {
			record, isRecord := item.(map[string]any)
			id, hasID := record["id"]
			return Text(item) == Text(part) || Equal(item, part) || holdsText(item, part) ||
				isRecord && wantsFields && contains(item, part) || hasID && Text(id) == Text(part)
		})
	case map[string]any:
		fields, isObject := part.(map[string]any)
		if !isObject {
			_, has := whole[Text(part)]
			return has || holdsText(whole, part)
		}
		for name, field := range fields {
			if own, has := whole[name]; !has || !Equal(own, field) {
				return false
			}
		}
		return true
	}
	return strings.Contains(Text(whole), Text(part))
}

// holdsText looks for a whole text at any depth, so that a list of records is not said to lack what one of them has.
func holdsText(value, text any) (holds bool) {
	_, isText := text.(string)
	EachLeaf("", value, func(_ string, leaf any) { holds = holds || isText && leaf == text })
	return holds
}

func length(value any) int {
	switch value := value.(type) {
	case nil:
		return 0
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	}
	return utf8.RuneCountInString(Text(value))
}

// EachLeaf visits what in a JSON value is no list or object, with the name of the field that holds it.
func EachLeaf(name string, value any, visit func(name string, leaf any)) {
	switch value := value.(type) {
	case matches:
		EachLeaf(name, []any(value), visit)
	case []any:
		for _, item := range value {
			EachLeaf(name, item, visit)
		}
	case map[string]any:
		for name, field := range value {
			EachLeaf(name, field, visit)
		}
	default:
		visit(name, value)
	}
}

// Text gives a string as it is, and any other value as JSON.
func Text(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return Encode(value)
}

// Encode writes a JSON value on one line.
func Encode(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What was decoded from JSON always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// Decode reads one JSON value, keeping each number as it was written.
func Decode(text string) (value any, ok bool) {
	text = strings.TrimPrefix(text, "\ufeff")
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil && strings.TrimSpace(text[decoder.InputOffset():]) == ""
}

// Path selects from a JSON value, for a Subject to give as it is.
type Path func(scene *Scene, document any) (value any, found bool, err error)

// matches is what a path that can match many has matched.
type matches []any

// AtPath reports whether a JSONPath comes next.
func (s *Scanner) AtPath() bool { return strings.HasPrefix(s.Peek(), "$") }

// Path reads an RFC 9535 JSONPath. A last `.length` counts a list or a text.
func (s *Scanner) Path() Path {
	rest := s.Peek()
	word := s.Word()
	// An operator may follow without a space.
	if at := strings.IndexAny(word, "=!<>"); at >= 0 && !strings.Contains(word[:at], "?") &&
		strings.Count(word[:at], "[") == strings.Count(word[:at], "]") {
		word, s.rest = word[:at], rest[at:]
	}
	template := s.Template(word)
	if _, err := parsePath(template.sample(asText)); err != nil {
		s.fail("%s is no JSONPath: %v", template, err)
	}
	return func(scene *Scene, document any) (any, bool, error) {
		text := scene.FillAs(template, inPath)
		path, err := parsePath(text)
		if err != nil {
			return nil, false, Fail("%s is no JSONPath once its values are filled in", template)
		}
		segments := path.Query().Segments()
		value, found := selectFrom(document, segments)
		if many, isMany := value.(matches); strings.HasSuffix(text, ".length") && (!found || isMany && len(many) == 0) {
			value, found = count(selectFrom(document, segments[:len(segments)-1]))
		}
		return value, found, nil
	}
}

func count(value any, found bool) (any, bool) {
	switch value := value.(type) {
	case matches:
		return Integer(len(value)), found
	case []any, string:
		return Integer(length(value)), found
	}
	return nil, false
}

func inPath(before string, value any) string {
	if strings.Count(before, "'")%2 == 1 {
		return strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(Text(value))
	}
	return InJSON(before, value)
}

var hyphenated = lazy.Regexp(`(\.\.)(\w+-[\w-]*)|\.(\w+-[\w-]*)`)

// parsePath also takes $.content-type, which people write though the standard wants brackets.
func parsePath(text string) (*jsonpath.Path, error) {
	if path, err := jsonpath.Parse(text); err == nil {
		return path, nil
	}
	return jsonpath.Parse(hyphenated().ReplaceAllString(text, `${1}["${2}${3}"]`))
}

// selectFrom tells a list in which nothing matches from one that is not there.
func selectFrom(document any, segments []*spec.Segment) (any, bool) {
	for i, segment := range segments {
		if spec.Query(true, segment).Singular() == nil {
			switch parent, _ := selectFrom(document, segments[:i]); parent.(type) {
			case []any, map[string]any:
				return append(matches{}, jsonpath.New(spec.Query(true, segments...)).Select(document)...), true
			}
			return nil, false
		}
	}
	if nodes := jsonpath.New(spec.Query(true, segments...)).Select(document); len(nodes) > 0 {
		return nodes[0], true
	}
	return nil, false
}
