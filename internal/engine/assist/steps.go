package assist

import (
	"context"
	_ "embed" // For the instructions.
	"encoding/json"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/drafting"
	"github.com/specreferee/referee/internal/spec/ids"
)

//go:embed steps.txt
var stepInstructions string

// The most clauses in one run, steps in one draft, and bytes in one step.
const (
	mostClauses = 100
	mostSteps   = 40
	longestStep = 2000
	// clauseTokens is set aside for the steps of one clause.
	clauseTokens = 150
)

type stepsData struct {
	Contract   string   `json:"contract"`
	TargetType string   `json:"target_type"`
	Variables  []string `json:"allowed_variables,omitempty"`
	Operations []string `json:"api_operations,omitempty"`
	Drafted    []string `json:"drafted_earlier,omitempty"`
	Open       []any    `json:"open_clauses"`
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
		told.add(unasked, "Run --assist on the copy.", "One run takes %d clauses, which leaves out %d.", mostClauses, left)
	}
	d := &drafter{
		Model: m, brief: brief, told: &told, awaited: map[string]*pb.Clause{}, drafted: shelfOf(),
		contract: shelfOf(linesOf(m.secrets.Text(brief.Text))...), operations: shelfOf(lists.Map(brief.Operations, m.secrets.Text)...),
	}
	in := interview{
		instructions: stepInstructions, write: d.write, take: d.take, remedy: "Those clauses have no drafts.",
		background: d.contract.total + d.operations.total + tokens(asJSON(brief.Variables)),
	}
	for _, clause := range open {
		id, text := clause.GetId(), m.secrets.Text(clause.GetText())
		in.topics, d.awaited[ids.Key(id)] = append(in.topics, newTopic(id, text, clauseData{id, text}, clauseTokens)), clause
	}
	err := m.conduct(ctx, in, &told)
	told.unanswered(d.left)
	if kept := len(d.drafted.lines); kept > 0 {
		told.add(proposed, "Read every step before you run the copy: commands run with your rights.",
			"%s drafted steps for %s.", m.name, check.Count(kept, "clause"))
	}
	return told.settled(), err
}

// drafter asks about a brief part by part.
type drafter struct {
	*Model
	brief                         drafting.Brief
	told                          *notices
	contract, operations, drafted *shelf
	// awaited has the clauses that no answer has come for, and left those that their answer passed over.
	awaited map[string]*pb.Clause
	left    []string
}

func (d *drafter) write(part []topic, room int) question {
	data := stepsData{TargetType: d.brief.TargetType, Variables: d.brief.Variables, Open: lists.Map(part, func(t topic) any { return t.data })}
	room -= tokens(asJSON(data.Variables))
	var operations, drafted int
	data.Operations, operations = d.operations.lend(wordsOf(part), max(room/2, room-d.contract.total-d.drafted.total))
	data.Drafted, drafted = d.drafted.lend(wordsOf(part), (room-operations)/2)
	lines, _ := d.contract.lendBeside(part, room-operations-drafted)
	data.Contract = strings.Join(lines, "\n")
	schema := func(in dialect) string { return in.steps(idsOf(part)) }
	return question{instructions: stepInstructions, schema: schema, data: asJSON(data), lists: []string{"drafts"}}
}

func (d *drafter) take(part []topic, said answer) {
	steps := map[string][]string{}
	for _, member := range said["drafts"] {
		var written draft
		err := json.Unmarshal(member, &written)
		switch id := ids.Key(written.Clause); {
		case err != nil:
			d.told.drop(d.quote(d.brief.Mask(written.Clause), 60), nil, "it is malformed")
		case steps[id] != nil || d.awaited[id] == nil:
			d.told.drop(d.quote(d.brief.Mask(written.Clause), 60), nil, "no such clause awaits steps")
		case len(written.Steps) > 0:
			steps[id] = written.Steps
		}
	}
	for _, t := range part {
		clause, lines := d.awaited[ids.Key(t.id)], steps[ids.Key(t.id)]
		delete(d.awaited, ids.Key(t.id))
		if lines == nil {
			d.left = append(d.left, t.id)
			continue
		}
		cause := d.flawOf(lines)
		if cause == "" {
			cause = d.brief.Offer(drafting.Draft{Clause: t.id, Model: d.name, Steps: lines})
		}
		if cause == "" {
			d.drafted.add(t.id+": "+strings.Join(lines, "\n"), t.text)
		} else {
			d.told.drop(t.id, clause.GetLocation(), cause)
		}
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
		case len(steps[i]) > longestStep || strings.ContainsFunc(steps[i], isUnprintable):
			return fmt.Sprintf("step %d is not one short line of visible text", i+1)
		case m.secrets.Known(steps[i]) != steps[i] || strings.Contains(steps[i], redact.Mask):
			return fmt.Sprintf("step %d holds a secret, or the mask of one", i+1)
		}
	}
	return ""
}
