// Package testenv finds what some tests need beyond Go. Where it is absent a
// test skips with the reason, unless REFEREE_NO_SKIP is set, as .ci/run does.
package testenv

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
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
	folder := cmp.Or(os.Getenv("REFEREE_SHARED"), Root("..", "shared"))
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

// Account gives a report's verdict and each of its omissions: "BLOCKED pay.rb=unread:language".
func Account(report *pb.Report) string {
	words := []string{strings.TrimPrefix(report.GetVerdict().String(), "VERDICT_")}
	for _, omission := range report.GetAccount().GetOmissions() {
		disposition := strings.TrimPrefix(omission.GetDisposition().String(), "DISPOSITION_")
		reason := strings.TrimPrefix(omission.GetReason().String(), "REASON_")
		words = append(words, omission.GetName()+"="+strings.ToLower(disposition+":"+reason))
	}
	return strings.Join(words, " ")
}

// AliasBomb is a small YAML document whose aliases expand to a billion nodes.
func AliasBomb() string {
	var text strings.Builder
	text.WriteString("a0: &a0 x\n")
	for level := range 9 {
		fmt.Fprintf(&text, "a%d: &a%[1]d [%s]\n", level+1, strings.Repeat(fmt.Sprintf("*a%d,", level), 10))
	}
	return text.String()
}

// DeepNesting is a value of JSON, and so of YAML, with 5,000 levels.
func DeepNesting() string { return strings.Repeat("[", 5000) + strings.Repeat("]", 5000) }

// HugeBytes is the length of a Huge input.
const HugeBytes int64 = 2 << 30

// Huge gives a beginning and then the letter x, made as it is read.
func Huge(beginning string) io.Reader {
	return io.LimitReader(io.MultiReader(strings.NewReader(beginning), endless(strings.Repeat("x", 32<<10))), HugeBytes)
}

type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }
