package step

import (
	"fmt"
	"strings"

	"github.com/theory/jsonpath"
)

// Path selects from a JSON value. A path that can match many gives them as a list.
type Path func(scene *Scene, document any) (value any, found bool, err error)

// AtPath reports whether a JSONPath comes next.
func (s *Scanner) AtPath() bool { return strings.HasPrefix(s.Peek(), "$") }

// Path reads an RFC 9535 JSONPath. A last `.length` counts a list that has no such member.
func (s *Scanner) Path() (Path, error) {
	template, err := s.Template(s.Word())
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
		value, found := selectFrom(document, text)
		if list, counts := strings.CutSuffix(text, ".length"); counts && (!found || isEmpty(value)) {
			if items, isList := first(selectFrom(document, list)).([]any); isList {
				return number(len(items)), true, nil
			}
		}
		return value, found, nil
	}, nil
}

func first(value any, _ bool) any { return value }

func inPath(before string, value any) string {
	if strings.Count(before, "'")%2 == 1 {
		return strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(Text(value))
	}
	return InJSON(before, value)
}

// parsePath also takes $.content-type, which people write though the standard wants brackets.
func parsePath(text string) (*jsonpath.Path, error) {
	if !strings.Contains(text, "?") && strings.Contains(text, "-") {
		parts := strings.Split(text, ".")
		for i, part := range parts[1:] {
			if parts[i+1] = "." + part; strings.Contains(part, "-") && !strings.ContainsAny(part, "[]") {
				parts[i+1] = "[" + Encode(part) + "]"
			}
		}
		text = strings.Join(parts, "")
	}
	return jsonpath.Parse(text)
}

func selectFrom(document any, text string) (any, bool) {
	path, err := parsePath(text)
	if err != nil {
		return nil, false
	}
	nodes := []any(path.Select(document))
	if path.Query().Singular() == nil {
		return append([]any{}, nodes...), true
	}
	if len(nodes) == 0 {
		return nil, false
	}
	return nodes[0], true
}
