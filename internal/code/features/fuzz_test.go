package features

import (
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/markdown"
)

// FuzzTasks reads a text as a list of tasks.
func FuzzTasks(f *testing.F) {
	for _, text := range []string{
		"- [x] T001 [P] Create `src/order.go`, then move a/b.py to c/d.py (FR-007)\n  - [X] **1.2** Delete old.ts\n- [ ] T3 Add x.go",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		blocks, err := markdown.Parse(t.Context(), "tasks.md", text)
		if err != nil {
			return
		}
		for _, task := range tasksIn("tasks.md", blocks, nil) {
			if line := int(task.At.GetLine()); line < 1 || line > strings.Count(text, "\n")+1 {
				t.Errorf("%s is at line %d", task.ID, line)
			}
			for _, file := range slices.Concat(task.Files, task.gone) {
				if file == "" || file[0] == '/' || strings.Contains(file, "..") {
					t.Errorf("%q is no file of the project", file)
				}
			}
		}
	})
}
