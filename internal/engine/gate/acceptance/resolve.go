package acceptance

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// holderOf gives the innermost test or function that a comment at a line belongs to.
func (s *scanner) holderOf(line int) holder {
	if s.holders == nil {
		s.mapHolders()
	}
	return s.holders[min(line, len(s.holders)-1)]
}

func (s *scanner) mapHolders() {
	s.holders = make([]holder, strings.Count(s.file.Text, "\n")+3)
	fill := func(first, last int, owner holder) {
		for line := first; line <= min(last, len(s.holders)-2); line++ {
			s.holders[line] = owner
		}
	}
	for _, function := range syntax.Functions(s.file) {
		if !function.InTest {
			fill(function.FirstLine, function.EndLine, holder{function: strings.Clone(function.Name), declared: function.Line})
		}
	}
	if facts := testcases.Scan(s.file); facts != nil {
		for _, test := range facts.Tests {
			// A stray comment among a group's tests speaks for none of them.
			if test.IsGroup {
				fill(test.FirstLine, test.Line, holder{test: test})
			} else {
				fill(test.FirstLine, test.EndLine, holder{test: test})
			}
		}
	}
}

// resolve gives the marks that a mention makes: none if it is of another spec.
func (s *scanner) resolve(id mention) []mark {
	key, spec := id.chosen[0].key, id.tied
	for owner := id.holder; spec == nil; {
		if spec = nearest(s.specs[owner], key, id.line); owner == (holder{}) {
			break
		}
		if owner.test != nil {
			owner = holder{test: owner.test.Parent}
		} else {
			owner = holder{}
		}
	}
	var marks []mark
	for _, c := range id.chosen {
		if spec == nil || spec == c.sheet {
			marks = append(marks, mark{id.holder, c, id.line, spec == nil && id.uses > 1 && !s.namesOnly(c)})
		}
	}
	return marks
}

// nearest gives the last spec before a line that may have the id, else the first after it.
func nearest(specs []mention, key string, line int) *sheet {
	var found *sheet
	for _, m := range specs {
		if (m.spec.path == "" || m.spec.byKey[key] != nil) && (found == nil || m.line <= line) {
			found = m.spec
		}
	}
	return found
}

// namesOnly reports whether, of the specs with a criterion's id, the file names just its own.
func (s *scanner) namesOnly(c *criterion) bool {
	for spec := range s.named {
		if spec != c.sheet && spec.byKey[c.key] != nil {
			return false
		}
	}
	return len(c.sheet.names) == 0 || s.named[c.sheet] ||
		slices.ContainsFunc(c.sheet.names, func(name string) bool { return strings.Contains(s.file.Text, `"`+name+`"`) })
}
