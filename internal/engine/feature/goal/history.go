package goal

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
)

func holdsGoals(name string) bool {
	isRetired := strings.Contains("/"+name, "/archive/") || strings.Contains(strings.ToLower(name), "template")
	return !isRetired && (features.MayBeSpec(name) || features.IsTasksFile(name))
}

// history gives the goals of each file that the work has touched: as the base has it, and as each commit left it.
func (k *Keeper) history(ctx context.Context) (goals []*goal) {
	change := k.code.Change
	if change == nil {
		return nil
	}
	for _, name := range lists.Filter(change.Names(), holdsGoals) {
		isMerged := k.isAllTickedAt(ctx, change.Base, path.Dir(name))
		for _, g := range k.goalsAt(ctx, change.Base, name) {
			g.since, g.isMerged = "the base", isMerged || g.GetTask() && g.task.IsTicked()
			goals = append(goals, g)
		}
	}
	// latest holds each file's goals as the last commit left them. They are drafts if the file changes again before any code does.
	latest, hasCode := map[string][]*goal{}, false
	for _, commit := range slices.Backward(k.code.Commits(ctx)) {
		hasCode = hasCode || k.touchesCode(commit)
		for _, name := range lists.Filter(commit.Files, holdsGoals) {
			markDrafts(latest[name], !hasCode)
			latest[name] = k.goalsAt(ctx, commit.Hash, name)
			for _, g := range latest[name] {
				g.since = fmt.Sprintf("the commit %.12s", commit.Hash)
				goals = append(goals, g)
			}
		}
	}
	for _, last := range latest {
		markDrafts(last, !k.hasCode())
	}
	return goals
}

func markDrafts(goals []*goal, isDraft bool) {
	for _, g := range goals {
		g.isDraft = isDraft
	}
}

func (k *Keeper) touchesCode(commit codebase.Commit) bool {
	return slices.ContainsFunc(commit.Files, k.code.IsSource)
}

// hasCode reports whether the work may be more than an edit of the spec.
func (k *Keeper) hasCode() bool {
	return k.code.Change == nil || slices.ContainsFunc(k.code.Change.Names(), k.code.IsSource)
}

// goalsAt gives nothing for a file that could not be read then, since it asked for nothing that Referee knew of.
func (k *Keeper) goalsAt(ctx context.Context, commit, name string) []*goal {
	document := k.code.DocumentAt(ctx, commit, name)
	if document == nil {
		return nil
	}
	if features.IsTasksFile(name) {
		tasks, _ := features.ReadTasks(ctx, document)
		return lists.Map(lists.Filter(tasks, func(t *features.Task) bool { return !t.IsOptional }), ofTask)
	}
	f, err := features.Read(ctx, document)
	if err != nil {
		return nil
	}
	return lists.Filter(ofFeature(f), func(g *goal) bool { return !features.IsBlank(g.GetText()) })
}

func (k *Keeper) isAllTickedAt(ctx context.Context, commit, folder string) bool {
	tasks := k.goalsAt(ctx, commit, path.Join(folder, "tasks.md"))
	return tasks != nil && !slices.ContainsFunc(tasks, func(g *goal) bool { return g.task.IsOpen })
}

// recorded gives the goals of the last check on this branch.
func (k *Keeper) recorded() (goals []*goal) {
	for _, kept := range k.record.GetGoals() {
		if kept.GetBranch() == k.branch && !k.isDetached {
			goals = append(goals, &goal{Goal: kept, since: "the last check", isDraft: !k.hasCode()})
		}
	}
	return goals
}

// Standings says how the requirements and tasks stand that a check has judged.
type Standings struct {
	Requirements map[*features.Requirement]pb.Standing
	Tasks        map[*features.Task]pb.Standing
}

// keptBranches bounds the record. The branches that were checked longest ago go first.
const keptBranches = 20

// Remember brings the record up to date. A goal that awaits a person stays as it was, so that a second run forgives nothing.
func (k *Keeper) Remember(report *pb.Report, judged Standings) {
	verdict := report.GetVerdict()
	if (verdict == pb.Verdict_VERDICT_PASS || verdict == pb.Verdict_VERDICT_CONDITIONAL_PASS) && !report.GetFeature().GetPartial() {
		k.record.HasPassed, k.record.PassedCommit, k.record.PassedReliances = true, k.head, k.reliances
	}
	if k.isDetached {
		return
	}
	var own []*pb.Goal
	known, isHeld := map[string]*goal{}, map[string]bool{}
	hold := func(g *goal) { g.Branch, own, isHeld[g.key()] = k.branch, append(own, g.Goal), true }
	for _, finding := range lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings) {
		if old := k.questions[finding.GetFingerprint()]; old != nil && finding.GetReview() == pb.Review_REVIEW_NEEDED {
			hold(old)
		}
	}
	for _, old := range k.recorded() {
		if known[old.key()+plain(old.GetText())] = old; !k.concerns(old) {
			hold(old)
		}
	}
	for _, g := range lists.Filter(k.present, func(g *goal) bool { return !isHeld[g.key()] && (g.task == nil || !g.task.IsOptional) }) {
		standing := max(judged.Requirements[g.requirement], judged.Tasks[g.task])
		if old := known[g.key()+plain(g.GetText())]; standing != pb.Standing_STANDING_UNSPECIFIED {
			g.Standing, g.CodeDigest = standing, k.codeDigest
		} else if old != nil {
			g.Standing, g.CodeDigest = old.GetStanding(), old.GetCodeDigest()
		}
		hold(g)
	}
	k.record.Goals = slices.Concat(own, k.ofOtherBranches())
}

func (k *Keeper) ofOtherBranches() []*pb.Goal {
	branches := map[string]bool{}
	return lists.Filter(k.record.GetGoals(), func(kept *pb.Goal) bool {
		if kept.GetBranch() != k.branch && len(branches) < keptBranches-1 {
			branches[kept.GetBranch()] = true
		}
		return branches[kept.GetBranch()]
	})
}
