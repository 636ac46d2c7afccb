package tooltest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
)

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
