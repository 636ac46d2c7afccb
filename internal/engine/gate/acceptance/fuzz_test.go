package acceptance

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/links"
)

func FuzzCriteria(f *testing.F) {
	f.Add(featureSpec)
	f.Add("# SPEC-A-1\n## AC-1: a `TestAdd`\n### Scenario 2: b\n- [ ] S1.1: c\n\n**AC-3** d\n")
	f.Add("| # | ID | Criterion |\n|-|-|-|\n| 1 | AC-1 | a |\n")
	f.Add("```gherkin\nFeature: a\n@AC-1\nScenario: b\n  Given c\n```\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "")
		for _, name := range []string{"acceptance.md", "spec.md", "a.feature"} {
			read := func(text string) (found string) {
				s, err := readSheet(t.Context(), name, workspace.TextDocument(name, text))
				if _, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
					return err.Error()
				} else if err != nil {
					t.Fatal(err)
				}
				x := links.New([]*links.Spec{&s.Spec})
				for _, c := range s.criteria {
					if c.id == "" || c.line < 1 || c.line > strings.Count(text, "\n")+1 {
						t.Errorf("%s: criterion %q at line %d", name, c.id, c.line)
					}
					found += fmt.Sprintln(c.described(), c.line, c.tests, len(x.KeysIn(c.title)))
				}
				return found
			}
			if plain, saved := read(text), read(strings.ReplaceAll(text, "\n", "\r\n")); plain != saved {
				t.Errorf("%s: %s, and with CRLF %s", name, plain, saved)
			}
		}
	})
}
