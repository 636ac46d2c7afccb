// Package knockout says how to keep a function from doing its work, in any language.
// The new code goes in before the body, which then never runs but still uses its imports and variables.
package knockout

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// The constants that are not zero. They are unusual, so that no test expects one by chance, and the number fits any type.
// No string is empty, since code that joins one to a folder's path might then remove that folder.
const (
	OddNumber = "79"
	OddText   = `"referee"`
)

// Planner gives the plan for a function, or nil for one that has no work or counts as a part of the function around it.
type Planner func(*syntax.File, *syntax.Function) *Plan

// Plan holds the knock-outs of one function.
type Plan struct {
	// At is the offset in the file at which code goes in.
	At int
	// Constants holds what it is made to return, one at a time. An empty one is a return without a value.
	Constants []string
	// Return gives the code that returns a constant.
	Return func(constant string) string
	// Throw is code that fails whoever calls the function, which shows the tests that run it.
	Throw string
	// IsConstructor says that it may have to set its fields, so that no return builds.
	IsConstructor bool
}

// InBraces gives the offset just inside a body.
func InBraces(body *syntax.Node) int { return body.Start + len("{") }

// Together gives the constants for several results, as the first of each and then the last of each.
func Together(results [][]string) []string {
	var firsts, lasts []string
	for _, constants := range results {
		firsts, lasts = append(firsts, constants[0]), append(lasts, constants[len(constants)-1])
	}
	if first, last := strings.Join(firsts, ", "), strings.Join(lasts, ", "); first != last {
		return []string{first, last}
	}
	return []string{strings.Join(firsts, ", ")}
}

// Wrap puts text around each constant.
func Wrap(before string, constants []string, after string) (wrapped []string) {
	for _, constant := range constants {
		wrapped = append(wrapped, before+constant+after)
	}
	return wrapped
}

// Generic splits a type such as java.util.Map<K, List<V>> or tuple[int, str] into its bare name and its arguments.
func Generic(written string) (name string, arguments []string) {
	written = strings.TrimSpace(written)
	if open := strings.IndexAny(written, "<[("); open >= 0 && open < len(written)-1 {
		written, arguments = written[:open], Split(written[open+1:len(written)-1], ',')
	}
	return written[strings.LastIndexAny(written, ".:")+1:], arguments
}

// Split cuts a type at each separator that is in no brackets.
func Split(written string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := range len(written) + 1 {
		switch {
		case i == len(written) || written[i] == separator && depth == 0:
			if part := strings.TrimSpace(written[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case strings.IndexByte("<[({", written[i]) >= 0:
			depth++
		case strings.IndexByte(">])}", written[i]) >= 0 && (i == 0 || written[i-1] != '=' && written[i-1] != '-'):
			depth--
		}
	}
	return parts
}
