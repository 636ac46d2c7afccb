// Package testenv finds what some tests need beyond Go. Where it is absent a
// test skips with the reason, unless REFEREE_NO_SKIP is set, as .ci/run does.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root gives a path under the root of the checkout.
func Root(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(thisFile), "..", "..", ".."}, elements...)...)
}

// Shared gives a path under the folder of outside test files, which lies
// beside the checkout unless REFEREE_SHARED names it.
func Shared(tb testing.TB, elements ...string) string {
	tb.Helper()
	folder := os.Getenv("REFEREE_SHARED")
	if folder == "" {
		folder = Root("..", "shared")
	}
	path := filepath.Join(append([]string{folder}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		Lacks(tb, "outside test files: "+err.Error())
	}
	return path
}

// Tool gives the path of a program on PATH.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(tb, name+" on PATH")
	}
	return path
}

// Lacks ends a test that cannot run without something.
func Lacks(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("REFEREE_NO_SKIP") != "" {
		tb.Fatal("needs " + what)
	}
	tb.Skip("needs " + what)
}
