package acceptance

import (
	"cmp"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// claim is a test or a function that is offered for a criterion.
type claim struct {
	name, path string
	line       int
	// test is empty for a function, which is declared at the line declared.
	test      located
	declared  int
	lacksSpec bool
}

func (c claim) place() *pb.Location { return &pb.Location{Path: c.path, Line: int32(c.line)} }

// judge weighs claims, and runs the tests when the first one needs that.
type judge struct {
	Input
	index     *index
	catalogue *catalogue
	claims    map[*criterion][]claim
	run       *testcases.Run
	blocked   string
}

func newJudge(index *index, in Input) *judge {
	j := &judge{Input: in, index: index, catalogue: newCatalogue(in.Tests), claims: map[*criterion][]claim{}}
	for _, file := range in.Facts {
		for _, m := range file.marks {
			offered := claim{name: m.function, path: file.path, line: m.line, declared: m.declared, lacksSpec: m.lacksSpec}
			if m.test == nil {
				j.claims[m.criterion] = append(j.claims[m.criterion], offered)
				continue
			}
			for _, test := range m.test.Runnable() {
				offered.test = located{test, file.tests}
				offered.name = offered.test.name()
				j.claims[m.criterion] = append(j.claims[m.criterion], offered)
			}
		}
	}
	return j
}

// claimsFor gives each test and function once, where possible by a mention that counts.
func (j *judge) claimsFor(c *criterion) []claim {
	all := j.claims[c]
	for _, name := range c.tests {
		for _, test := range j.catalogue.named(name) {
			all = append(all, claim{name: test.name(), path: test.file.Path, line: test.Line, test: test})
		}
	}
	var claims []claim
	seen := map[claim]bool{}
	for _, lacksSpec := range []bool{false, true} {
		for _, one := range all {
			if key := (claim{path: one.path, test: located{Test: one.test.Test}, declared: one.declared}); one.lacksSpec == lacksSpec && !seen[key] {
				claims, seen[key] = append(claims, one), true
			}
		}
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
		if one.lacksSpec && reason != "" {
			break // These come last, and one is enough to explain.
		}
		flaw, remedy, fails := j.flawOf(one, c)
		if flaw == "" {
			proofs = append(proofs, one)
			continue
		}
		if reason == "" || fails {
			reason, finding.Remedy = fmt.Sprintf("%s (%s:%d) %s", one.name, one.path, one.line, flaw), remedy
			finding.RelatedLocations = []*pb.Location{one.place()}
		}
		if fails {
			proofs = nil
			break
		}
	}
	for _, proof := range proofs {
		kind := "the passing test"
		if proof.test.Test == nil {
			kind = "the implementation"
		}
		pass.Report(covered, &pb.Finding{
			Location: proof.place(), RelatedLocations: []*pb.Location{place}, Subjects: []string{kind + " " + proof.name},
			Message: fmt.Sprintf("%s is covered by %s %s", c.citation(), kind, proof.name), RequirementIds: []string{c.id},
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
	const makeItRun = "Make the test run and pass."
	switch {
	case one.lacksSpec:
		return "names the id but not the spec, and other specs use that id too", "Name the spec there only if it is meant. " + j.advice(c), false
	case one.test.Test == nil && j.IsStub(one.path, one.declared):
		return "is a stub", "Implement it.", false
	case one.test.Test == nil:
		return "", "", false
	case one.test.Skip == testcases.AlwaysSkipped:
		return "is skipped", makeItRun, false
	}
	statuses := j.statuses(one.test, c)
	switch {
	case slices.Contains(statuses, toolchain.Failed):
		return "failed", "Make the test pass.", true
	case !one.test.Asserts:
		return "asserts nothing", "Assert the result that the criterion asks for.", false
	case slices.Contains(statuses, toolchain.Passed):
		return "", "", false
	case len(statuses) > 0:
		return "was skipped", makeItRun, false
	}
	return "did not run", makeItRun, false
}

// statuses says how a test's cases ended. Where some of them name the criterion, only those speak for it.
func (j *judge) statuses(test located, c *criterion) []toolchain.TestStatus {
	if j.run == nil {
		results, blocked := j.Results()
		j.run, j.blocked = testcases.NewRun(results), blocked
	}
	var all, naming []toolchain.TestStatus
	for _, result := range j.run.Of(test.file, test.Test) {
		all = append(all, result.Status)
		if slices.ContainsFunc(j.index.find(result.Name), func(found hit) bool { return slices.Contains(found.chosen, c) }) {
			naming = append(naming, result.Status)
		}
	}
	if len(naming) > 0 {
		return naming
	}
	return all
}

func (j *judge) advice(c *criterion) string {
	advice := "Write a test for it, and put the test's name in backticks in the criterion, or give the criterion an id of its own."
	if c.key != "" {
		advice = fmt.Sprintf("Write a test for it, with %q in its name or in a comment.", c.citation())
	}
	if test, found := j.catalogue.lookAlike(c.title); found {
		advice += fmt.Sprintf(" %s (%s:%d) has similar wording, which does not count by itself.", test.name(), test.file.Path, test.Line)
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
