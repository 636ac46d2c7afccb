// Package tooltest gives the toolchains' tests projects to work on.
package tooltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// Edit replaces the first Old in a file with New. With no Old, New is the whole file.
type Edit struct{ File, Old, New string }

// Copy copies testdata/projects/NAME to a temporary folder, and edits it there.
func Copy(tb testing.TB, name string, edits ...Edit) string {
	tb.Helper()
	dir := tb.TempDir()
	must(tb, os.CopyFS(dir, os.DirFS(testenv.Root("testdata", "projects", name))))
	Apply(tb, dir, edits...)
	return dir
}

// Apply edits the files in a folder.
func Apply(tb testing.TB, dir string, edits ...Edit) {
	tb.Helper()
	for _, edit := range edits {
		file, text := filepath.Join(dir, edit.File), edit.New
		if edit.Old != "" {
			before, err := os.ReadFile(file)
			must(tb, err)
			if !strings.Contains(string(before), edit.Old) {
				tb.Fatalf("%s does not hold %q", edit.File, edit.Old)
			}
			text = strings.Replace(string(before), edit.Old, edit.New, 1)
		}
		must(tb, os.MkdirAll(filepath.Dir(file), 0o750))
		must(tb, os.WriteFile(file, []byte(text), 0o600))
	}
}

// Open gives the project at the top of a folder.
func Open(tb testing.TB, dir string) *toolchain.Project {
	tb.Helper()
	code, err := codebase.Open(tb.Context(), dir, codebase.Options{All: true})
	must(tb, err)
	tb.Cleanup(func() { must(tb, code.Close()) })
	return &toolchain.Project{Code: code, Dir: ".", Scratch: tb.TempDir(), Timeout: 10 * time.Minute, IsLinted: true}
}

// Sample gives an edited copy of testdata/projects/NAME.
func Sample(tb testing.TB, name string, edits ...Edit) *toolchain.Project {
	tb.Helper()
	return Open(tb, Copy(tb, name, edits...))
}

// Files gives a project made of texts, by their paths.
func Files(tb testing.TB, files map[string]string) *toolchain.Project {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range files {
		Apply(tb, dir, Edit{File: name, New: text})
	}
	return Open(tb, dir)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
