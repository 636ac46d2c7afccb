package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lab"
)

// mostFailures is the failure in a row at which a person takes over.
const mostFailures = 3

// mostOverruns is how often the same files are checked in vain for lack of time. Each check goes on where the last one ended.
const mostOverruns = 3

// Hook is one run of an agent's hook.
type Hook struct {
	Agent Agent
	// IsStart says that the event is the start of a turn, whatever it holds.
	IsStart bool
	// Relays sends what the person must know through the agent, at the cost of one more reply.
	Relays bool
	// Check judges a folder as `referee check --claimed` does. It gives a *refusal.Error for input that it cannot take.
	Check func(ctx context.Context, folder, base string) (*pb.Report, error)
}

// Answer deals with an event. Whatever goes wrong lets the agent go, and tells the person.
func (h *Hook) Answer(ctx context.Context, event Event) (answer Answer) {
	arrival, isStart := time.Now(), h.IsStart || event.isStart()
	if !isStart && !event.isStop() {
		return Answer{}
	}
	defer func() {
		if cause := recover(); cause != nil {
			answer = Unverified(fmt.Errorf("internal error: %v", cause))
		}
	}()
	identity := event.identity()
	for _, folder := range h.folders(ctx, event) {
		var own Answer
		err := withSession(ctx, event.session(), folder, func(s *session) {
			if t := (turn{Hook: h, session: s, folder: folder, now: snapshotOf(ctx, folder)}); isStart {
				t.begin(ctx)
			} else {
				own = t.end(ctx, identity, arrival)
			}
		})
		if err != nil && !isStart { // Some agents would add the words to the prompt, and the stop will say the same.
			own = Unverified(cmp.Or(context.Cause(ctx), err)) // A hold that is not counted might never end.
		}
		if answer = (Answer{Hold: own.Hold, Notice: paragraphs(answer.Notice, own.Notice)}); answer.Hold != "" {
			break
		}
	}
	return answer
}

// turn is a session at one of its events.
type turn struct {
	*Hook
	*session
	folder string
	now    snapshot
}

// begin notes where the agent starts from. Within a turn it changes nothing, so that neither a resumed session nor a
// hold that comes back as a prompt moves the base.
func (t turn) begin(ctx context.Context) {
	if t.IsWorking {
		return
	}
	if !t.IsKnown || !t.IsUnverified && t.now.Commit != t.Last.Tree.Commit {
		t.Base, t.MissedStart = baseAt(ctx, t.folder, t.now.Commit), false
	}
	if !t.IsKnown || t.Rest.hasFilesOf(t.Last.Tree) && !t.now.hasFilesOf(t.Rest) {
		t.Rest, t.Reminder = t.now, ""
	}
	if !t.now.hasFilesOf(t.Last.Tree) {
		t.Overruns = 0
	}
	t.IsWorking, t.Wiring, t.Last = true, wiringOf(t.folder), stop{Tree: t.now}
	t.Goals, t.Aside = goalsOf(ctx, t.folder, t.Base), asideOf(ctx, t.folder)
}

// end answers a stop, once for all the hooks that the agent runs for it.
func (t turn) end(ctx context.Context, event string, arrival time.Time) Answer {
	if t.now == t.Last.Tree && t.Last.isSentAgain(t.Agent.Name, event, arrival) {
		t.Last.Hooks = append(t.Last.Hooks, t.Agent.Name)
		return t.Last.Answer
	}
	t.MissedStart = t.MissedStart || !t.IsKnown
	answer, isNews := t.judge(ctx)
	wiring := wiringOf(t.folder)
	if changed := changedFiles(t.Wiring, wiring); t.Wiring != nil && changed != nil {
		answer.Notice, isNews = paragraphs(rewired(changed), answer.Notice), true
	}
	if answer.Hold == "" { // Until then, the agent may bring it back.
		before := t.Aside
		t.Aside = asideOf(ctx, t.folder)
		if unseen := t.Aside.since(before); unseen != "" {
			answer.Notice, isNews = paragraphs(unseen, answer.Notice), true
		}
	}
	// The reply to a relayed notice always ends the turn, or an agent that goes on editing would never stop.
	isRelayed := t.Relays && isNews && answer.Hold == "" && !t.Last.IsRelayed
	if isRelayed {
		answer.Hold = relayed(answer.Notice)
	}
	t.IsWorking, t.Wiring = answer.Hold != "", wiring
	t.Last = stop{Tree: t.now, Answer: answer, Time: time.Now(), Event: event, Hooks: []string{t.Agent.Name}, IsRelayed: isRelayed}
	return answer
}

// judge gives the answer for the files as they are, and whether it tells the person of work that is newly unverified.
func (t turn) judge(ctx context.Context) (answer Answer, isNews bool) {
	overruns := t.Overruns
	switch t.Overruns = 0; {
	case t.now.hasFilesOf(t.Rest) && t.Failures > 0:
		t.Failures = 0
		return Answer{Notice: paragraphs(takenBack, t.Reminder)}, true
	case t.now.hasFilesOf(t.Rest):
		return Answer{Notice: t.Reminder}, false
	case !t.now.hasFilesOf(t.Last.Tree):
		overruns = 0
	case t.Last.IsRelayed:
		t.Overruns = overruns
		return Answer{Notice: t.Last.Answer.Notice}, false
	}
	// A reply without an edit is checked too, since the mend may be an installed package or a file that git ignores.
	lastMoment := lab.LastMoment(ctx)
	report, err := t.check(ctx)
	switch found := t.read(ctx, report, err, !lastMoment.IsZero() && time.Now().After(lastMoment)); {
	case found.failure != failure{}:
		return t.fail(found.failure)
	case found.isOverrun:
		t.Overruns = overruns + 1
		return t.handOver(found.unverified, t.Overruns >= mostOverruns), true
	case found.unverified != "":
		return t.handOver(found.unverified, found.isLasting), true
	}
	notice := t.passed(ctx, report)
	if t.Base == codebase.EmptyTree && t.now.Commit != "" {
		t.Base = t.now.Commit // Every file has passed, so later work can be judged as a change.
	}
	t.Failures, t.IsUnverified, t.MissedStart, t.Rest, t.Reminder = 0, false, false, t.now, ""
	return Answer{Notice: notice}, false
}

// check holds on to the base that it finds for a missed start, so that a later commit hides nothing.
func (t turn) check(ctx context.Context) (*pb.Report, error) {
	if t.Base != "" && !sharesHistory(ctx, t.folder, t.Base) {
		t.Base = baseAt(ctx, t.folder, "")
	}
	report, err := t.Check(ctx, t.folder, t.Base)
	if t.Base == "" {
		t.Base = baseAt(ctx, t.folder, report.GetFeature().GetBaseCommit())
	}
	return report, err
}

func (t turn) fail(why failure) (answer Answer, isNews bool) {
	if t.Failures++; t.Failures >= mostFailures || t.Last.IsRelayed {
		return t.handOver(exhausted(t.Failures, why), true), true
	}
	return Answer{Hold: t.held(why)}, false
}

// handOver lets the agent go. Unless the cause is lasting, a person can remove it without an edit, so the next stop checks again.
func (t turn) handOver(notice string, isLasting bool) Answer {
	t.Failures, t.IsUnverified = 0, true
	if isLasting {
		t.Rest, t.Reminder = t.now, reminder
	}
	return Answer{Notice: notice}
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
