// Package goal keeps the party that is judged from moving the goal. It compares the requirements and tasks with the base,
// with the commits of the branch and with the record of earlier checks.
package goal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/spec/ids"
)

var (
	rules check.RuleSet
	moved = rules.Error("check.goal-moved", "A requirement or a task was removed or weakened while it was not done.",
		"Work cannot be finished by asking for less. Put it back and build it, or have a person run `referee accept`.")
	changed = rules.Warning("check.goal-changed", "A requirement that was done has been removed or changed.",
		"Nothing needs doing if that was meant. A reviewer should know of it.")
)

// Rules lists the rules that Check reports by.
func Rules() []check.Rule { return rules }

// Keeper compares one tree with what came before it.
type Keeper struct {
	bench  *lab.Bench
	code   *codebase.Codebase
	set    *features.Set
	record *pb.CheckRecord
	// branch is empty outside git. A commit that is on no branch has no past in the record, since others' commits look the same.
	branch, head string
	isDetached   bool
	codeDigest   string
	// folders holds those of the features that were asked for, or is nil for all.
	folders []string
	present []*goal
	// questions holds, by the fingerprint of its finding, each goal that a person must decide on.
	questions map[string]*goal
	reliances []*pb.Reliance
}

// goal is a requirement or a task, now or as it was.
type goal struct {
	*pb.Goal
	at *pb.Location
	// since says where an earlier one was seen.
	since string
	// isDraft says that it was changed before any code was written for it.
	isDraft bool
	// isMerged says that the base has it, with all its feature's tasks ticked.
	isMerged    bool
	requirement *features.Requirement
	task        *features.Task
}

func (g *goal) key() string { return fmt.Sprint(g.GetPath(), "\x00", ids.Key(g.GetId()), g.GetTask()) }

func ofRequirement(r *features.Requirement) *goal {
	return &goal{Goal: &pb.Goal{
		Path: r.Feature.CapabilityPath(), Id: r.Name, Text: redact.Text(r.Wording()),
	}, at: r.GetLocation(), requirement: r}
}

func ofFeature(f *features.Feature) []*goal {
	return lists.Map(slices.Concat(f.Requirements, f.Qualities), ofRequirement)
}

func ofTask(t *features.Task) *goal {
	g := &goal{Goal: &pb.Goal{Path: t.At.GetPath(), Id: t.ID, Text: redact.Text(t.Text), Task: true}, at: t.At, task: t}
	if t.IsOpen {
		g.Standing = pb.Standing_STANDING_OPEN
	}
	return g
}

// NewKeeper needs a bench on which the gate has judged.
func NewKeeper(ctx context.Context, bench *lab.Bench, set *features.Set, record *pb.CheckRecord) *Keeper {
	k := &Keeper{bench: bench, code: bench.Code, set: set, record: record, questions: map[string]*goal{}}
	k.branch, k.head = k.code.Branch(ctx), k.code.Head(ctx)
	k.isDetached = k.branch == "" && k.head != ""
	k.present = slices.Concat(lists.FlatMap(set.Features, ofFeature), lists.Map(set.Tasks, ofTask))
	digest := sha256.New()
	for _, name := range lists.Filter(k.code.Files, k.code.IsSource) {
		text, _ := k.code.Read(name) // The gate has said what cannot be read.
		fmt.Fprintf(digest, "%s\x00%s\x00", name, text)
	}
	k.codeDigest = fmt.Sprintf("%.8x", digest.Sum(nil))
	return k
}

// Narrow leaves alone what other features have lost.
func (k *Keeper) Narrow(chosen []*features.Feature) {
	for _, f := range chosen {
		k.folders = append(k.folders, f.Folder, f.CapabilityPath())
	}
}

func (k *Keeper) concerns(g *goal) bool {
	return k.folders == nil || slices.Contains(k.folders, path.Dir(g.GetPath())) || slices.Contains(k.folders, g.GetPath())
}

// Check reports what was moved. Where there is nothing to compare with, it gives what the verdict takes on someone's word.
func (k *Keeper) Check(ctx context.Context, pass *check.Pass, chosen []*features.Feature) []*pb.Reliance {
	recorded := k.recorded()
	earlier := lists.Filter(slices.Concat(k.history(ctx), recorded), k.concerns)
	now, wasDone, reported := k.newStock(ctx, earlier), k.doneness(recorded), map[string]bool{}
	for _, old := range earlier {
		how, heir := now.fateOf(old)
		if how == "" || reported[old.key()] ||
			old.GetTask() && (old.isDraft || old.isMerged || wasDone[old.key()] != notKnown && wasDone[old.key()] != notDone) {
			continue
		}
		reported[old.key()] = true
		k.report(pass, old, heir, how, k.isExcused(old, heir, wasDone[old.key()]))
	}
	for _, f := range chosen {
		for _, header := range lists.Filter(f.Retired, func(header string) bool {
			return !reported[(&goal{Goal: &pb.Goal{Path: f.CapabilityPath(), Id: header}}).key()]
		}) {
			pass.Report(changed, &pb.Finding{
				Message:  "The change " + f.Name + " removes the requirement " + header + ".",
				Subjects: []string{header}, Location: &pb.Location{Path: f.GetPath()},
			})
		}
	}
	isListed := k.checkReliances(ctx, pass, chosen)
	switch {
	case pass.Findings() > 0:
		pass.Evidence("%s since the work began", check.Count(pass.Findings(), "change"))
	case isListed && recorded == nil:
		pass.Skip("there is no base and no earlier check to compare with")
	default:
		pass.Evidence("no requirement or task was removed or weakened")
	}
	if isListed {
		return k.reliances
	}
	return nil
}

// doneness is what the record says of a goal.
type doneness int

const (
	notKnown doneness = iota
	notDone
	// doneOnce is done with other code than there is now.
	doneOnce
	stillDone
)

func (k *Keeper) doneness(recorded []*goal) map[string]doneness {
	all := map[string]doneness{}
	for _, g := range recorded {
		switch {
		case g.GetStanding() == pb.Standing_STANDING_UNSPECIFIED:
		case g.GetStanding() != pb.Standing_STANDING_DONE:
			all[g.key()] = notDone
		case g.GetCodeDigest() == k.codeDigest:
			all[g.key()] = stillDone
		default:
			all[g.key()] = doneOnce
		}
	}
	return all
}

// isExcused reports whether a requirement was done when it was changed. An OpenSpec delta is the open way to change
// what has been built, and so is a new figure in a feature that was merged whole.
func (k *Keeper) isExcused(old, heir *goal, state doneness) bool {
	hasDelta := slices.ContainsFunc(k.set.Replaced, func(r *features.Requirement) bool { return ofRequirement(r).key() == old.key() })
	hasNewFigure := heir != nil && (old.isMerged || state == doneOnce) && differsOnlyInFigures(old.GetText(), heir.GetText())
	return state == stillDone || state != notDone && (hasDelta || hasNewFigure)
}

func (k *Keeper) report(pass *check.Pass, old, heir *goal, how string, isExcused bool) {
	kind := map[bool]string{true: "task", false: "requirement"}[old.GetTask()]
	finding := &pb.Finding{
		Message:  fmt.Sprintf("The %s %s was %s. In %s it reads: %s", kind, old.GetId(), how, old.since, check.Excerpt(old.GetText(), 200)),
		Subjects: []string{old.GetId()}, RequirementIds: []string{old.GetId()}, Location: &pb.Location{Path: old.GetPath()},
		Fingerprint: plain(old.GetText()),
	}
	if heir != nil {
		finding.Location, finding.Fingerprint = heir.at, finding.GetFingerprint()+"\x00"+plain(heir.GetText())
	}
	if finding.Location = cmp.Or(finding.GetLocation(), old.at); isExcused {
		pass.Report(changed, finding)
		return
	}
	finding.Remedy, finding.Review = "Put it back and do it, or have a person run `referee accept`.", pb.Review_REVIEW_NEEDED
	k.questions[check.Fingerprint(moved.Finding(finding))] = old
	pass.Report(moved, finding)
}
