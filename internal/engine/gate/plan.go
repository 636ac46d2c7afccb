package gate

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

const (
	buildID        = "build"
	testsID        = "tests"
	lintID         = "lint"
	coverageID     = "coverage"
	fileSizeID     = "file-size"
	stubKeywordsID = "stub-keywords"
	stubBodiesID   = "stub-bodies"
	smokeID        = "smoke"
	parityID       = "contract-parity"
	acceptanceID   = "acceptance"
	migrationsID   = "migrations"
)

func catalogue() []check.Check[*job] {
	return []check.Check[*job]{
		{Step: "1", ID: buildID, Title: "Build", Run: checkBuild},
		{Step: "2", ID: testsID, Title: "Tests", Run: checkTests},
		{Step: "3", ID: lintID, Title: "Lint", Run: checkLint},
		{Step: "4", ID: coverageID, Title: "Coverage", Run: checkCoverage},
		{Step: "5", ID: fileSizeID, Title: "File size", Run: checkFileSize},
		{Step: "6a-L1", ID: stubKeywordsID, Title: "Stub keywords", Run: checkStubKeywords},
		{Step: "6a-L2", ID: stubBodiesID, Title: "Stub bodies", Run: checkStubBodies},
		{Step: "6b", ID: smokeID, Title: "Smoke", Run: checkSmoke},
		{Step: "6c", ID: parityID, Title: "Contract parity", Run: checkParity},
		{Step: "7", ID: acceptanceID, Title: "Acceptance", Run: checkAcceptance},
		{Step: "8", ID: migrationsID, Title: "Migrations", Run: checkMigrations},
	}
}

// needs holds the checks whose commands a check cannot do without.
var needs = map[string][]string{testsID: {buildID}, lintID: {buildID}, coverageID: {buildID, testsID}, smokeID: {buildID}}

// CheckIDs lists the ids that a caller may choose from.
func CheckIDs() []string {
	var ids []string
	for _, c := range catalogue() {
		ids = append(ids, c.ID)
	}
	return ids
}

// choose gives the checks that bear on the verdict. The commands of a skipped
// check still run if a chosen one needs them.
func choose(only, skip []string) (map[string]bool, error) {
	ids := CheckIDs()
	if len(only) == 0 {
		only = ids
	}
	chosen := map[string]bool{}
	for i, id := range slices.Concat(only, skip) {
		if id = strings.ToLower(strings.TrimSpace(id)); !slices.Contains(ids, id) {
			return nil, refusal.At(refusal.RequestInvalid, nil, "there is no check %q; the ids are %s", id, strings.Join(ids, ", "))
		}
		if i >= len(only) {
			delete(chosen, id)
			continue
		}
		for _, needed := range append([]string{id}, needs[id]...) {
			chosen[needed] = true
		}
	}
	if len(chosen) == 0 {
		return nil, refusal.At(refusal.RequestInvalid, nil, "every check is left out, so there is nothing to judge")
	}
	return chosen, nil
}

func (j *job) plan() []check.Check[*job] {
	checks := catalogue()
	for i, c := range checks {
		checks[i].Run = func(ctx context.Context, pass *check.Pass, j *job) error {
			if !j.chosen[c.ID] {
				pass.SkipUnchosen()
				return nil
			}
			err := c.Run(ctx, pass, j)
			j.applyWaivers(pass, c.ID)
			pass.Revise(unskipIfWarned)
			return err
		}
	}
	if j.settings.changed || j.settings.unvouched {
		checks = append(checks, check.Check[*job]{Step: "+", ID: "configuration", Title: "Configuration", Run: checkConfiguration})
	}
	return checks
}

// unskipIfWarned lets a warning bear on the verdict though its check found nothing else to judge.
func unskipIfWarned(result *pb.CheckResult) {
	warns := func(finding *pb.Finding) bool { return finding.GetSeverity() == check.Warning }
	if result.GetStatus() == pb.Status_STATUS_SKIP && slices.ContainsFunc(result.GetFindings(), warns) {
		result.Status = pb.Status_STATUS_UNSPECIFIED
	}
}
