package acceptance

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/ids"
)

// criterion is one thing that the work must be shown to do.
type criterion struct {
	id, title string
	// names holds the ids by which a test can name it, if any.
	names []string
	line  int
	// details holds its lines after the title.
	details []string
	// scenario is set where it is one of a feature spec.
	scenario *pb.Scenario
	// tests holds the names in its text that may be those of tests.
	tests []testName
	sheet *sheet
}

// selectCriteria decides which candidates are criteria. Those with ids come
// first; a file without any is read in the surest form that it has.
func selectCriteria(all []*candidate) []*criterion {
	chosen := withIDs(all)
	sections := map[*candidate]bool{}
	for c := range chosen {
		sections[c.parent] = sections[c.parent] || c.form == checkForm
	}
	groups := ancestors(chosen)
	for _, c := range all {
		if c.id == "" && !c.aside && !groups[c] && c.above(chosen) == nil &&
			(c.labelled && c.form != rowForm || c.form == checkForm && sections[c.parent]) {
			chosen[c] = true
		}
	}
	for _, accepts := range []func(*candidate) bool{
		func(c *candidate) bool {
			return c.form == headingForm && c.hasSteps && c.level > 1 && !criteriaTitle().MatchString(c.title) && !c.aside
		},
		func(c *candidate) bool { return c.form == checkForm && !c.aside },
		func(c *candidate) bool { return c.form >= lineForm && c.listed && !c.aside && !continuesSteps(c) },
		func(c *candidate) bool { return c.form == checkForm },
	} {
		if len(chosen) > 0 {
			break
		}
		for _, c := range all {
			if accepts(c) && (c.form <= checkForm || c.above(chosen) == nil) {
				chosen[c] = true
			}
		}
	}
	return number(all, chosen)
}

var laterStep = lazy.Regexp(`(?i)^(when|then|and|but)\b`)

func continuesSteps(c *candidate) bool { return c.parent.hasSteps && laterStep().MatchString(c.title) }

// withIDs chooses among the candidates that have an id.
func withIDs(all []*candidate) map[*candidate]bool {
	surest := map[string]form{}
	hasOwnIDs := false
	for _, c := range all {
		if known, ok := surest[ids.Key(c.id)]; c.id != "" && !c.aside && (!ok || c.form < known) {
			surest[ids.Key(c.id)] = c.form
			hasOwnIDs = hasOwnIDs || !isReference(c.id)
		}
	}
	chosen, seen := map[*candidate]bool{}, map[string]*candidate{}
	for _, c := range all {
		key := ids.Key(c.id)
		known, isDefined := surest[key]
		switch first, outer := seen[key], c.above(chosen); {
		case c.id == "" || isDefined && (c.aside || c.form > known):
		case c.aside && c.form != headingForm && len(surest) > 0:
		case first != nil && (c.form > scenarioForm && c.parent != first.parent && !isStatement(c) || c.title == first.title):
		case c.form > checkForm && hasOwnIDs && isReference(c.id):
		case outer != nil && !subdivides(c, outer):
		default:
			chosen[c], seen[key] = true, c
		}
	}
	for group := range ancestors(chosen) {
		delete(chosen, group)
	}
	return chosen
}

// isStatement tells a second criterion that reuses an id from a remark on the first.
func isStatement(c *candidate) bool { return c.form == checkForm && c.parent.id != "" }

// subdivides reports whether a candidate makes the one around it a mere group.
func subdivides(inner, outer *candidate) bool {
	switch {
	case inner.form == headingForm, strings.HasPrefix(ids.Key(inner.id), ids.Key(outer.id)):
		return true
	case isAcceptanceCode(outer.id) || isReference(inner.id):
		return false
	}
	return inner.form == checkForm || isAcceptanceCode(inner.id) || isReference(outer.id) || outer.form > checkForm
}

// above gives the nearest of the chosen candidates around c, or nil.
func (c *candidate) above(chosen map[*candidate]bool) *candidate {
	outer := c.parent
	for outer != nil && !chosen[outer] {
		outer = outer.parent
	}
	return outer
}

func ancestors(chosen map[*candidate]bool) map[*candidate]bool {
	found := map[*candidate]bool{}
	for c := range chosen {
		for outer := c.parent; outer != nil; outer = outer.parent {
			found[outer] = true
		}
	}
	return found
}

// number makes the criteria, and gives each the test names in its own text and
// in the rows and lines elsewhere that start with its id.
func number(all []*candidate, chosen map[*candidate]bool) []*criterion {
	var criteria []*criterion
	made, byKey, uses := map[*candidate]*criterion{}, map[string]*criterion{}, map[string]int{}
	for _, c := range lists.Filter(all, func(c *candidate) bool { return chosen[c] }) {
		one := &criterion{id: c.id, title: c.title, line: c.line}
		key := ids.Key(c.id)
		switch uses[key]++; {
		case c.id == "":
			one.id = fmt.Sprintf("#%d", uses[key])
		case uses[key] > 1:
			one.id = fmt.Sprintf("%s (%d)", c.id, uses[key])
		default:
			one.names, byKey[key] = []string{c.id}, one
		}
		criteria, made[c] = append(criteria, one), one
	}
	for _, c := range all {
		owners := []*criterion{made[c]}
		if !chosen[c] {
			owners[0] = made[c.above(chosen)]
		}
		if owner := owners[0]; owner != nil && c.form != rowForm {
			owner.details = append(owner.details, c.text...)
			if chosen[c] {
				owner.details = owner.details[1:] // The first is the title, with its id and its tick.
			}
		}
		if owners[0] == nil {
			for _, key := range append(c.cites, ids.Key(c.id)) {
				owners = append(owners, byKey[key])
			}
		}
		for _, owner := range owners {
			if owner != nil {
				owner.tests = append(owner.tests, testNames(c.text)...)
			}
		}
	}
	return criteria
}
