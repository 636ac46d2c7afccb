package gate

import (
	"context"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/gate/acceptance"
	"github.com/specreferee/referee/internal/gate/migrations"
	"github.com/specreferee/referee/internal/gate/parity"
	"github.com/specreferee/referee/internal/gate/stubs"
	"github.com/specreferee/referee/internal/gate/toolchain"
)

func checkStubKeywords(_ context.Context, pass *check.Pass, j *job) error {
	stubs.CheckKeywords(pass, j.code, j.scan().stubs())
	j.blockOnUnread(pass, j.code.InScope)
	return nil
}

func checkStubBodies(_ context.Context, pass *check.Pass, j *job) error {
	stubs.CheckBodies(pass, j.code, j.scan().stubs(), j.criteria.Cite(j.scan().marks()))
	// A grammar may be older than the code, so this can only warn. A real syntax error fails the build.
	for _, file := range j.scan().files {
		if file.errorLine > 0 && !file.generated && j.code.InScope(file.path) {
			pass.Report(fileUnparsed, &pb.Finding{
				Message:  "The file could not be parsed here, so the code around this line was not judged.",
				Remedy:   "Mend the syntax. If it is valid and only new, review that code yourself.",
				Subjects: []string{file.path}, Location: &pb.Location{Path: file.path, Line: int32(file.errorLine)},
			})
		}
	}
	j.blockOnUnread(pass, j.code.InScope)
	return nil
}

func checkParity(ctx context.Context, pass *check.Pass, j *job) error {
	// With a part of the code unread, a route might be missed and a right call failed.
	if j.blockOnUnread(pass, j.code.Has) {
		return nil
	}
	return parity.Check(ctx, pass, j.code, factsOf(j.scan(), func(file scanned) *parity.Facts { return file.parity }))
}

func checkAcceptance(ctx context.Context, pass *check.Pass, j *job) error {
	if j.criteria != nil && j.blockOnUnread(pass, j.code.Has) {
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

// blockOnUnread blocks a check if a file that it concerns could not be read at all.
func (j *job) blockOnUnread(pass *check.Pass, concerns func(path string) bool) bool {
	var unread []scanned
	for _, file := range j.scan().files {
		if file.unavailable != "" && !file.generated && concerns(file.path) {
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
	pass.Block("%s%s was not read: %s", unread[0].path, others, unread[0].unavailable)
	return true
}
