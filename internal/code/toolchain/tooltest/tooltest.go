// Package tooltest gives the toolchains' tests projects to work on.
package tooltest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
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

// OnlyScripts leaves nothing on PATH but shell scripts, by their names, which answer as real tools do.
// The scripts themselves still find the system's programs.
func OnlyScripts(tb testing.TB, scripts map[string]string) {
	tb.Helper()
	folder := tb.TempDir()
	for name, script := range scripts {
		must(tb, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o700))
	}
	tb.Setenv("PATH", folder)
}

// Says checks an outcome against a pattern such as "FAIL cart.go:3 *undefined*", where * is any text.
// After the status come the findings, the reason for a BLOCKED or SKIP, or the tool that passed.
func Says(tb testing.TB, outcome toolchain.Outcome, pattern string) {
	tb.Helper()
	expression := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$"
	if got := describe(outcome); !regexp.MustCompile(expression).MatchString(got) {
		tb.Errorf(" got %s\nwant %s\n%s", got, pattern, outcome.Output)
	}
}

func describe(outcome toolchain.Outcome) string {
	var findings []string
	add := func(file string, line int, message string) {
		if file != "" {
			message = fmt.Sprintf("%s:%d %s", file, line, message)
		}
		findings = append(findings, message)
	}
	for _, problem := range outcome.Problems {
		add(problem.Path, problem.Line, problem.Message)
	}
	for _, test := range outcome.Tests {
		if test.Status == toolchain.Failed {
			add(test.FailurePath, test.FailureLine, test.Name+": "+test.Message)
		}
	}
	switch {
	case outcome.HasFailure():
		return "FAIL " + strings.Join(findings, " | ")
	case outcome.Blocked != "":
		return "BLOCKED " + outcome.Blocked
	case outcome.Skipped != "":
		return "SKIP " + outcome.Skipped
	case len(findings) > 0:
		return "WARN " + strings.Join(findings, " | ")
	}
	return "PASS " + outcome.Tool
}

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
			inside(test.FailurePath)
			if test.Status < toolchain.Passed || test.Status > toolchain.Skipped {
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
