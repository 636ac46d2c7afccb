package behavior

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// clause is a clause with its steps read.
type clause struct {
	*behaviordoc.Clause
	steps []*step.Step
	uses  step.Means
	// follows lists the setup and the clauses that it needs; borrows those whose saved values it uses.
	follows, borrows []string
	// resource is what its last action acts on.
	resource string
	// missing says which fixture or variable it names that the caller did not supply.
	missing string
	// operation is the one that its text starts with, if any.
	operation check.Item
	// exclusion says by what word of the user's it is not run, and withheld what harm it could do.
	exclusion, withheld string
	// restarted says that nothing is done between its last restart and the step being read.
	restarted bool
	// Its evidence is masked when the run ends, and is in no event, since a later clause may show that it holds a secret.
	transcript []string
	pictures   []step.Picture
	// quotesTarget says the same of its result's messages.
	quotesTarget bool
}

// readClauses reads every step, so that one which cannot be read is refused before anything runs.
func (j *job) readClauses() (clauses []*clause, err error) {
	savedBy, earlier := map[string]string{}, map[string]bool{}
	var setup []string
	if j.request.GetContract() != nil {
		text, _ := workspace.Text(j.document) // It has been parsed.
		j.setting.LearnTyped(text)
	}
	for _, written := range j.contract.Clauses {
		c := &clause{Clause: written, follows: slices.Clone(setup)}
		for _, line := range written.Steps {
			parsed, err := step.Parse(line.Text, line.At, j.runner.Drivers)
			refuse := func(cause string) error {
				return refusal.At(refusal.DocumentMalformed, line.At, "the step `%s` cannot be read: %s",
					check.Excerpt(j.setting.Secrets.Text(line.Text), 120), cause)
			}
			if err != nil {
				return nil, refuse(err.Error())
			}
			if cause := c.add(parsed, savedBy, earlier); cause != "" {
				return nil, refuse(cause)
			}
		}
		if written.GetKind() == pb.ClauseKind_CLAUSE_KIND_SETUP && written.Steps != nil && !written.IsOutOfScope() {
			setup = append(setup, c.GetId())
		}
		// A secret can look like a requirement's id.
		if shown := j.setting.Secrets.Known(c.GetText()); shown != c.GetText() {
			c.RequirementIds = slices.DeleteFunc(c.RequirementIds, func(id string) bool { return !strings.Contains(shown, id) })
		}
		clauses, earlier[c.GetId()] = append(clauses, c), true
	}
	clauses = j.withNewOperations(clauses)
	return clauses, j.exclude(clauses)
}

// add appends a step, or says what it refers to that is not there.
func (c *clause) add(s *step.Step, savedBy map[string]string, earlier map[string]bool) string {
	for _, name := range s.Names {
		if savedBy[name] == "" {
			return "no earlier step saves " + name
		}
		if savedBy[name] != c.GetId() {
			c.borrows = append(c.borrows, savedBy[name])
		}
	}
	if c.restarted = s.Restarts || c.restarted && !s.Acts(); c.restarted && s.LooksBack() {
		return "it would look at what came before the restart; put a request or a command between them"
	}
	if s.Needs != "" && !earlier[s.Needs] {
		return "no earlier clause is " + s.Needs
	}
	if s.Needs != "" {
		c.follows = append(c.follows, s.Needs)
	}
	if s.Saves != "" {
		savedBy[s.Saves] = c.GetId()
	}
	c.withheld = cmp.Or(c.withheld, s.Withholds)
	c.steps, c.uses, c.resource = append(c.steps, s), c.uses|s.Uses(), cmp.Or(s.Resource(), c.resource)
	return ""
}

// choose gives the named clauses, the probes of their resources, and what all those depend on, and then the rest.
func choose(all []*clause, only []string) (run, rest []*clause, err error) {
	if len(only) == 0 {
		return all, nil, nil
	}
	chosen, resources := map[string]bool{}, map[string]bool{}
	byID := map[string]*clause{}
	for _, c := range all {
		byID[c.GetId()] = c
	}
	for _, id := range only {
		c := byID[strings.ToLower(strings.TrimSpace(id))]
		if c == nil {
			return nil, nil, refusal.At(refusal.RequestInvalid, nil,
				"the contract has no clause %q; a report lists its ids, such as task-1 or probe-read-back-24c2f806", id)
		}
		chosen[c.GetId()], resources[c.resource] = true, true
	}
	for _, c := range slices.Backward(all) {
		if c.GetKind() == pb.ClauseKind_CLAUSE_KIND_PROBE && c.resource != "" && resources[c.resource] {
			chosen[c.GetId()] = true
		}
		for _, id := range slices.Concat(c.follows, c.borrows) {
			chosen[id] = chosen[id] || chosen[c.GetId()]
		}
	}
	for _, c := range all {
		if chosen[c.GetId()] {
			run = append(run, c)
		} else {
			rest = append(rest, c)
		}
	}
	return run, rest, nil
}
