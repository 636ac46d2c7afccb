package behavior

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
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
	// readsSource is its first step that would, if any.
	readsSource *step.Step
	// operation is the one that its text starts with, if any.
	operation check.Item
	// exclusion says by what word of the user's it is not run, and withheld what harm it could do.
	exclusion, withheld string
	// isUnfit says that it is the probe of a rule, and could not be set up. isStalled says that what only prepared it timed out.
	isUnfit, isStalled bool
	// restarted says that nothing is done between its last restart and the step being read.
	restarted bool
	// Its evidence is masked when the run ends, and is in no event, since a later clause may show that it holds a secret.
	transcript []string
	pictures   []step.Picture
	// quotesTarget says the same of its result's messages.
	quotesTarget bool
	// isRewritten says that its planned steps have given way to those that were run.
	isRewritten bool
}

func (c *clause) isSetup() bool { return c.GetKind() == pb.ClauseKind_CLAUSE_KIND_SETUP }
func (c *clause) isProbe() bool { return c.GetKind() == pb.ClauseKind_CLAUSE_KIND_PROBE }

// isJudged tells a clause that a run would judge from one that it would leave out.
func (c *clause) isJudged() bool { return c.exclusion == "" }

// readClauses reads every step, so that one which cannot be read is refused before anything runs.
func (j *job) readClauses() error {
	savedBy := map[string]string{}
	var setup []string
	if j.request.GetContract() != nil {
		text, _ := workspace.Text(j.document) // It has been parsed.
		j.setting.LearnTyped(text)
	}
	for _, written := range j.contract.Clauses {
		c := &clause{Clause: written, follows: slices.Clone(setup)}
		for _, line := range written.Steps {
			parsed, err := step.Parse(line.Text, line.At, j.runner.Drivers)
			if err == nil {
				err = c.add(parsed, savedBy, j.byID)
			}
			if err != nil {
				shown := check.Excerpt(j.setting.Secrets.Text(line.Text), 120)
				return refusal.At(refusal.DocumentMalformed, line.At, "the step `%s` cannot be read: %v", shown, err)
			}
		}
		if c.isSetup() && c.Steps != nil && !c.IsOutOfScope() {
			setup = append(setup, c.GetId())
		}
		// A secret can look like a requirement's id.
		if shown := j.setting.Secrets.Known(c.GetText()); shown != c.GetText() {
			c.RequirementIds = slices.DeleteFunc(c.RequirementIds, func(id string) bool { return !strings.Contains(shown, id) })
		}
		j.all, j.byID[c.GetId()] = append(j.all, c), c
	}
	return j.exclude(j.nameOperations())
}

// add appends a step, or says what it refers to that is not there.
func (c *clause) add(s *step.Step, savedBy map[string]string, earlier map[string]*clause) error {
	for _, name := range s.Names {
		if savedBy[name] == "" {
			return errors.New("no earlier step saves " + name)
		}
		if savedBy[name] != c.GetId() {
			c.borrows = append(c.borrows, savedBy[name])
		}
	}
	if c.restarted = s.Restarts || c.restarted && !s.Acts(); c.restarted && s.LooksBack() {
		return errors.New("it would look at what came before the restart; put a request or a command between them")
	}
	if s.Needs != "" && earlier[s.Needs] == nil {
		return errors.New("no earlier clause is " + s.Needs)
	}
	if s.Needs != "" {
		c.follows = append(c.follows, s.Needs)
	}
	if s.Saves != "" {
		savedBy[s.Saves] = c.GetId()
	}
	c.withheld = cmp.Or(c.withheld, s.Withholds)
	c.steps, c.uses, c.resource = append(c.steps, s), c.uses|s.Uses, cmp.Or(s.Resource, c.resource)
	return nil
}

// choose takes the named clauses, the probes of their resources, and what all those depend on. With no names, it takes all.
func (j *job) choose(only []string) error {
	chosen, resources := map[string]bool{}, map[string]bool{}
	for _, id := range only {
		c := j.byID[strings.ToLower(strings.TrimSpace(id))]
		if c == nil {
			return refusal.Invalid("the contract has no clause %q; a report lists its ids, such as task-1 or probe-read-back-24c2f806", id)
		}
		chosen[c.GetId()], resources[c.resource] = true, true
	}
	for _, c := range slices.Backward(j.all) {
		if c.isProbe() && c.resource != "" && resources[c.resource] {
			chosen[c.GetId()] = true
		}
		for _, id := range slices.Concat(c.follows, c.borrows) {
			chosen[id] = chosen[id] || chosen[c.GetId()]
		}
	}
	for _, c := range j.all {
		if chosen[c.GetId()] || len(only) == 0 {
			j.clauses = append(j.clauses, c)
		} else {
			j.unchosen = append(j.unchosen, c)
		}
	}
	return nil
}

// nameOperations finds the operation that each clause's text starts with, as those that Referee writes do. It adds an unread clause
// for each that the document has gained since Referee wrote the contract. One that a person wrote may leave operations alone.
func (j *job) nameOperations() (operations map[string]check.Item) {
	if j.api == nil {
		return nil
	}
	inventory, operations, longest := probes.Inventory(j.api), map[string]check.Item{}, 0
	for _, item := range inventory {
		operations[item.Name], longest = item, max(longest, len(item.Name))
	}
	known, isDrafted := map[string]bool{}, false
	for _, c := range j.all {
		text := c.GetText() + " "
		for end := min(longest, len(text)-1); end > 0 && c.operation.Name == ""; end-- {
			if text[end] == ' ' || strings.HasPrefix(text[end:], ": ") || text[end:] == ". " {
				c.operation = operations[text[:end]]
			}
		}
		known[c.operation.Name] = true
		isDrafted = isDrafted || c.operation.Name != "" && probes.IsOperationClause(text)
		for _, s := range c.steps {
			known[s.Operation] = true
		}
	}
	for _, operation := range inventory {
		if isDrafted && !known[operation.Name] && j.request.GetContract() != nil {
			c := &clause{Clause: j.contract.Add(pb.ClauseKind_CLAUSE_KIND_UNREAD, operation.Name+" has no clause."), operation: operation}
			c.Location = operation.Location
			c.Misplaced = "the OpenAPI document has this operation, and the contract does not; save the contract anew, or add a clause"
			j.all, j.byID[c.GetId()] = append(j.all, c), c
		}
	}
	return operations
}

// exclude marks the clauses that the contract or the request leaves out. No request of an excluded operation is sent.
func (j *job) exclude(operations map[string]check.Item) error {
	excluded := map[string]bool{}
	for _, written := range j.request.GetExclude() {
		first, rest, _ := strings.Cut(strings.TrimSpace(written), " ")
		id, route := strings.ToLower(first), strings.TrimSpace(strings.ToUpper(first)+" "+strings.TrimSpace(rest))
		switch {
		case operations[route].Name != "":
			excluded[route] = true
		case rest == "" && j.byID[id] != nil:
			excluded[id] = true
		default:
			return refusal.Invalid(
				"there is no %q to exclude; give a clause such as task-1, or a documented operation such as 'POST /notes'", written)
		}
	}
	j.excluded = excluded
	isExcluded := func(s *step.Step) bool { return excluded[s.Operation] }
	skipped := map[string]bool{}
	for _, c := range j.all {
		c.steps = slices.DeleteFunc(c.steps, func(s *step.Step) bool { return isExcluded(s) && !s.Acts() }) // Its cleanups.
		switch sends := slices.IndexFunc(c.steps, isExcluded); {
		case c.IsOutOfScope():
			c.exclusion = "the contract does not ask for it to be run"
		case c.isSetup() && c.Steps == nil:
			c.exclusion = "it is setup with no steps, which is left to the user"
		case excluded[c.GetId()] || excluded[c.operation.Name]:
			c.exclusion = "the request excludes it"
		case sends >= 0:
			c.exclusion = "it sends " + c.steps[sends].Operation + ", which the request excludes"
		}
		if c.exclusion != "" || c.withheld != "" {
			c.uses = 0 // It is never run, so it needs no leave.
			skipped[c.GetId()] = c.isSetup()
		}
		c.follows = slices.DeleteFunc(c.follows, func(id string) bool { return skipped[id] })
	}
	return nil
}
