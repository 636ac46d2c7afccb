package acceptance

import (
	"cmp"
	"context"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// DefaultThreshold is the percentage of a spec's criteria that must be covered.
const DefaultThreshold = 90

var (
	uncovered = rules.Error("acceptance.uncovered",
		"No passing test or marked implementation covers a criterion. It is a warning while the threshold is reached.",
		"Nothing shows that this part of the spec was built. Name the criterion's id in a passing test that asserts it, or in a comment"+
			" on the function that implements it.")
	deleted = rules.Warning("acceptance.deleted", "The change deletes a spec's criteria.",
		"Criteria that are gone can no longer fail. Restore the file, or confirm in review that the feature was dropped.")
	covered = rules.Note("acceptance.covered", "A test or an implementation covers a criterion.",
		"This is the evidence behind the check's figure. Read it to see that the test or function really does what the criterion says.")
)

var rules check.RuleSet

// Rules lists the rules of Check.
func Rules() []check.Rule { return rules }

// Input is what Check judges.
type Input struct {
	Code  *codebase.Codebase
	Links links.Links
	Tests []*testcases.Facts
	// Results runs the tests, and says why if it could not.
	Results func() (results []toolchain.TestResult, blocked string)
	// IsStub reports whether the function declared at a line only pretends.
	IsStub func(path string, line int) bool
	// Before gives the base's version of the files that a change touches.
	Before func() []*edits.Version
	// Threshold is a percentage. Zero stands for DefaultThreshold.
	Threshold float64
}

func (in Input) isReached(covered, total int) bool {
	return float64(covered)*100 >= cmp.Or(in.Threshold, DefaultThreshold)*float64(total)
}

// Check judges the coverage of the criteria. Each chosen spec must reach the threshold by itself.
func (c *Criteria) Check(ctx context.Context, pass *check.Pass, in Input) error {
	reportDeleted(pass, in.Code.Change)
	if c == nil {
		pass.Evidence("the change deletes its criteria")
		if pass.Findings() == 0 {
			pass.Skip("%s", whyNone(in.Code))
		}
		return nil
	}
	j := &judge{Input: in, linker: c.linker, catalogue: newCatalogue(in.Tests)}
	var total int
	var missing []string
	var blocked string
	for _, s := range c.chosen {
		var open []*pb.Finding
		j.fresh = j.freshIn(ctx, s)
		for _, one := range s.criteria {
			if err := ctx.Err(); err != nil {
				return err
			}
			pass.Judged(check.Item{Kind: check.Requirement, Name: one.id, Location: &pb.Location{Path: s.path}})
			if finding := j.judge(pass, one); finding != nil {
				open, missing = append(open, finding), append(missing, c.label(one))
			}
		}
		total += len(s.criteria)
		rule := uncovered
		spec := check.Item{Kind: check.Spec, Name: s.path, Location: &pb.Location{Path: s.path}}
		pass.Judged(spec)
		switch reached := in.isReached(len(s.criteria)-len(open), len(s.criteria)); {
		case len(s.criteria) == 0:
			pass.Unread(spec, pb.Reason_REASON_NOT_UNDERSTOOD, noCriteria, codebase.HowToExclude)
		case reached:
			rule.Severity = check.Warning
		case j.blocked != "":
			rule.Severity, blocked = check.Warning, "the tests could not be run: "+j.blocked
		}
		for _, finding := range open {
			pass.Report(rule, finding)
		}
	}
	sumUp(pass, total, missing, blocked)
	return nil
}

// reportDeleted keeps a change from passing in silence by removing what it would be judged by.
func reportDeleted(pass *check.Pass, change *codebase.Change) {
	if change == nil {
		return
	}
	for _, name := range lists.Filter(change.Deleted, IsCriteriaFile) {
		pass.Report(deleted, &pb.Finding{
			Message:  "The change deletes these acceptance criteria.",
			Remedy:   "Restore the file, or have a person confirm that the spec is withdrawn.",
			Subjects: []string{name}, Location: &pb.Location{Path: name},
		})
	}
}

func (c *Criteria) label(one *criterion) string {
	if len(c.chosen) > 1 {
		return one.citation()
	}
	return one.id
}

func sumUp(pass *check.Pass, total int, missing []string, blocked string) {
	if total == 0 {
		return // The account says why.
	}
	evidence := pass.Measure(total-len(missing), total)
	if len(missing) > 0 {
		evidence += "; uncovered: " + strings.Join(missing, ", ")
	}
	pass.Evidence("%s", evidence)
	if blocked != "" {
		pass.Block("%s; %s", blocked, evidence)
	}
}

func whyNone(code *codebase.Codebase) string {
	if code.Change != nil && len(glob(code, criteriaFiles)) > 0 {
		return "the change touches no spec with criteria; choose one with --spec ID"
	}
	return "no criteria file; name one with --acceptance FILE"
}

// Cite gives a function that tells which criterion the function declared at a line is marked with, or "".
func (c *Criteria) Cite(all links.Links) func(path string, line int) string {
	type place struct {
		path string
		line int
	}
	citations := map[place]string{}
	for _, s := range cmp.Or(c, &Criteria{}).chosen {
		for _, one := range s.criteria {
			marks, _ := all.Of(&s.Spec, one.names...)
			for _, mark := range marks {
				at := place{mark.Path, mark.Declared}
				citations[at] = cmp.Or(citations[at], one.citation())
			}
		}
	}
	return func(path string, line int) string { return citations[place{path, line}] }
}
