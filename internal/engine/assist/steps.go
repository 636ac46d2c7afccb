package assist

import (
	"context"
	_ "embed" // For the instructions.
	"fmt"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/drafting"
	"github.com/specreferee/referee/internal/spec/ids"
)

//go:embed steps.txt
var stepInstructions string

// The most clauses in one question, steps in one draft, and bytes in one step.
const (
	mostClauses = 100
	mostSteps   = 40
	longestStep = 2000
)

type stepsData struct {
	Contract   string       `json:"contract"`
	TargetType string       `json:"target_type"`
	Variables  []string     `json:"allowed_variables,omitempty"`
	Operations []string     `json:"api_operations,omitempty"`
	Open       []clauseData `json:"open_clauses"`
}

type clauseData struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

type draft struct {
	Clause string   `json:"clause"`
	Steps  []string `json:"steps"`
}

// DraftSteps asks for the steps of a brief's clauses, and offers them to the brief in the
// contract's order. The notices say what became of them. The error is the context's.
func (m *Model) DraftSteps(ctx context.Context, brief drafting.Brief) ([]*pb.Finding, error) {
	var told notices
	open := brief.Open[:min(len(brief.Open), mostClauses)]
	if len(open) == 0 {
		told.add(unasked, "", "No clause awaits steps, so nothing was sent.")
		return told.settled(), nil
	}
	if left := len(brief.Open) - len(open); left > 0 {
		told.add(unasked, "Run --assist on the copy.", "One call takes %d clauses, which leaves out %d.", mostClauses, left)
	}
	data := stepsData{Contract: m.secrets.Text(brief.Text), TargetType: brief.TargetType, Variables: brief.Variables}
	data.Operations = lists.Map(brief.Operations, m.secrets.Text)
	data.Open = lists.Map(open, func(clause *pb.Clause) clauseData {
		return clauseData{clause.GetId(), m.secrets.Text(clause.GetText())}
	})
	drafts, err := ask[draft](ctx, m, question{instructions: stepInstructions, data: data, list: "drafts"})
	if err != nil {
		told.add(failed, "No copy of the contract was made.", "Assistance failed: %v.", err)
		return told.settled(), ctx.Err()
	}
	m.offer(brief, open, drafts, &told)
	return told.settled(), ctx.Err()
}

func (m *Model) offer(brief drafting.Brief, open []*pb.Clause, drafts []draft, told *notices) {
	steps := map[string][]string{}
	for _, d := range drafts {
		id := ids.Key(d.Clause)
		if steps[id] != nil || !slices.ContainsFunc(open, func(clause *pb.Clause) bool { return ids.Key(clause.GetId()) == id }) {
			told.drop(m.quote(brief.Mask(d.Clause), 60), nil, "no such clause awaits steps")
		} else if len(d.Steps) > 0 {
			steps[id] = d.Steps
		}
	}
	var left []string
	kept := 0
	for _, clause := range open {
		lines := steps[ids.Key(clause.GetId())]
		if lines == nil {
			left = append(left, clause.GetId())
			continue
		}
		cause := m.flawOf(lines)
		if cause == "" {
			cause = brief.Offer(drafting.Draft{Clause: clause.GetId(), Model: m.name, Steps: lines})
		}
		if cause == "" {
			kept++
		} else {
			told.drop(clause.GetId(), clause.GetLocation(), cause)
		}
	}
	told.unanswered(left)
	if kept > 0 {
		told.add(proposed, "Read every step before you run the copy: commands run with your rights.",
			"%s drafted steps for %s.", m.name, check.Count(kept, "clause"))
	}
}

// flawOf trims steps, and says why a person could not review them or may not see them.
func (m *Model) flawOf(steps []string) string {
	if len(steps) > mostSteps {
		return fmt.Sprintf("it has %d steps, and the limit is %d", len(steps), mostSteps)
	}
	for i := range steps {
		steps[i] = strings.TrimSpace(steps[i])
		switch {
		case len(steps[i]) > longestStep || strings.ContainsFunc(steps[i], func(r rune) bool { return !unicode.IsPrint(r) }):
			return fmt.Sprintf("step %d is not one short line of visible text", i+1)
		case m.secrets.Known(steps[i]) != steps[i] || strings.Contains(steps[i], redact.Mask):
			return fmt.Sprintf("step %d holds a secret, or the mask of one", i+1)
		}
	}
	return ""
}
