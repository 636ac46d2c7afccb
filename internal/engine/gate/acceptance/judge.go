package acceptance

import (
	"cmp"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/ids"
)

// claim is a test or a function that is offered for a criterion.
type claim struct {
	links.Mark
	lacksSpec bool
}

func (c claim) name() string {
	if c.Test == nil {
		return c.Function
	}
	return c.Test.FullName()
}

func (c claim) place() *pb.Location { return &pb.Location{Path: c.Path, Line: int32(c.Line)} }

// judge weighs claims, and runs the tests when the first one needs that.
type judge struct {
	Input
	linker    *links.Linker
	catalogue *catalogue
	run       *testcases.Run
	blocked   string
	// fresh is about the spec in hand, and past is read when a claim first needs it.
	fresh map[*criterion][]testName
	past  *past
}

// claimsFor gives each test and function once. One that may mean another spec comes last, to explain why nothing counts.
func (j *judge) claimsFor(c *criterion) []claim {
	sure, unsure := j.Links.Of(&c.sheet.Spec, c.names...)
	sure = append(sure, j.Links.Running(c.scenario)...)
	for _, test := range lists.FlatMap(c.tests, j.catalogue.named) {
		sure = append(sure, links.Mark{Path: test.File.Path, Line: test.Line, Test: test})
	}
	claims := lists.Map(links.Distinct(sure), func(mark links.Mark) claim { return claim{Mark: mark} })
	if len(unsure) > 0 {
		claims = append(claims, claim{unsure[0], true})
	}
	return claims
}

// judge reports what covers a criterion, or gives the finding that nothing does.
func (j *judge) judge(pass *check.Pass, c *criterion) *pb.Finding {
	place := &pb.Location{Path: c.sheet.path, Line: int32(c.line)}
	finding := &pb.Finding{Location: place, Subjects: []string{c.id}, RequirementIds: []string{c.id}}
	var proofs []claim
	var reason string
	for _, one := range j.claimsFor(c) {
		flaw, remedy, fails := j.flawOf(one, c)
		if flaw == "" {
			proofs = append(proofs, one)
			continue
		}
		if reason == "" || fails {
			reason, finding.Remedy = fmt.Sprintf("%s (%s:%d) %s", one.name(), one.Path, one.Line, flaw), remedy
			finding.RelatedLocations = []*pb.Location{one.place()}
		}
		if fails {
			proofs = nil
			break
		}
	}
	for _, proof := range proofs {
		kind := "the passing test"
		if proof.Test == nil {
			kind = "the implementation"
		}
		pass.Report(covered, &pb.Finding{
			Location: proof.place(), RelatedLocations: []*pb.Location{place}, Subjects: []string{kind + " " + proof.name()},
			Message: fmt.Sprintf("%s is covered by %s %s", c.citation(), kind, proof.name()), RequirementIds: []string{c.id},
		})
	}
	if len(proofs) > 0 {
		return nil
	}
	if reason == "" {
		reason, finding.Remedy = "no test or implementation is tied to it", j.advice(c)
	}
	finding.Message = fmt.Sprintf("%s is not covered: %s", c.described(), reason)
	return finding
}

// flawOf says why a claim does not count, if it does not, and whether it disproves the criterion.
func (j *judge) flawOf(one claim, c *criterion) (flaw, remedy string, fails bool) {
	switch {
	case one.lacksSpec:
		return "names the id but not the spec, and other specs use that id too", "Name the spec there only if it is meant. " + j.advice(c), false
	case links.IsVariant(one.Test, c.scenario):
		return "has other steps than the spec's scenario", "Give it the spec's steps, or generate it again.", false
	case one.Test == nil && j.IsStub(one.Path, one.Declared):
		return "is a stub", "Implement it.", false
	case one.Test == nil:
		return j.flawOfLabel(one, c)
	}
	switch standing := links.Weigh(one.Test, func(test *testcases.Test) []pb.Status { return j.statuses(test, c) }); standing {
	case links.Passed:
		return j.flawOfLabel(one, c)
	case links.AssertsNothing:
		return standing.String(), "Assert the result that the criterion asks for.", false
	default:
		return standing.String(), "Make the test run and pass.", standing == links.Failed
	}
}

func (j *judge) flawOfLabel(one claim, c *criterion) (flaw, remedy string, fails bool) {
	if !j.onlyLabels(one, c) {
		return "", "", false
	}
	return "is as it was in the base, and the change only ties this new criterion to it", "Write or extend a test that asserts it.", false
}

// statuses says how a test's cases ended. Where some of them name the criterion, only those speak for it.
func (j *judge) statuses(test *testcases.Test, c *criterion) []pb.Status {
	if j.run == nil {
		results, blocked := j.Results()
		j.run, j.blocked = testcases.NewRun(results), blocked
	}
	var all, naming []pb.Status
	for _, result := range j.run.Of(test) {
		all = append(all, result.Status.Proto())
		if slices.Contains(j.linker.KeysIn(result.Name), ids.Key(c.id)) {
			naming = append(naming, result.Status.Proto())
		}
	}
	if len(naming) > 0 {
		return naming
	}
	return all
}

func (j *judge) advice(c *criterion) string {
	advice := "Write a test for it, and put the test's name in backticks in the criterion, or give the criterion an id of its own."
	if len(c.names) > 0 {
		advice = fmt.Sprintf("Write a test for it, with %q in its name or in a comment.", c.citation())
	}
	if test := j.catalogue.lookAlike(c.title); test != nil {
		advice += fmt.Sprintf(" %s (%s:%d) has similar wording, which does not count by itself.", test.FullName(), test.File.Path, test.Line)
	}
	return advice
}

// described gives the citation with the start of the title.
func (c *criterion) described() string {
	const longest = 80
	title := []rune(cmp.Or(c.title, "untitled"))
	if len(title) > longest {
		title = append(title[:longest], '…')
	}
	return fmt.Sprintf("%s (%s)", c.citation(), string(title))
}
