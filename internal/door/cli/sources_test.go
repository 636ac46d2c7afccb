package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

func TestAReportQuotesOnlyInputsAndTheJudgedFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{"private.txt": "private", "app/src/a.go": "code", "app/b.go": "a hunter2-value"} {
		if err := workspace.Write(path, text); err != nil {
			t.Fatal(err)
		}
	}
	outside, _ := filepath.Abs("private.txt")
	if err := os.Symlink(outside, "app/link.go"); err != nil {
		t.Skip(err)
	}
	known := &sources{folder: "app", documents: map[string]*pb.Document{"spec.md": workspace.TextDocument("spec.md", "spec")}}
	known.secrets.Add("hunter2-value")
	report := &pb.Report{Details: &pb.Report_Behavior{Behavior: &pb.BehaviorDetails{Contract: workspace.TextDocument("draft.md", "draft")}}}
	for path, want := range map[string]string{
		"src/a.go": "code", "./spec.md": "spec", "draft.md": "draft", "../private.txt": "",
		outside: "", "link.go": "", "src": "", "private.txt": "", "": "",
	} {
		if got, ok := known.text(report, path); got != want || ok != (want != "") {
			t.Errorf("%q gave %q, %v", path, got, ok)
		}
	}
	if got, ok := known.text(report, "b.go"); !ok || strings.Contains(got, "hunter2") {
		t.Errorf("got %q, %v", got, ok)
	}
	if got, ok := (&sources{}).text(report, "private.txt"); ok {
		t.Errorf("with no folder, got %q", got)
	}
}
