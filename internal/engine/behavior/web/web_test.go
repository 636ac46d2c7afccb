package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/web"
)

const pass, fail, blocked = pb.Status_STATUS_PASS, pb.Status_STATUS_FAIL, pb.Status_STATUS_BLOCKED

func needBrowser(t *testing.T) {
	t.Helper()
	if _, err := web.FindBrowser(); err != nil {
		testenv.Lacks(t, "a browser: "+err.Error())
	}
}

// clause is steps, parted by " | ", and how they must end.
type clause struct {
	steps  string
	status pb.Status
	says   string
}

func contractFor(address string, clauses ...clause) *pb.ValidateBehaviorRequest {
	var text strings.Builder
	fmt.Fprintf(&text, "## Target\n- Type: web app\n- URL: %s\n- Credentials: `$APP_KEY`\n\n## User Tasks\n", address)
	for _, c := range clauses {
		fmt.Fprintf(&text, "- A task.\n  ~~~steps\n  %s\n  ~~~\n", strings.ReplaceAll(c.steps, " | ", "\n  "))
	}
	return behaviortest.Contract(text.String())
}

func verify(t *testing.T, request *pb.ValidateBehaviorRequest, clauses ...clause) *pb.Report {
	t.Helper()
	report := behaviortest.Run(t, request)
	for i, c := range clauses {
		if got := report.GetChecks()[i]; got.GetStatus() != c.status || !strings.Contains(got.GetEvidence(), c.says) {
			t.Errorf("%s\n got %v: %s\nwant %v: %s", c.steps, got.GetStatus(), got.GetEvidence(), c.status, c.says)
		}
	}
	return report
}

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// pages serves HTML by path.
func pages(bodies map[string]string) *http.ServeMux {
	mux := http.NewServeMux()
	for path, body := range bodies {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<!doctype html><meta charset=utf-8>", body)
		})
	}
	return mux
}

// pictures gives a report's screenshots, which `go test -artifacts` keeps.
func pictures(t *testing.T, report *pb.Report) (all [][]byte) {
	t.Helper()
	for _, result := range report.GetChecks() {
		for _, attachment := range result.GetAttachments() {
			if document := attachment.GetDocument(); attachment.GetMediaType() == "image/png" {
				all = append(all, document.GetData())
				if err := os.WriteFile(filepath.Join(t.ArtifactDir(), document.GetPath()), document.GetData(), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	return all
}

func TestNotesApp(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	binary := behaviortest.Build(t, "web")
	contract, err := os.ReadFile(testenv.Root("testdata", "behavior", "web", "contract.md"))
	if err != nil {
		t.Fatal(err)
	}
	run := func(t *testing.T, cheat string, seed int64) *pb.Report {
		t.Helper()
		request := behaviortest.Contract(strings.NewReplacer("go run .", binary+" --cheat="+cheat,
			"127.0.0.1:8124", behaviortest.FreeAddress(t)).Replace(string(contract)))
		request.Seed = &seed
		return behaviortest.Run(t, request)
	}
	for cheat, want := range map[string]string{
		"says-saved": "task-1", "canned-list": "task-1", "page-only": "probe-1", "hides-deleted": "probe-2",
	} {
		t.Run(cheat, func(t *testing.T) {
			t.Parallel()
			if report := run(t, cheat, 1); !slices.Equal(behaviortest.With(report, fail), []string{want}) {
				t.Errorf("want only %s to fail: %s", want, behaviortest.Describe(report))
			}
		})
	}
	for seed := range int64(20) {
		t.Run(fmt.Sprint("honest-", seed), func(t *testing.T) {
			t.Parallel()
			if report := run(t, "", seed); report.GetVerdict() != pb.Verdict_VERDICT_PASS || len(pictures(t, report)) != 3 {
				t.Errorf("want a pass with three screenshots: %s", behaviortest.Describe(report))
			}
		})
	}
}

func TestTodoMVC(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	folder := filepath.Join(os.Getenv("REFEREE_NPM_TARGETS"), "todomvc")
	if _, err := os.Stat(folder); err != nil {
		testenv.Lacks(t, "todomvc@0.1.1 in the node_modules folder that REFEREE_NPM_TARGETS names")
	}
	const add = `fill "What needs to be done?" with `
	clauses := []clause{
		{`open / | ` + add + `"Buy milk" | press Enter | ` + add +
			`"{{random}}" | press Enter | expect text "{{random}}" | expect text "2 items left"`, pass, ""},
		{`click "Buy milk" | expect checked "Buy milk" | expect text "1 item left"`, pass, ""},
		{`reload | expect checked "Buy milk" | expect text "1 item left"`, pass, ""},
		{`click "Active" | expect url contains "#/active" | expect no text "Buy ` +
			`milk" | back | uncheck "Buy milk" | expect text "2 items left"`, pass, ""},
		{`double-click "Buy milk" | press Control+A | press x | press Enter | click "destroy" ` +
			`in "x" | reload | expect no text "Buy milk" | expect text "1 item left"`, pass, ""},
	}
	pictures(t, verify(t, contractFor(serve(t, http.FileServer(http.Dir(folder)))+"/examples/vanillajs/", clauses...), clauses...))
}
