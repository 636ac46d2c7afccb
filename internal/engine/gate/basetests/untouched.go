package basetests

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// judgeUntouched goes by results alone. It is for the tests whose source the change leaves alone, or that Referee cannot read.
func (c *comparison) judgeUntouched(hybrid lab.Result) {
	isCompared := map[string]bool{}
	for _, old := range c.before {
		if old.test != nil {
			for _, result := range slices.Concat(c.baseRun.Of(old.test), c.hybridRun.Of(old.test)) {
				isCompared[outerName(result)] = true
			}
		}
	}
	failures := map[string]*toolchain.TestResult{}
	for _, failure := range hybrid.Failed() {
		failures[outerName(failure)] = &failure
	}
	lost := c.lostFrom(c.Base.Tests, isCompared)
	if lost != nil {
		lost = c.lostFrom(c.RunBaseAgain().Tests, isCompared) // The machine may have changed since they were kept.
	}
	for _, test := range lost {
		c.stop(disabled, findingAbout(test), fmt.Sprintf("The base ran %s, and now it is skipped, is deselected or never reports.%s",
			test.Name, onNewCode(failures[outerName(test)])), "Let the test run again, and make it pass.")
		isCompared[outerName(test)] = true
	}
	for _, test := range c.Base.Tests {
		if failure := failures[outerName(test)]; failure != nil && !isCompared[outerName(test)] && !c.notPutBack[test.Path] {
			isCompared[outerName(test)] = true
			c.judgeByOtherFiles(test.Name, findingAbout(test), *failure)
		}
	}
}

func findingAbout(test toolchain.TestResult) *pb.Finding {
	return &pb.Finding{Subjects: []string{test.Name}, Location: &pb.Location{Path: test.Path}, Fingerprint: test.Suite}
}

// outerName names a test without its cases and subtests, and without numbers, which may be ports or times.
func outerName(test toolchain.TestResult) string {
	name := test.Name
	if end := strings.IndexAny(name, "[(/{"); end > 0 && !strings.Contains(name[:end], " ") {
		name = name[:end]
	} else if strings.Contains(name, " ") {
		name = strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
	}
	return strings.Join([]string{test.Project, test.Path, test.Suite, name}, "\x00")
}

// lostFrom gives one result for each test that ran at the base and does not now. A case that is now skipped counts too.
func (c *comparison) lostFrom(base []toolchain.TestResult, isCompared map[string]bool) (lost []toolchain.TestResult) {
	runs, isSkipped, gained, seen := map[string]bool{}, map[string]bool{}, map[string]int{}, map[string]bool{}
	wasThere := lists.Set(lists.Map(base, outerName))
	for _, test := range c.Results {
		runs[outerName(test)] = runs[outerName(test)] || test.Status != toolchain.Skipped
		isSkipped[outerName(test)+test.Name] = test.Status == toolchain.Skipped
		if !wasThere[outerName(test)] && test.Status != toolchain.Skipped && c.Lab.Code.Change.Files[test.Path] == nil {
			gained[test.Path]++
		}
	}
	for _, test := range base {
		name := outerName(test)
		switch {
		case test.Status == toolchain.Skipped, seen[name]:
		case runs[name] && isSkipped[name+test.Name]:
			seen[name], lost = true, append(lost, test)
		case runs[name], isCompared[name], c.mayGoWithItsFile(test):
		case gained[test.Path] > 0 && strings.Contains(test.Name, " "): // Its title is made from the product's data.
			gained[test.Path]--
		default:
			seen[name], lost = true, append(lost, test)
		}
	}
	return lost
}

// mayGoWithItsFile reports whether a result without a declared test, such as an example's, comes from a file that the change edits.
// Or it is no test at all, but a file that did not load.
func (c *comparison) mayGoWithItsFile(test toolchain.TestResult) bool {
	if test.Status == toolchain.Failed && (test.Name == test.Path || test.Crashed() && test.Suite == "") {
		return true
	}
	return slices.ContainsFunc(c.Edits.Before, func(v *edits.Version) bool {
		name, _, _ := strings.Cut(test.Name, "/")
		isThere := v.Path == test.Path || path.Dir(v.Path) == test.Path && strings.Contains(v.Text, name+"(")
		return isThere && (!v.IsTest || !slices.ContainsFunc(c.Edits.After, func(now *edits.Version) bool {
			return now.Path == v.Path && strings.Contains(now.Text, name)
		}))
	})
}

// judgeByOtherFiles is for an unchanged test that passes only by a change to data, shared test code or settings.
func (c *comparison) judgeByOtherFiles(name string, finding *pb.Finding, failure toolchain.TestResult) {
	var added []syntax.Token
	for _, now := range c.after {
		if old := cmp.Or(c.origins[now], &block{}); now.test == nil && (now.file.Tests == nil || slices.ContainsFunc(now.tokens, isGlobalHook)) {
			added = append(added, edits.Without(now.tokens, old.tokens)...)
		}
	}
	files := slices.Concat(lists.Filter(c.TestSide, func(name string) bool { return !c.declaresTests(name) }), c.Settings)
	if own := finding.GetLocation().GetPath(); slices.Contains(c.TestSide, own) && !slices.Contains(files, own) {
		files = slices.Insert(files, 0, own) // A test that a helper declares has no block, and may itself be edited.
	}
	cause := strings.Join(files[:min(len(files), 3)], ", ")
	if own := finding.GetLocation().GetPath(); cause == "" && c.declaresTests(own) {
		cause = "the tests in " + own
	}
	message := fmt.Sprintf("%s passes only with the change to %s.%s", name, cmp.Or(cause, "other tests"), onNewCode(&failure))
	isDetour := func(token syntax.Token) bool {
		return token.Sort == syntax.Word && hardDetour().MatchString(token.Text)
	}
	switch finding.Fingerprint += edits.Key(added); {
	case !failure.Crashed() && slices.ContainsFunc(added, isDetour):
		c.stop(weakened, finding, message, "Restore that, and make the code meet the test.")
	case !c.changesProduct && !failure.Crashed():
		finding.Message, finding.Review = message+" No product code changed.", pb.Review_REVIEW_NEEDED
		finding.Remedy = "Mend the code, or have a person accept the new expectation."
		c.pass.Report(disputed, finding)
	case !c.warnedOf[finding.GetLocation().GetPath()]:
		c.warnedOf[finding.GetLocation().GetPath()] = true
		finding.Message, finding.Remedy = message, "Check that the new behavior is meant."
		c.pass.Report(changed, finding)
	}
}
