package links_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	_ "github.com/specreferee/referee/internal/code/lang" // It registers the languages.
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Both specs have AC-1. Each case wants the holders that name one id of the first, with "?" before one that may mean the other spec.
func TestWhatNamesAnID(t *testing.T) {
	loans := &links.Spec{Names: []string{"SPEC-1"}, IDs: []string{"AC-1", "FR-002", "S3"}}
	linker := links.New([]*links.Spec{loans, {Names: []string{"SPEC-2"}, IDs: []string{"AC-1"}}})
	const test = "func TestRenew(t *testing.T) {}"
	for _, c := range []struct{ why, id, path, code, want string }{
		{"a test's name", "FR-002", "a_test.go", "func TestFR002(t *testing.T) {}", "TestFR002"},
		{"a comment above a test", "FR-002", "a_test.go", "// FR-002\n" + test, "TestRenew"},
		{"a comment above a function", "FR-002", "a.go", "// Implements FR-002.\nfunc renew() {}", "renew"},
		{"a comment on a type", "FR-002", "a.go", "// FR-002\ntype loan struct{}", ""},
		{"work that is still to do", "FR-002", "a_test.go", "// TODO: FR-002\n" + test, ""},
		{"a test that is commented out", "FR-002", "a_test.go", "// FR-002\n// func TestOld(t *testing.T) {}\n" + test, ""},
		{"a short id that leads", "S3", "a.go", "// S3: renews a loan.\nfunc renew() {}", "renew"},
		{"a product with the name of a short id", "S3", "a.go", "// Uploads to S3.\nfunc upload() {}", ""},
		{"an id of two specs", "AC-1", "a_test.go", "// AC-1\n" + test, "?TestRenew"},
		{"the spec on the line", "AC-1", "a_test.go", "// AC-1 of SPEC-1, unlike SPEC-2\n" + test, "TestRenew"},
		{"the spec elsewhere in the file", "AC-1", "a_test.go", "// AC-1\n" + test + "\n\n// SPEC-1\nfunc helper() {}", "TestRenew"},
		{"the other spec", "AC-1", "a_test.go", "// SPEC-2 AC-1\n" + test, ""},
		{"a spec that is not here", "FR-002", "a_test.go", "// SPEC-9 FR-002\n" + test, ""},
	} {
		var got []string
		if marks := linker.Scan(syntax.Parse(c.path, "package a\n\n"+c.code+"\n")); marks != nil {
			sure, unsure := links.Gather([]*links.Marks{marks}).Of(loans, c.id)
			for _, mark := range links.Distinct(sure) {
				got = append(got, holderOf(mark))
			}
			for _, mark := range unsure {
				got = append(got, "?"+holderOf(mark))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func holderOf(mark links.Mark) string {
	if mark.Test != nil {
		return mark.Test.Name
	}
	return mark.Function
}

func TestWhatATestShows(t *testing.T) {
	const pass, fail, skip = pb.Status_STATUS_PASS, pb.Status_STATUS_FAIL, pb.Status_STATUS_SKIP
	skipped := []*testcases.Test{{Skip: testcases.AlwaysSkipped}}
	for _, c := range []struct {
		test  testcases.Test
		ended []pb.Status
		want  links.Standing
	}{
		{testcases.Test{Asserts: true}, []pb.Status{pass, skip}, links.Passed},
		{testcases.Test{Asserts: true}, []pb.Status{pass, fail}, links.Failed},
		{testcases.Test{Asserts: true}, []pb.Status{skip}, links.Skipped},
		{testcases.Test{Asserts: true}, nil, links.NoResult},
		{testcases.Test{Asserts: true, Skip: testcases.AlwaysSkipped}, []pb.Status{pass}, links.Skipped},
		{testcases.Test{Asserts: true, Children: skipped}, []pb.Status{pass}, links.RanNoSubtest},
		{testcases.Test{}, []pb.Status{pass}, links.AssertsNothing},
	} {
		if got := links.Weigh(&c.test, func(*testcases.Test) []pb.Status { return c.ended }); got != c.want {
			t.Errorf("%+v that ended in %v %s, want that it %s", c.test, c.ended, got, c.want)
		}
	}
}

func TestScenariosAreNumberedWithinTheirStories(t *testing.T) {
	source := &pb.Source{Scenarios: []*pb.Scenario{
		{StoryId: "US1", RequirementIds: []string{"FR-1"}},
		{RequirementIds: []string{"FR-2"}},
		{StoryId: "US1", RequirementIds: []string{"FR-2"}},
	}}
	var got strings.Builder
	for _, scenario := range links.Scenarios(source) {
		fmt.Fprintf(&got, "%s=%s ", scenario.ID, scenario.Requirement)
	}
	if want := "US1-1=FR-1 S1= US1-2= "; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
