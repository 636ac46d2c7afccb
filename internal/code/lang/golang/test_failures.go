package golang

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var (
	loggedLine = lazy.Regexp(`(?m)^ +([^\s:]+\.go):(\d+): ?`)
	stackFrame = lazy.Regexp(`(?m)^\s+(\S.*\.go):(\d+)(?: \+0x\w+)?$`)
	crash      = lazy.Regexp(`(?m)^(?:panic: |fatal error: |WARNING: DATA RACE).*`)
)

// explain finds in a test's output why it failed, and where.
func (r *testRun) explain(folder, output string) (message, file string, line int) {
	output = strings.ToValidUTF8(output, "\ufffd")
	if at := crash().FindStringIndex(output); at != nil {
		message, _, _ = strings.Cut(output[at[0]:at[1]], " [recovered")
		for _, frame := range stackFrame().FindAllStringSubmatch(output[at[1]:], -1) {
			if file = cmp.Or(r.modules.Path(frame[1]), r.locator.File(frame[1])); file != "" {
				line, _ = strconv.Atoi(frame[2])
				break
			}
		}
		return message, file, line
	}
	// t.Log and t.Error print alike, so the source tells which line complained.
	start := 0
	sources := map[string][]string{}
	for _, at := range loggedLine().FindAllStringSubmatchIndex(output, -1) {
		printed := output[at[2]:at[3]]
		if file = path.Join(folder, printed); !r.project.Code.Has(file) {
			file = r.locator.File(printed)
		}
		if sources[file] == nil {
			text, _ := r.project.Code.Read(file) // Without the source, the first line is taken.
			sources[file] = strings.Split(text, "\n")
		}
		start = at[1]
		line, _ = strconv.Atoi(output[at[4]:at[5]])
		if lines := sources[file]; file != "" && (line < 1 || line > len(lines) || !strings.Contains(lines[line-1], ".Log")) {
			break
		}
	}
	if file == "" {
		line = 0
	}
	return unindent(output[start:]), file, line
}

func unindent(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "PASS" && line != "FAIL" && !strings.HasPrefix(line, "FAIL\t") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// blameSubtests gives a failed test that said nothing the reason of its subtest
// or, since a subtest's panic is printed under its parent, of its parent.
func blameSubtests(tests []toolchain.TestResult) {
	failed := map[string]*toolchain.TestResult{}
	for i := range tests {
		if tests[i].Status == toolchain.Failed {
			failed[tests[i].Name] = &tests[i]
		}
	}
	for _, result := range slices.Backward(tests) {
		test := failed[result.Name]
		if test == nil {
			continue
		}
		top, _, _ := strings.Cut(test.Name, "/")
		if root := failed[top]; test.Message == "" && root != nil && crash().MatchString(root.Message) {
			test.Message, test.FailurePath, test.FailureLine = root.Message, root.FailurePath, root.FailureLine
		}
		test.Message = cmp.Or(test.Message, "the test failed and gave no reason")
		for name := path.Dir(test.Name); name != "." && name != "/"; name = path.Dir(name) {
			if parent := failed[name]; parent != nil && parent.Message == "" {
				parent.Message, parent.FailurePath, parent.FailureLine = "its subtest "+test.Name+" failed", test.FailurePath, test.FailureLine
			}
		}
	}
}
