package reviews_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service/reviews"
)

const allowed, needed = "aaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbb"

func newCodeBase(t *testing.T) reviews.CodeBase {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return reviews.CodeBase{Store: reviews.Files{}, Name: t.TempDir()}
}

func asking(id, fingerprint string, review pb.Review) *pb.CheckResult {
	return &pb.CheckResult{Id: id, Findings: []*pb.Finding{{Fingerprint: fingerprint, Review: review}}}
}

// judge stands in for a gate with these results, and gives the fingerprints that it was told to accept.
func judge(t *testing.T, code reviews.CodeBase, results ...*pb.CheckResult) (report *pb.Report, accepted []string) {
	t.Helper()
	report, err := code.Judge(t.Context(), &pb.RunGateRequest{}, func(given []string, _ *pb.CheckRecord) (*pb.Report, error) {
		accepted = given
		return &pb.Report{Checks: results, Details: &pb.Report_Gate{Gate: &pb.GateDetails{}}}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return report, accepted
}

func TestARunClosesOnlyTheQuestionsThatItLookedFor(t *testing.T) {
	unchosen := func(id string) *pb.CheckResult {
		return &pb.CheckResult{Id: id, Status: pb.Status_STATUS_SKIP, SkipReason: pb.SkipReason_SKIP_REASON_NOT_CHOSEN}
	}
	for name, c := range map[string]struct {
		next []*pb.CheckResult
		want []string
	}{
		"all ran":     {[]*pb.CheckResult{{Id: "base-tests"}, {Id: "configuration"}}, nil},
		"no change":   {[]*pb.CheckResult{{Id: "lint"}}, nil},
		"not chosen":  {[]*pb.CheckResult{unchosen("base-tests"), {Id: "configuration"}}, []string{needed, allowed}},
		"blocked":     {[]*pb.CheckResult{{Id: "base-tests", Status: pb.Status_STATUS_BLOCKED}}, []string{needed, allowed}},
		"some chosen": {[]*pb.CheckResult{unchosen("lint"), {Id: "base-tests"}, {Id: "configuration"}}, []string{needed}},
		"asked another": {
			[]*pb.CheckResult{unchosen("base-tests"), asking("configuration", "c", pb.Review_REVIEW_NEEDED)}, []string{"c", allowed},
		},
	} {
		code := newCodeBase(t)
		judge(t, code, asking("base-tests", allowed, pb.Review_REVIEW_ALLOWED), asking("configuration", needed, pb.Review_REVIEW_NEEDED))
		judge(t, code, c.next...)
		listed, err := code.List(t.Context())
		got := lists.Map(listed.GetOpen(), func(open *pb.OpenFinding) string { return open.GetFinding().GetFingerprint() })
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestOnlyAnOpenFindingCanBeAcceptedAndOnlyInItsCodeBase(t *testing.T) {
	code := newCodeBase(t)
	judge(t, code, asking("lint", needed, pb.Review_REVIEW_NEEDED), asking("tests", allowed, pb.Review_REVIEW_UNSPECIFIED))
	for _, fingerprint := range []string{allowed, "", needed + "\n"} {
		if _, err := code.Accept(t.Context(), fingerprint, "ann"); err == nil {
			t.Errorf("%q was accepted", fingerprint)
		}
	}
	for _, who := range []string{"ann", "bob"} {
		if given, err := code.Accept(t.Context(), needed, who); err != nil || given.GetAcceptedBy() != "ann" {
			t.Errorf("got %v, %v", given, err)
		}
	}
	_, here := judge(t, code)
	_, elsewhere := judge(t, reviews.CodeBase{Store: code.Store, Name: t.TempDir()})
	if !slices.Equal(here, []string{needed}) || len(elsewhere) > 0 {
		t.Errorf("got %v here and %v elsewhere", here, elsewhere)
	}
}

func TestAStoreThatCannotBeTrustedAcceptsNothingAndSaysSo(t *testing.T) {
	for want, spoil := range map[string]func(code reviews.CodeBase, state string) error{
		"damaged": func(code reviews.CodeBase, _ string) error {
			files, _ := filepath.Glob(filepath.Join(code.Store.Path(), "*.json"))
			return os.WriteFile(files[0], []byte(`{"version": 2}`), 0o600)
		},
		"inside the judged tree": func(code reviews.CodeBase, state string) error {
			beside := filepath.Join(filepath.Dir(code.Name), "state")
			t.Setenv("XDG_STATE_HOME", beside)
			return os.Rename(state, beside)
		},
	} {
		code := newCodeBase(t)
		code.Name = filepath.Join(testenv.NewTree(t, ".git/HEAD", "", "app/a.py", "").Dir, "app")
		judge(t, code, asking("lint", needed, pb.Review_REVIEW_NEEDED))
		if _, err := code.Accept(t.Context(), needed, "ann"); err != nil || spoil(code, os.Getenv("XDG_STATE_HOME")) != nil {
			t.Fatal(err)
		}
		report, accepted := judge(t, code, asking("lint", needed, pb.Review_REVIEW_NEEDED))
		if len(accepted) > 0 || len(report.GetNotices()) != 1 || !strings.Contains(report.GetNotices()[0].GetMessage(), want) {
			t.Errorf("%s: got %v, %v", want, accepted, report.GetNotices())
		}
	}
}

func TestAGateThatAsksNothingNeedsNoStateFolder(t *testing.T) {
	code := newCodeBase(t)
	t.Setenv("XDG_STATE_HOME", filepath.Join(testenv.NewTree(t, "file", "").Dir, "file"))
	if report, _ := judge(t, code, &pb.CheckResult{Id: "lint"}); len(report.GetNotices()) > 0 {
		t.Errorf("got %v", report)
	}
}
