package gate

import (
	"context"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

// The ids that other checks refer to.
const (
	buildID    = "build"
	testsID    = "tests"
	lintID     = "lint"
	smokeID    = "smoke"
	fileSizeID = "file-size"
)

func catalogue() []check.Check[*job] {
	return []check.Check[*job]{
		buildCheck, testsCheck, lintCheck, coverageCheck, fileSizeCheck, stubKeywordsCheck, stubBodiesCheck, smokeCheck, parityCheck,
		acceptanceCheck, migrationsCheck,
	}
}

var rules check.RuleSet

// Rules lists every rule that the gate reports by.
func Rules() []check.Rule {
	return slices.Concat(rules, testcases.Rules(), stubs.Rules(), parity.Rules(), acceptance.Rules(), migrations.Rules())
}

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
		for _, needed := range append([]string{id}, catalogue()[slices.Index(ids, id)].Needs...) {
			chosen[needed] = true
		}
	}
	if len(chosen) == 0 {
		return nil, refusal.At(refusal.RequestInvalid, nil, "every check is left out, so there is nothing to judge")
	}
	return chosen, nil
}

// readFacts prepares the facts that the chosen checks name. They are read when the first check asks.
func (j *job) readFacts(ctx context.Context) {
	marks := facts.Define("marks", j.criteria.Linker().Scan)
	kinds := []check.Fact{waiverFacts, marks}
	for _, c := range catalogue() {
		if j.chosen[c.ID] {
			kinds = append(kinds, c.Facts...)
		}
	}
	j.facts = facts.NewStore(ctx, j.code, kinds)
	j.links = sync.OnceValue(func() links.Links { return links.Gather(marks.All(j.facts)) })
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
			if c.Waivable {
				j.applyWaivers(pass, c.ID)
			}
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
