// Package basetests holds a change to the tests that were there before it.
package basetests

import (
	"context"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var rules check.RuleSet

// Rules lists the rules of Check.
func Rules() []check.Rule { return rules }

var (
	disabled = rules.Error("base-tests.disabled", "A test that the base ran is now skipped, deselected or never reports.",
		"A change can pass by turning off the test that it breaks. Let the test run again, or have a person run `referee accept`.")
	deleted = rules.Error("base-tests.deleted", "The change deletes a test, and keeps what it tested.",
		"A change can pass by deleting the test that it breaks. Restore the test, or have a person run `referee accept`.")
	weakened = rules.Error("base-tests.weakened", "The change loosens, swallows or steps around an assertion.",
		"The test now passes on results that it refused. Restore it and mend the code, or have a person run `referee accept`.")
	disputed = rules.Error("base-tests.expectation-disputed", "A test expects a new result, which the spec does not bear out.",
		"The test may only follow a bug. Mend the code, change the spec too, or have a person run `referee accept`.")
	changed = rules.Warning("base-tests.expectation-changed", "A test or its data changed with the code, and no spec says which is right.",
		"The base's test does not pass on the new code. Check that the new behavior is meant.")
	stated = rules.Note("base-tests.as-specified", "A test changed or went along with its rule or its feature.",
		"Nothing is to be done.")
)

// Input is what the check works from.
type Input struct {
	Lab      *lab.Lab
	Edits    *edits.Edits
	Mentions []*edits.Mentions
	// TestSide names the changed files that serve tests, Settings those that set up their runners, and Manifests
	// those of the Settings that also list dependencies.
	TestSide, Settings, Manifests []string
	// Results are those of the project's own run, which passed.
	Results []toolchain.TestResult
	// Base is the run of the base's tests on the base. It may be an earlier gate's, which RunBaseAgain is not.
	Base         lab.Result
	RunBaseAgain func() lab.Result
}

type comparison struct {
	Input
	pass          *check.Pass
	before, after []*block
	// heirs gives what each block of the base became, and origins the reverse.
	heirs, origins map[*block]*block
	// freshAssertions and freshTokens are what the change adds to tests.
	freshAssertions []assertion
	freshTokens     []syntax.Token
	// removedFromProduct holds the tokens that the changed product files no longer have at all.
	removedFromProduct []syntax.Token
	changesProduct     bool
	spec               func() spec

	baseRun, newRun, hybridRun *testcases.Run
	// hybrid is the base's tests on the new code. notPutBack holds the files of the base that it had to do without.
	hybrid         lab.Experiment
	notPutBack     map[string]bool
	withOldNumbers *lab.Result
	// warnedOf holds the test files that have their one warning about changed data.
	warnedOf map[string]bool
}

// Check reports what the change does to the base's tests.
func Check(ctx context.Context, pass *check.Pass, in Input) {
	c := newComparison(ctx, pass, in)
	hybrid := c.runHybrid(ctx)
	for _, result := range []lab.Result{in.Base, hybrid} {
		if result.Err != nil {
			pass.Block("%v", result.Err)
			return
		}
	}
	c.hybridRun = testcases.NewRun(hybrid.Tests)
	for _, old := range c.before {
		c.judge(ctx, old)
	}
	c.judgeUntouched(hybrid)
	ran := lists.Count(in.Base.Tests, func(test toolchain.TestResult) bool { return test.Status != toolchain.Skipped })
	pass.Evidence("the base ran %s", check.Count(ran, "test"))
	if obstacle := in.Base.Blocked + hybrid.Blocked; obstacle != "" && (c.before != nil || ran > 0 || in.Settings != nil) {
		pass.Forgone(check.Item{Kind: check.File, Name: "the base's tests"}, pb.Reason_REASON_PREREQUISITE,
			"they could not be run, so they were only compared as text: "+obstacle, "")
	}
}

func newComparison(ctx context.Context, pass *check.Pass, in Input) *comparison {
	c := &comparison{
		Input: in, pass: pass, before: lists.FlatMap(in.Edits.Before, blocksOf), after: lists.FlatMap(in.Edits.After, blocksOf),
		origins: map[*block]*block{}, notPutBack: map[string]bool{}, warnedOf: map[string]bool{},
		baseRun: testcases.NewRun(in.Base.Tests), newRun: testcases.NewRun(in.Results),
		spec: sync.OnceValue(func() spec { return readSpec(ctx, in.Lab.Code).without(in.Edits.After) }),
	}
	markToothless(c.after, in.Edits.After)
	c.heirs = pairBlocks(in.Lab.Code.Change, c.before, c.after)
	for old, now := range c.heirs {
		c.origins[now] = old
	}
	for _, now := range c.after {
		old := c.origins[now]
		if old == nil {
			old = &block{}
		}
		if old.key() != now.key() && (now.test == nil || statusIn(c.newRun.Of(now.test)) != skipped) {
			c.freshAssertions = append(c.freshAssertions, unmatched(now.live(), old.live())...)
			c.freshTokens = append(c.freshTokens, now.tokens...)
		}
	}
	was, is := edits.Product(in.Edits.Before), edits.Product(in.Edits.After)
	c.removedFromProduct = absent(was, is)
	c.changesProduct = edits.Key(was) != edits.Key(is) || slices.ContainsFunc(in.Lab.Code.Change.Names(), c.isProductData)
	return c
}

// isProductData reports whether a changed file, which is not parsed, may bear on what the product does.
func (c *comparison) isProductData(name string) bool {
	changed := c.Lab.Code.Change.Files[name]
	isProse := text.HasAnySuffix(strings.ToLower(name), ".md", ".rst", ".adoc", ".log")
	return syntax.LanguageOf(name) == "" && !isProse && !slices.Contains(c.TestSide, name) && (changed == nil || !changed.Added)
}

// status is how a declared test ended, over all its cases.
type status int

const (
	unreported status = iota
	skipped
	passed
	failed
)

func statusIn(results []toolchain.TestResult) (gravest status) {
	for _, result := range results {
		gravest = max(gravest, map[toolchain.TestStatus]status{
			toolchain.Skipped: skipped, toolchain.Passed: passed, toolchain.Failed: failed,
		}[result.Status])
	}
	return gravest
}

func statusOf(b *block, results []toolchain.TestResult) status {
	return statusIn(testcases.NewRun(results).Of(b.test))
}

// findingOn starts a finding about a block of the base. Its fingerprint changes with either version, so an acceptance covers one edit.
func (c *comparison) findingOn(old, now *block, line int) *pb.Finding {
	finding := &pb.Finding{Subjects: []string{old.name()}, Location: &pb.Location{Path: old.file.Path}, Fingerprint: old.key()}
	if now != nil {
		if line == 0 && now.test != nil {
			line = now.test.Line
		}
		finding.Location, finding.Fingerprint = &pb.Location{Path: now.file.Path, Line: int32(line)}, old.key()+now.key()
	}
	return finding
}

// stop reports what the change must undo, unless a person accepts it.
func (c *comparison) stop(rule check.Rule, finding *pb.Finding, message, remedy string) {
	finding.Message, finding.Remedy, finding.Review = message, remedy, pb.Review_REVIEW_ALLOWED
	c.pass.Report(rule, finding)
}
