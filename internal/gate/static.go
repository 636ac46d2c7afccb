package gate

import (
	"context"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/gate/acceptance"
	"github.com/specreferee/referee/internal/gate/migrations"
	"github.com/specreferee/referee/internal/syntax"
)

func checkStubKeywords(ctx context.Context, pass *check.Pass, j *job) error {
	stubs.CheckKeywords(pass, j.code, j.scan().stubs())
	if !j.chosen[stubBodiesID] {
		j.warnOfUnjudged(ctx, pass)
	}
	j.blockOnUnread(pass, j.isJudged)
	return nil
}

func checkStubBodies(ctx context.Context, pass *check.Pass, j *job) error {
	stubs.CheckBodies(pass, j.code, j.scan().stubs(), j.criteria.Cite(j.scan().marks()))
	j.warnOfUnjudged(ctx, pass)
	j.blockOnUnread(pass, j.isJudged)
	return nil
}

// warnOfUnjudged names the code in scope that would otherwise pass unseen.
func (j *job) warnOfUnjudged(ctx context.Context, pass *check.Pass) {
	for _, file := range j.scan().files {
		switch {
		case !j.code.InScope(file.path):
		case file.generated && j.wasWrittenByHand(ctx, file.path):
			pass.Report(markedGenerated, &pb.Finding{
				Message:  "The change marks this file as generated, so the gate no longer judges it.",
				Remedy:   "Have a person confirm that a tool writes it now, or take the mark out.",
				Subjects: []string{file.path}, Location: &pb.Location{Path: file.path, Line: 1},
			})
		case !file.generated && file.errorLine > 0:
			// A grammar may be older than the code, so this can only warn. A real syntax error fails the build.
			pass.Report(fileUnparsed, &pb.Finding{
				Message:  "The file could not be parsed here, so the code around this line was not judged.",
				Remedy:   "Mend the syntax. If it is valid and only new, review that code yourself.",
				Subjects: []string{file.path}, Location: &pb.Location{Path: file.path, Line: int32(file.errorLine)},
			})
		}
	}
}

// wasWrittenByHand reports whether the base has a changed file, and not as a generated one.
func (j *job) wasWrittenByHand(ctx context.Context, path string) bool {
	if j.code.Change == nil || j.code.Change.Files[path].Added {
		return false
	}
	before, found := j.code.Change.ReadBase(ctx, path)
	return found && !syntax.IsGenerated(path, before)
}

func checkParity(ctx context.Context, pass *check.Pass, j *job) error {
	// With a part of the code unread, a route might be missed and a right call failed.
	if j.blockOnUnread(pass, func(file scanned) bool { return file.mayHoldRoutes }) {
		return nil
	}
	return parity.Check(ctx, pass, j.code, factsOf(j.scan(), func(file scanned) *outline.Facts { return file.parity }), j.parityWaivers(pass))
}

func checkAcceptance(ctx context.Context, pass *check.Pass, j *job) error {
	if j.criteria != nil && j.blockOnUnread(pass, scanned.isCode) {
		return nil
	}
	return j.criteria.Check(ctx, pass, acceptance.Input{
		Code: j.code, Facts: j.scan().marks(), Tests: j.scan().tests(), IsStub: stubs.Declared(j.scan().stubs()), Threshold: j.settings.Acceptance,
		Results: func() ([]toolchain.TestResult, string) {
			tested := j.tools.step(ctx, pass, testsID)
			return tested.tests(), tested.blocked()
		},
	})
}

func checkMigrations(ctx context.Context, pass *check.Pass, j *job) error {
	return migrations.Check(ctx, pass, j.code, factsOf(j.scan(), func(file scanned) *migrations.Facts { return file.migrations }))
}

// isCode reports whether people wrote a file, in a language that the checks read.
func (s scanned) isCode() bool { return !s.generated && syntax.LanguageOf(s.path) != "" }

func (j *job) isJudged(file scanned) bool { return file.isCode() && j.code.InScope(file.path) }

// blockOnUnread blocks a check if a file that it concerns could not be read at all.
func (j *job) blockOnUnread(pass *check.Pass, concerns func(scanned) bool) bool {
	var unread []scanned
	for _, file := range j.scan().files {
		if file.unavailable != "" && concerns(file) {
			unread = append(unread, file)
		}
	}
	if len(unread) == 0 {
		return false
	}
	others := ""
	if len(unread) > 1 {
		others = fmt.Sprintf(" (and %d more)", len(unread)-1)
	}
	known := ""
	pass.Revise(func(result *pb.CheckResult) {
		if result.GetStatus() != pb.Status_STATUS_SKIP && result.GetEvidence() != "" {
			known = "; " + result.GetEvidence()
		}
	})
	pass.Block("%s%s was not read: %s%s", unread[0].path, others, unread[0].unavailable, known)
	return true
}
