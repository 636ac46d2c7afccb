package behavior

import (
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// review checks a model's drafts as a run would read them.
type review struct {
	job    *job
	masked *pb.Document
	kept   []drafting.Draft
	// ahead holds the clauses that it has not come to, and savedBy and earlier what those before them leave.
	ahead   []*clause
	savedBy map[string]string
	earlier map[string]bool
	// taken holds the names that the contract's own steps save.
	taken map[string]bool
	// mayRun says that the target, or the contract's own steps, call for commands.
	mayRun bool
}

func newReview(ctx context.Context, j *job) (r *review, err error) {
	if err := j.prepare(ctx); err != nil {
		return nil, err
	}
	r = &review{job: j, savedBy: map[string]string{}, earlier: map[string]bool{}, taken: map[string]bool{}, mayRun: j.target.isProgram}
	r.masked = workspace.TextDocument(j.document.GetPath(), j.maskedContract())
	r.ahead, err = j.readClauses() // Those that the request leaves out save names too.
	for _, c := range r.ahead {
		r.mayRun = r.mayRun || c.uses&step.Commands != 0
		for _, s := range c.steps {
			r.taken[s.Saves] = s.Saves != ""
		}
	}
	return r, err
}

// reach moves on to a clause.
func (r *review) reach(id string) *clause {
	for ; r.ahead[0].GetId() != id; r.ahead = r.ahead[1:] {
		r.earlier[r.ahead[0].GetId()] = true
		for _, s := range r.ahead[0].steps {
			r.savedBy[s.Saves] = r.ahead[0].GetId()
		}
	}
	return r.ahead[0]
}

func (r *review) offer(ctx context.Context, draft drafting.Draft) (cause string) {
	c, secrets := &clause{Clause: r.reach(draft.Clause).Clause}, r.job.setting.Secrets
	savedBy := maps.Clone(r.savedBy)
	for i, text := range draft.Steps {
		if secrets.Known(text) != text {
			return fmt.Sprintf("step %d holds a secret", i+1)
		}
		s, err := step.Parse(text, c.GetLocation(), r.job.runner.Drivers)
		if err != nil {
			cause = "cannot be read: " + err.Error()
		} else if cause = r.objection(s); cause == "" {
			if missing := c.add(s, savedBy, r.earlier); missing != "" {
				cause = "cannot be read: " + missing
			}
		}
		if cause != "" {
			return fmt.Sprintf("the step `%s` %s", check.Excerpt(secrets.Text(text), 120), check.Excerpt(secrets.Text(cause), 300))
		}
	}
	// A step that only blocks the clause is no evidence.
	if !step.Proves(slices.DeleteFunc(c.steps, (*step.Step).Blocks)) {
		return "its steps expect nothing"
	}
	if _, err := behaviordoc.WithDrafts(ctx, r.masked, []drafting.Draft{draft}); err != nil {
		return "its steps would not be read from the contract as they were written"
	}
	r.kept, r.savedBy = append(r.kept, draft), savedBy
	return ""
}

var shellVariable = lazy.Regexp(`\$\{?([A-Z_][A-Z\d_]*)`)

// objection says what a step would do that the contract's author has not allowed.
func (r *review) objection(s *step.Step) string {
	variables, runs := step.EnvNames(s.Text), s.Uses()&step.Commands != 0
	if runs {
		for _, match := range shellVariable().FindAllStringSubmatch(s.Text, -1) {
			variables = append(variables, match[1])
		}
	}
	switch at := slices.IndexFunc(variables, func(name string) bool { return !slices.Contains(r.job.contract.Variables, name) }); {
	case s.ReadsSource() != "":
		return "would read " + s.ReadsSource()
	case s.Withholds != "":
		return "would keep the clause from being run"
	case at >= 0:
		return "names the variable " + variables[at] + ", which the contract does not allow"
	case runs && !r.mayRun:
		return "needs a command, and the contract runs none"
	case r.taken[s.Saves]:
		return "would replace " + s.Saves + ", which the contract's own steps save"
	}
	return ""
}
