package gate

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/basetests"
	"github.com/specreferee/referee/internal/engine/gate/knockouts"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

// The ids that other checks refer to.
const (
	buildID     = "build"
	testsID     = "tests"
	lintID      = "lint"
	smokeID     = "smoke"
	fileSizeID  = "file-size"
	baseTestsID = "base-tests"
	knockOutsID = "knock-outs"
	awarenessID = "test-awareness"
)

// changeIDs holds the checks that judge a change, and that a run with no base does not have.
var changeIDs = []string{baseTestsID, knockOutsID, awarenessID}

func catalogue() []check.Check[*job] {
	return []check.Check[*job]{
		buildCheck, testsCheck, lintCheck, coverageCheck, fileSizeCheck, stubKeywordsCheck, stubBodiesCheck, smokeCheck, parityCheck,
		acceptanceCheck, migrationsCheck, baseTestsCheck, knockOutsCheck, awarenessCheck,
	}
}

var rules check.RuleSet

// Rules lists every rule that the gate reports by.
func Rules() []check.Rule {
	return slices.Concat(rules, testcases.Rules(), stubs.Rules(), parity.Rules(),
		acceptance.Rules(), migrations.Rules(), basetests.Rules(), knockouts.Rules())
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
			if id == testsID {
				maps.DeleteFunc(chosen, func(id string, _ bool) bool { return id == baseTestsID || id == knockOutsID })
			}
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

// chosenChecks gives those that will run.
func (j *job) chosenChecks() []check.Check[*job] {
	return lists.Filter(catalogue(), func(c check.Check[*job]) bool {
		return j.chosen[c.ID] && (j.code.Change != nil || !slices.Contains(changeIDs, c.ID))
	})
}

// readFacts prepares the facts that some checks name. They are read when the first check asks.
func (j *job) readFacts(ctx context.Context, checks []check.Check[*job]) {
	marks := facts.Define("marks", j.criteria.Linker().Scan)
	kinds := append([]check.Fact{waiverFacts, marks, j.readEdits(ctx)}, j.scenarios.Facts()...)
	for _, c := range checks {
		kinds = append(kinds, c.Facts...)
	}
	j.checks, j.facts = checks, facts.NewStore(ctx, j.code, kinds)
	j.links = sync.OnceValue(func() links.Links { return links.Gather(marks.All(j.facts)) })
}

func (j *job) plan() (checks []check.Check[*job]) {
	for _, c := range catalogue() {
		if j.code.Change == nil && !j.chosen[c.ID] && slices.Contains(changeIDs, c.ID) {
			continue
		}
		planned := c
		planned.Accepted = j.request.GetAccept()
		planned.Run = func(ctx context.Context, pass *check.Pass, j *job) error { return j.run(ctx, pass, c) }
		checks = append(checks, planned)
	}
	if j.settings.changed || j.settings.unvouched {
		checks = append(checks, check.Check[*job]{
			Step: "+", ID: "configuration", Title: "Configuration", Run: checkConfiguration, IsLast: true, Accepted: j.request.GetAccept(),
		})
	}
	return checks
}

// run runs a check, and then sets aside what is waived or old. A waiver that the change adds counts only against what is left.
func (j *job) run(ctx context.Context, pass *check.Pass, c check.Check[*job]) error {
	switch {
	case !j.chosen[c.ID]:
		pass.SkipUnchosen()
		return nil
	case j.code.Change == nil && slices.Contains(changeIDs, c.ID):
		pass.Skip("there is no base to compare with")
		return nil
	}
	err := c.Run(ctx, pass, j)
	if c.Waivable {
		j.applyWaivers(pass, c.ID, func(w *waiver) bool { return !j.adds(w) })
	}
	if c.KnowsOldDebt && j.code.Change != nil {
		j.excuseOldDebt(ctx, pass, c)
	}
	if c.Waivable && j.code.Change != nil {
		j.applyWaivers(pass, c.ID, j.adds)
		j.askAboutHeaders(ctx, pass)
	}
	pass.Revise(unskipIfWarned)
	return err
}

// unskipIfWarned lets a warning bear on the verdict though its check found nothing else to judge.
func unskipIfWarned(result *pb.CheckResult) {
	warns := func(finding *pb.Finding) bool { return finding.GetSeverity() == check.Warning }
	if result.GetStatus() == pb.Status_STATUS_SKIP && slices.ContainsFunc(result.GetFindings(), warns) {
		result.Status = pb.Status_STATUS_UNSPECIFIED
	}
}
