package tooltest

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Fuzz gives arbitrary output to a reader, in a project of empty files. What it
// reads must be the same each time, and must name no place outside the code base.
func Fuzz(f *testing.F, names, seeds []string, read func(project *toolchain.Project, output string) toolchain.Outcome) {
	f.Helper()
	files := map[string]string{"go.mod": "module shop\n"}
	for _, name := range names {
		files[name] = ""
	}
	project := Files(f, files)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		found := read(project, output)
		if again := read(project, output); !reflect.DeepEqual(found, again) {
			t.Errorf("first %+v, then %+v", found, again)
		}
		inside := func(path string) {
			if path != "" && !filepath.IsLocal(path) {
				t.Errorf("%q is outside the code base", path)
			}
		}
		for _, problem := range found.Problems {
			inside(problem.Path)
		}
		for _, test := range found.Tests {
			inside(test.Path)
			if inside(test.FailurePath); test.Status < toolchain.Passed || test.Status > toolchain.Skipped {
				t.Errorf("%+v has no status", test)
			}
		}
		for _, file := range found.Coverage {
			if !project.Code.Has(file.Path) || file.Covered < 0 || file.Covered > file.Total {
				t.Errorf("%s has coverage %d/%d", file.Path, file.Covered, file.Total)
			}
		}
	})
}
