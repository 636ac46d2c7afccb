package links

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/spec/ids"
)

// holderOf gives the innermost test or function that a line belongs to.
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
	if s.tests == nil {
		return
	}
	for _, test := range s.tests.Tests {
		if test.IsExample { // Its lines still speak for its function.
			continue
		}
		last := test.EndLine
		if test.IsGroup { // A stray comment among a group's tests speaks for none of them.
			last = test.Line
		}
		fill(test.FirstLine, last, holder{test: test})
	}
}

// namedSpec is a spec's name in a line.
type namedSpec struct {
	ids.Hit
	spec *Spec
}

// absent stands for a spec that is named and is not here. It may have any id.
var absent = &Spec{}

func (s *scanner) specsIn(text string) []namedSpec { return s.specsAmong(text, s.index.Find(text)) }

// specsAmong gives the specs that a line names, in order.
func (s *scanner) specsAmong(line string, hits []ids.Hit) (specs []namedSpec) {
	starts := map[int]bool{}
	for _, hit := range hits {
		if spec := s.byName[hit.Key]; spec != nil {
			specs, starts[hit.Start] = append(specs, namedSpec{hit, spec}), true
		}
	}
	for name, spec := range s.foreignNames {
		if at := strings.Index(line, name); at >= 0 {
			specs = append(specs, namedSpec{ids.Hit{Start: at, End: at + len(name)}, spec})
		}
	}
	if s.nameless == nil && strings.Contains(line, "SPEC-") {
		for _, span := range SpecCode().FindAllStringIndex(line, -1) {
			if !starts[span[0]] {
				specs = append(specs, namedSpec{ids.Hit{Start: span[0], End: span[1]}, absent})
			}
		}
	}
	slices.SortFunc(specs, func(a, b namedSpec) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return specs
}

// undecided stands for the spec of an id whose line names several, and ties it to none.
var undecided = &Spec{}

// tiedSpec gives the spec that a line puts an id with: "S1 of SPEC-8", else the one before it, else the only one after.
func tiedSpec(line string, id ids.Hit, specs []namedSpec) *Spec {
	next, _ := slices.BinarySearchFunc(specs, id.End, func(named namedSpec, end int) int { return named.Start - end })
	switch after := specs[next:]; {
	case len(after) > 0 && text.OneOf(strings.TrimSpace(line[id.End:after[0].Start]), "(", "[", "of", "in", "from"):
		return after[0].spec
	case next > 0:
		return specs[next-1].spec
	case len(after) == 0:
		return nil
	case after[0].spec != after[len(after)-1].spec:
		return undecided
	}
	return specs[0].spec
}

// resolve turns the mentions of ids into marks. An id belongs to the spec that is
// named on its line, else in its test or the groups around that, else in its file.
func (s *scanner) resolve() (marks Marks) {
	inFile := sync.OnceValue(func() map[*Spec]bool {
		named := map[*Spec]bool{}
		for line := range strings.Lines(s.file.Text) {
			for _, one := range s.specsIn(line) {
				named[one.spec] = true
			}
		}
		return named
	})
	for _, id := range s.ids {
		spec := cmp.Or(id.spec, s.nearestSpec(id))
		if spec == nil || spec == undecided {
			spec = s.onlySpec(id.key, inFile)
		}
		mark := Mark{Path: s.file.Path, Line: id.line, Function: id.function, Declared: id.declared, id: specID{spec, id.key}}
		switch {
		case s.disowned[disclaimer{id.holder, id.key}], spec != nil && !s.has[mark.id]:
		case id.test == nil:
			marks = append(marks, mark)
		default:
			for _, mark.Test = range id.test.Runnable() {
				marks = append(marks, mark)
			}
		}
	}
	return marks
}

// nearestSpec gives the last spec before an id that may have it, else the first after it, in the innermost holder that names one.
func (s *scanner) nearestSpec(id mention) (found *Spec) {
	for owner := id.holder; ; {
		for _, m := range s.specs[owner] {
			if (m.spec == absent || s.has[specID{m.spec, id.key}]) && (found == nil || m.line <= id.line) {
				found = m.spec
			}
		}
		switch {
		case found != nil || owner == holder{}:
			return found
		case owner.test != nil:
			owner = holder{test: owner.test.Parent}
		default:
			owner = holder{}
		}
	}
}

// onlySpec gives the one spec that has an id or, of several, the one that the file names anywhere. It is nil if there is none.
func (s *scanner) onlySpec(key string, inFile func() map[*Spec]bool) *Spec {
	if len(s.byID[key]) == 1 {
		return s.byID[key][0]
	}
	named := lists.Filter(s.byID[key], func(spec *Spec) bool { return inFile()[spec] })
	switch {
	case len(named) == 1:
		return named[0]
	case len(named) == 0 && s.has[specID{s.nameless, key}]:
		return s.nameless
	}
	return nil
}
