package behavior_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// lookInto gives the files of the one folder in a parent, and that folder's mode.
func lookInto(t *testing.T, parent string) (files map[string]string, mode fs.FileMode) {
	t.Helper()
	entries, _ := os.ReadDir(parent)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() }) // The lock beside it.
	if len(entries) != 1 {
		t.Errorf("the temporary folder holds %v", entries)
		return nil, 0
	}
	info, _ := entries[0].Info()
	folder := os.DirFS(filepath.Join(parent, info.Name()))
	files = map[string]string{}
	_ = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := fs.ReadFile(folder, name); err == nil {
			files[name] = string(content)
		}
		return nil
	})
	return files, info.Mode().Perm()
}

func TestSecretsReachNoReportEventOrFile(t *testing.T) {
	m, parent := newMirror(t), t.TempDir()
	t.Setenv("TMPDIR", parent)
	request := tasksAt(m.URL+"\n- Allowed fixtures or credentials: `data/in.csv`, `$NOTES_KEY`",
		item("Sign in with PLUM-4471.", `header Authorization: Bearer {{env.NOTES_KEY}}; GET /login; expect $.note == "PLUM-4471"`),
		item("Send `Authorization: Token prosaically`.", "header Authorization: Bearer typed-by-hand; GET /login; expect body is empty"),
		item("Use open-sesame.", `POST /echo {"password": "open-sesame", "again": "open-sesame"}; expect $.again == "x"`),
		item("Keep it.", "GET /login; save token = $.access_token; GET /status/404?t={{token}}; expect status 200"))
	request.Env = map[string]string{"NOTES_KEY": "PLUM-4471"}
	request.Files = []*pb.Document{workspace.TextDocument("data/in.csv", "key,PLUM-4471"), workspace.TextDocument("unnamed.csv", "a")}
	var said, names []string
	events := check.NewStream(func(event *pb.Event) error {
		files, mode := lookInto(t, parent)
		if mode != 0o700 {
			t.Errorf("the folder's mode is %o", mode)
		}
		for name, content := range files {
			said, names = append(said, content), append(names, name)
		}
		said = append(said, event.String())
		return nil
	})
	report, err := behaviortest.Engine().Run(t.Context(), request, events)
	if err != nil || endings(report) != "task-1 FAIL, task-2 FAIL, task-3 FAIL, task-4 FAIL" {
		t.Fatal(err, report)
	}
	for _, text := range append(said, report.String()) {
		for _, secret := range []string{"PLUM-4471", "typed-by-hand", "prosaically", "open-sesame", "crumbly-biscuit", "handed-over"} {
			if strings.Contains(text, secret) {
				t.Fatalf("%s is in %s", secret, text)
			}
		}
	}
	if slices.Sort(names); !slices.Equal(slices.Compact(names), []string{"behavior-contract.md", "data/in.csv"}) {
		t.Errorf("the folder holds %q", names)
	}
	if quoted := report.GetBehavior().GetContract().GetText(); !strings.Contains(quoted, "save token = $.access_token") {
		t.Errorf("a step was masked: %s", quoted)
	}
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestARefusalQuotesNoSecret(t *testing.T) {
	request := tasksAt(newMirror(t).URL, item("A.", `frobnicate plum-pudding {"password": "open-sesame"}`))
	request.Env = map[string]string{"KEY": "plum-pudding"}
	_, err := behaviortest.Engine().Run(t.Context(), request, nil)
	if err == nil || strings.Contains(err.Error(), "plum") || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}

func TestASecretThatALaterClauseShowsIsInNoEarlierEvent(t *testing.T) {
	request := tasksAt(newMirror(t).URL,
		item("Echo.", `POST /echo {"word": "{{random}}"}; save word = $.word; expect status 2xx`),
		item("Use it.", `header Authorization: Bearer {{word}}; GET /login; expect status 200`))
	var said []string
	report, err := behaviortest.Engine().Run(t.Context(), request, check.NewStream(func(event *pb.Event) error {
		said = append(said, event.String())
		return nil
	}))
	if err != nil || !strings.Contains(report.GetChecks()[0].GetAttachments()[0].GetDocument().GetText(), `"word": "[REDACTED]"`) {
		t.Fatal(err, report)
	}
	if text := strings.Join(said, "\n"); strings.Contains(text, "word") {
		t.Errorf("an event quotes the exchange: %s", text)
	}
}

func TestAFailureQuotesNoPartOfASecretThatIsLearntLater(t *testing.T) {
	const secret = "3f2c4e7a-1b8d-4f60-92ce-91ab47d0e385"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			fmt.Fprintf(w, `{"token": %q}`, secret)
			return
		}
		fmt.Fprint(w, strings.Repeat(secret+",", 40)) // Long enough to be cut.
	}))
	defer server.Close()
	request := tasksAt(server.URL, item("A.", `GET /; expect body == "ok"`), item("B.", `GET /; require body == "ok"; expect status 200`),
		item("C.", "GET /login; expect status 200"))
	said := ""
	report, err := behaviortest.Engine().Run(t.Context(), request, check.NewStream(func(event *pb.Event) error {
		said += event.String()
		return nil
	}))
	if err != nil || endings(report) != "task-1 FAIL, task-2 BLOCKED, task-3 PASS" {
		t.Fatal(err, report)
	}
	if said += report.String(); strings.Contains(said, secret[:8]) || strings.Contains(said, secret[len(secret)-8:]) {
		t.Errorf("the secret is in %s", said)
	}
}
