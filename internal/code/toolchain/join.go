package toolchain

import (
	"cmp"
	"slices"
	"strings"
)

// Join merges the outcomes of the parts of one step, with their tests and
// coverage. It names each tool once, and is skipped only if every part is.
func Join(parts ...Outcome) Outcome {
	var tools []string
	var tests []TestResult
	var coverage []FileCoverage
	joined := Merge(parts...)
	for _, part := range parts {
		if part.Tool != "" && !slices.Contains(tools, part.Tool) {
			tools = append(tools, part.Tool)
		}
		tests, coverage = append(tests, part.Tests...), append(coverage, part.Coverage...)
		joined.OwnCommandFailed = joined.OwnCommandFailed || part.OwnCommandFailed
		joined.DoesNotBuild = joined.DoesNotBuild || part.DoesNotBuild
		joined.NoCoverage = cmp.Or(joined.NoCoverage, part.NoCoverage)
	}
	joined.Tool, joined.Tests, joined.Coverage = strings.Join(tools, ", "), tests, coverage
	if len(parts) > 0 && !slices.ContainsFunc(parts, func(part Outcome) bool { return part.Skipped == "" }) {
		joined.Skipped = parts[0].Skipped
	}
	return joined
}
