package behavior

import (
	"context"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// rewriting keeps a drafted contract in step with what is really run. Clauses run in the order of the text, so a clause's lines are
// final once those before it are.
type rewriting struct {
	plan *probes.Plan
	// reached counts the clauses whose lines are final, and shift is how far the next has moved.
	reached int
	shift   int32
	// steps holds the new steps of each clause by the line at which its planned ones start.
	steps map[int32]replacement
}

type replacement struct {
	count int
	lines []string
}

// reach gives final lines to the clauses up to one, or with nil to all. Those that did not run get steps from what has been learnt.
func (j *job) reach(next *clause) {
	r := &j.rewriting
	for r.plan != nil && r.reached <= len(j.all) && (r.reached == 0 || j.all[r.reached-1] != next) {
		if r.reached > 0 {
			if c := j.all[r.reached-1]; r.plan.Writes(c.GetId()) && !c.isRewritten && c.withheld == "" {
				j.replaceSteps(c, r.plan.Steps(c.GetId()))
			}
		}
		if r.reached++; r.reached > len(j.all) {
			return
		}
		c := j.all[r.reached-1]
		for _, at := range append(lists.Map(c.Steps, func(line behaviordoc.Line) *pb.Location { return line.At }), c.GetLocation()) {
			if at != nil && at.GetPath() == j.document.GetPath() {
				at.Line += r.shift
			}
		}
	}
}

func (j *job) replaceSteps(c *clause, lines []string) {
	r := &j.rewriting
	if c.isRewritten = true; len(c.Steps) > 0 && len(lines) > 0 {
		r.steps[c.Steps[0].At.GetLine()-r.shift] = replacement{len(c.Steps), lines}
		r.shift += int32(len(lines) - len(c.Steps))
	}
}

// finishDraft puts the steps that were run into the contract.
func (j *job) finishDraft() {
	if j.reach(nil); j.rewriting.plan == nil {
		return
	}
	planned, final := strings.Split(j.document.GetText(), "\n"), []string{}
	for i := 0; i < len(planned); i++ {
		steps, isReplaced := j.rewriting.steps[int32(i+1)]
		if !isReplaced {
			final = append(final, planned[i])
			continue
		}
		final = append(final, lists.Prefixed(strings.TrimSuffix(planned[i], strings.TrimLeft(planned[i], " ")), steps.lines)...)
		i += steps.count - 1
	}
	j.document = workspace.TextDocument(j.document.GetPath(), strings.Join(final, "\n"))
}

// runSteps runs a clause. The steps of one that Referee planned are written as they run.
func (j *job) runSteps(ctx context.Context, c *clause) *step.Outcome {
	if !j.rewriting.plan.Writes(c.GetId()) || c.steps[0].Blocks() {
		return j.runner.Run(ctx, c.GetId(), c.follows, c.steps)
	}
	j.runner.Skip(c.steps)
	var s *stage
	j.rewriting.plan.Perform(c.GetId(), func() script.Stage {
		if s != nil {
			s.take.End(ctx) // Only the second try counts.
			j.runner.Skip(s.parsed)
			c.withheld, c.exclusion = "", ""
		}
		s = &stage{job: j, clause: c, ctx: ctx, take: j.runner.Begin(c.GetId(), c.follows)}
		return s
	})
	if !s.IsOver() && !c.isSetup() && !step.Proves(s.parsed) {
		s.Do("withheld " + script.Literal(script.NotShownMark+"its steps expect nothing"))
	}
	c.steps = s.parsed
	j.replaceSteps(c, lists.Map(s.parsed, func(parsed *step.Step) string { return parsed.Text }))
	return s.take.End(ctx)
}

// stage runs steps as a script writes them.
type stage struct {
	job    *job
	clause *clause
	ctx    context.Context
	take   *step.Take
	parsed []*step.Step
	// isBroken says that a step could not be read, so those after it may name what it would have saved.
	isBroken bool
}

func (s *stage) IsOver() bool {
	return s.take.Err != nil || s.clause.withheld != "" || s.clause.exclusion != ""
}

func (s *stage) Do(line string) {
	if s.isBroken {
		return
	}
	at := &pb.Location{Path: s.job.document.GetPath(), Line: s.clause.Steps[0].At.GetLine() + int32(len(s.parsed))}
	parsed, err := step.Parse(strings.NewReplacer("\n", " ", "\r", " ").Replace(line), at, s.job.runner.Drivers)
	if err != nil {
		s.Do("blocked " + script.Literal("a step cannot be written from the document; save the contract and write these steps by hand"))
		s.isBroken = true
		return
	}
	switch s.parsed = append(s.parsed, parsed); {
	case s.IsOver():
		s.job.runner.Skip([]*step.Step{parsed})
	case parsed.Withholds != "":
		s.clause.withheld = parsed.Withholds
	case !s.job.excluded[parsed.Operation]:
		s.take.Do(s.ctx, parsed)
	case parsed.Acts():
		s.clause.exclusion = "it sends " + parsed.Operation + ", which the request excludes"
	}
}

func (s *stage) Fill(template string) string { return s.take.Fill(step.Template(template)) }

func (s *stage) Retract() {
	s.parsed, s.take.Done = s.parsed[:len(s.parsed)-1], s.take.Done[:len(s.take.Done)-1]
}

func (s *stage) Try(lines ...string) (*api.Answer, bool) {
	if s.IsOver() {
		return nil, false
	}
	defer s.job.client.Recall(s.job.client.Answer())
	aside := s.take.Aside()
	for _, line := range lines {
		parsed, err := step.Parse(line, nil, s.job.runner.Drivers)
		if err != nil || s.job.excluded[parsed.Operation] {
			return nil, false
		}
		aside.Do(s.ctx, parsed)
	}
	return s.job.client.Answer(), aside.Err == nil
}

func (s *stage) Answer() *api.Answer {
	if s.IsOver() {
		return nil
	}
	return s.job.client.Answer()
}
