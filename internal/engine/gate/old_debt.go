package gate

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/testcases"
)

// oldFinding is one that the base has, with the source line that it points at.
type oldFinding struct {
	*pb.Finding
	source string
}

// atBase lends out a job on the base, in which every file is in scope.
func (j *job) atBase(ctx context.Context, work func(base *job)) error {
	return j.lab.With(ctx, j.lab.AsBase(ctx, j.code.Change.Names()), func(fork *codebase.Codebase) {
		if j.base == nil {
			j.base = j.onFork(ctx, fork)
		}
		work(j.base)
	})
}

func (j *job) onFork(ctx context.Context, fork *codebase.Codebase) *job {
	base := &job{request: j.request, code: fork, settings: j.settings, chosen: j.chosen, isBase: true, tools: j.keptToolsIn(ctx, fork)}
	base.readFacts(ctx, lists.Filter(j.checks, func(c check.Check[*job]) bool { return !slices.Contains(changeIDs, c.ID) }))
	return base
}

// findingsAtBase runs a check on the base. If it cannot be done there, nothing counts as old.
func (j *job) findingsAtBase(ctx context.Context, c check.Check[*job]) (old []oldFinding) {
	isBlocked := false
	run := func(base *job) {
		_, _ = check.Try(ctx, func(pass *check.Pass) error {
			err, lines := c.Run(ctx, pass, base), sourceLines{code: base.code}
			pass.Revise(func(result *pb.CheckResult) {
				isBlocked = result.GetStatus() == pb.Status_STATUS_BLOCKED
				old = lists.Map(result.GetFindings(), func(finding *pb.Finding) oldFinding {
					return oldFinding{proto.CloneOf(finding), lines.at(finding)}
				})
			})
			return err
		})
	}
	_ = j.atBase(ctx, run)
	hasNoLine := func(finding oldFinding) bool { return finding.GetLocation().GetLine() == 0 } // The tool itself failed.
	// A change that moves to a newer linter rewrites its settings, and the installed one then refuses those of the base.
	if settings := j.changedSettings(); c.ID == lintID && settings != nil && (isBlocked || slices.ContainsFunc(old, hasNoLine)) {
		rest := lists.Filter(j.code.Change.Names(), func(name string) bool { return !slices.Contains(settings, name) })
		_ = j.lab.With(ctx, j.lab.AsBase(ctx, rest), func(fork *codebase.Codebase) { run(j.onFork(ctx, fork)) })
	}
	return old
}

// excuseOldDebt makes notes of the findings that the base has too.
func (j *job) excuseOldDebt(ctx context.Context, pass *check.Pass, c check.Check[*job]) {
	pass.Revise(func(result *pb.CheckResult) {
		open := lists.Filter(result.GetFindings(), func(finding *pb.Finding) bool { return finding.GetSeverity() != check.Note })
		if open == nil {
			return
		}
		pass.Progress("comparing with the base")
		byIdentity, lines, count := map[string][]oldFinding{}, sourceLines{code: j.code}, 0
		for _, old := range j.findingsAtBase(ctx, c) {
			byIdentity[identityOf(old.Finding)] = append(byIdentity[identityOf(old.Finding)], old)
		}
		isChanged := lists.Set(j.code.Change.Names())
		// Each old finding excuses one. Those on lines that the change did not write come first.
		isWritten := func(finding *pb.Finding) bool { return j.wroteLineOf(finding, c.ID) }
		for _, finding := range slices.Concat(slices.DeleteFunc(slices.Clone(open), isWritten), lists.Filter(open, isWritten)) {
			same := byIdentity[identityOf(finding)]
			at := slices.IndexFunc(same, func(old oldFinding) bool {
				oldPath := old.GetLocation().GetPath()
				if isWritten(finding) {
					return old.source == lines.at(finding) && isChanged[oldPath]
				}
				return oldPath == j.code.Change.BaseName(finding.GetLocation().GetPath())
			})
			if at >= 0 {
				byIdentity[identityOf(finding)], count = slices.Delete(same, at, at+1), count+1
				finding.Severity, finding.Review, finding.Message = check.Note, 0, oldDebtMark+finding.GetMessage()
			}
		}
		if count > 0 {
			result.Evidence += "; " + check.Count(count, "finding") + " that the base has too"
		}
	})
}

// excuseUntestedProjects makes a note of a project that declares no test, such as a folder of scripts, if the change leaves it alone.
func (j *job) excuseUntestedProjects(pass *check.Pass, tested outcomes) {
	isLeftAlone := func(o outcome) bool {
		return j.code.Change != nil && !slices.ContainsFunc(j.code.Change.Names(), o.unit.holds) &&
			!slices.ContainsFunc(facts.Tests.All(j.facts), func(file *testcases.Facts) bool { return o.unit.holds(file.Path) })
	}
	labels := lists.Map(lists.Filter(tested, isLeftAlone), outcome.label)
	pass.Revise(func(result *pb.CheckResult) {
		for _, finding := range result.GetFindings() {
			if finding.GetRule() == noTests.ID && slices.Contains(labels, finding.GetSubjects()[0]) {
				finding.Severity, finding.Message = check.Note, oldDebtMark+finding.GetMessage()
			}
		}
	})
}

const oldDebtMark = "Not new: "

// wroteLineOf is false for a finding about a whole file.
func (j *job) wroteLineOf(finding *pb.Finding, checkID string) bool {
	at := finding.GetLocation()
	return checkID != fileSizeID && at.GetLine() > 0 && j.code.Change.Files[at.GetPath()].HasLine(int(at.GetLine()))
}

// identityOf is what a fingerprint is made of, apart from the file's path.
func identityOf(finding *pb.Finding) string {
	identity := strings.Join(append([]string{finding.GetRule(), finding.GetFingerprint()}, finding.GetSubjects()...), "\x00")
	if path := finding.GetLocation().GetPath(); path != "" {
		return strings.ReplaceAll(identity, path, "")
	}
	return identity
}

// sourceLines keeps the lines of the file that it last read, since findings come by file.
type sourceLines struct {
	code  *codebase.Codebase
	path  string
	lines []string
}

func (s *sourceLines) at(finding *pb.Finding) string {
	if path := finding.GetLocation().GetPath(); path != s.path {
		text, _ := s.code.Read(path) // What cannot be read has no line.
		s.path, s.lines = path, strings.Split(text, "\n")
	}
	if line := int(finding.GetLocation().GetLine()); line > 0 && line <= len(s.lines) {
		return strings.Join(strings.Fields(s.lines[line-1]), "")
	}
	return ""
}
