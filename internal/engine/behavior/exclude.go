package behavior

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// nameOperations finds the operation that each clause's text starts with, as those that Referee writes do.
func (j *job) nameOperations(all []*clause) (operations map[string]check.Item) {
	if j.api == nil {
		return nil
	}
	operations, longest := map[string]check.Item{}, 0
	for _, item := range probes.Inventory(j.api) {
		operations[item.Name], longest = item, max(longest, len(item.Name))
	}
	for _, c := range all {
		text := c.GetText() + " "
		for end := min(longest, len(text)-1); end > 0 && c.operation.Name == ""; end-- {
			if text[end] == ' ' || strings.HasPrefix(text[end:], ": ") || text[end:] == ". " {
				c.operation = operations[text[:end]]
			}
		}
	}
	return operations
}

// withNewOperations adds an unread clause for each operation that the document has gained since Referee wrote the contract.
// A contract that a person wrote may leave operations alone.
func (j *job) withNewOperations(all []*clause) []*clause {
	if j.api == nil || j.request.GetContract() == nil {
		return all
	}
	j.nameOperations(all)
	known, isDrafted := map[string]bool{}, false
	for _, c := range all {
		known[c.operation.Name] = true
		isDrafted = isDrafted || c.operation.Name != "" && probes.IsOperationClause(c.GetText())
		for _, s := range c.steps {
			known[s.Operation()] = true
		}
	}
	for _, operation := range probes.Inventory(j.api) {
		if isDrafted && !known[operation.Name] {
			added := j.contract.Add(pb.ClauseKind_CLAUSE_KIND_UNREAD, operation.Name+" has no clause.")
			added.Location = operation.Location
			added.Misplaced = "the OpenAPI document has this operation, and the contract does not; save the contract anew, or add a clause"
			all = append(all, &clause{Clause: added})
		}
	}
	return all
}

// exclude marks the clauses that the contract or the request leaves out. No request of an excluded operation is sent.
func (j *job) exclude(all []*clause) error {
	operations, excluded := j.nameOperations(all), map[string]bool{}
	for _, written := range j.request.GetExclude() {
		first, rest, _ := strings.Cut(strings.TrimSpace(written), " ")
		id, route := strings.ToLower(first), strings.TrimSpace(strings.ToUpper(first)+" "+strings.TrimSpace(rest))
		switch {
		case operations[route].Name != "":
			excluded[route] = true
		case rest == "" && slices.ContainsFunc(all, func(c *clause) bool { return c.GetId() == id }):
			excluded[id] = true
		default:
			return refusal.At(refusal.RequestInvalid, nil,
				"there is no %q to exclude; give a clause such as task-1, or a documented operation such as 'POST /notes'", written)
		}
	}
	isExcluded := func(s *step.Step) bool { return excluded[s.Operation()] }
	skipped := map[string]bool{}
	for _, c := range all {
		c.steps = slices.DeleteFunc(c.steps, func(s *step.Step) bool { return isExcluded(s) && !s.Acts() }) // Its cleanups.
		switch sends := slices.IndexFunc(c.steps, isExcluded); {
		case c.IsOutOfScope():
			c.exclusion = "the contract does not ask for it to be run"
		case c.GetKind() == pb.ClauseKind_CLAUSE_KIND_SETUP && c.Steps == nil:
			c.exclusion = "it is setup with no steps, which is left to the user"
		case excluded[c.GetId()] || excluded[c.operation.Name]:
			c.exclusion = "the request excludes it"
		case sends >= 0:
			c.exclusion = "it sends " + c.steps[sends].Operation() + ", which the request excludes"
		}
		if c.exclusion != "" || c.withheld != "" {
			c.uses = 0 // It is never run, so it needs no leave.
			skipped[c.GetId()] = c.GetKind() == pb.ClauseKind_CLAUSE_KIND_SETUP
		}
		c.follows = slices.DeleteFunc(c.follows, func(id string) bool { return skipped[id] })
	}
	return nil
}
