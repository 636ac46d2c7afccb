package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/workspace"
)

func TestTickedTasksPromiseTheirFiles(t *testing.T) {
	for tasks, want := range map[string]string{
		"- [x] T001 [P] [US1] Create the model in src/order.go":                  "T001 src/order.go",
		"- [X] **T001** Create `order.js`.":                                      "T001 order.js",
		"- [ ] T001 Create src/order.go":                                         "",
		"- [x] T001 Create main.go with Node.js":                                 "",
		"- [x] T001 Add a delete endpoint in src/api.go":                         "T001 src/api.go",
		"- [x] T001 Delete src/old.go and src/older.go":                          "",
		"- [x] T001 Update main.go and remove src/old.go":                        "",
		"- [x] T001 Remove src/old.go, then create src/new.go":                   "T001 src/new.go",
		"- [x] T001 Rename src/old.go to main.go":                                "",
		"- [x] T001 Move src/old.go to src/new.go":                               "T001 src/new.go",
		"- [x] T001 Create src/old.go\n- [x] T002 Rename src/old.go to main.go":  "",
		"- [x] T001 Create src/a.go\n- [x] T002 Remove the flag from src/a.go":   "T001 src/a.go",
		"- [x] T001 Create src/cache.go (skipped)":                               "",
		"- [x] T001 Export the totals to report.json":                            "",
		"- [x] T001 Create main.go instead of src/app.go":                        "",
		"- [ ] 1. Orders\n  - [x] 1.2 Write the\n    handler in src/handlers.py": "1.2 src/handlers.py",
	} {
		var got []string
		for _, finding := range findings(run(t, project(t, "specs/001-orders/tasks.md", tasks+"\n"))) {
			got = append(got, finding.GetSubjects()...)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", tasks, got, want)
		}
	}
}

func TestTasksReadTheSameHoweverTheyAreTyped(t *testing.T) {
	for _, form := range []string{
		"\ufeff# Tasks\r\n\r\n* [x] T001 Create FILE \r\n", "1) [ X ]\u00a0T001：Create “FILE”。",
		"• [x] T001\tCreate `FILE`", "- ［x］ T001 Create\n  FILE",
		"Phase 1\n[x] T001 Create\n[P] FILE\n– [ ] T002 Create src/later.go", "- ✅ T001 Create FILE",
	} {
		for file, isThere := range map[string]bool{
			"src/café.go": true, "src/cafe\u0301.go": true, `src\café.go`: true,
			"mes données/a b.go": true, "src/thé.go": false, `src\b.go`: false, "src/c b.go": false,
		} {
			tasks := strings.Replace(form, "FILE", file, 1)
			found := findings(run(t, project(t, "été 2/TASKS.md", tasks, "src/café.go", "package src", "mes données/a b.go", "package a")))
			if isThere != (len(found) == 0) || !isThere && found[0].GetSubjects()[0] != "T001" {
				t.Errorf("%q: got %v", tasks, found)
			}
		}
	}
}

func TestAFileThatIsTooLargeToReadNamesTheLimit(t *testing.T) {
	for _, name := range []string{"tasks.md", "data-model.md", "referee.pins.yaml"} {
		tree := project(t, "specs/001-orders/"+name, "")
		if err := os.Truncate(filepath.Join(tree.Dir, "specs", "001-orders", name), workspace.MaxDocumentBytes+1); err != nil {
			t.Fatal(err)
		}
		if report, err := try(t, tree, evidence()...); !strings.Contains(fmt.Sprint(report, err), "limit of 64 MiB") {
			t.Errorf("%s: got %v, %v", name, report.GetVerdict(), err)
		}
	}
}
