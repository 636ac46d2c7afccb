package step

import (
	"fmt"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Path selects from a JSON value, for a Subject to give as it is.
type Path func(scene *Scene, document any) (value any, found bool, err error)

// matches is what a path that can match many has matched.
type matches []any

// AtPath reports whether a JSONPath comes next.
func (s *Scanner) AtPath() bool { return strings.HasPrefix(s.Peek(), "$") }

// Path reads an RFC 9535 JSONPath. A last `.length` counts a list or a text.
func (s *Scanner) Path() (Path, error) {
	rest := s.Peek()
	word := s.Word()
	// An operator may follow without a space.
	if at := strings.IndexAny(word, "=!<>"); at >= 0 && !strings.Contains(word[:at], "?") &&
		strings.Count(word[:at], "[") == strings.Count(word[:at], "]") {
		word, s.rest = word[:at], rest[at:]
	}
	template, err := s.Template(word)
	if err != nil {
		return nil, err
	}
	sample, _ := template.fill(func(string) (any, error) { return "0", nil }, AsText)
	if _, err := parsePath(sample); err != nil {
		return nil, fmt.Errorf("%s is no JSONPath: %w", template, err)
	}
	return func(scene *Scene, document any) (any, bool, error) {
		text, err := scene.Fill(template, inPath)
		if err != nil {
			return nil, false, err
		}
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
	}, nil
}

func count(value any, found bool) (any, bool) {
	switch value := value.(type) {
	case matches:
		return number(len(value)), found
	case []any, string:
		return number(length(value)), found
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
