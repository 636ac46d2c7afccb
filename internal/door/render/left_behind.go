package render

import (
	"fmt"
	"strings"
)

// writeLeftBehind lists what a behavior run made on its target and could not remove.
func writeLeftBehind(out *strings.Builder, things []string, options Options) {
	const mostListed = 10
	if len(things) == 0 {
		return
	}
	heading := fmt.Sprintf("Left behind on the target (%d)", len(things))
	if more := len(things) - mostListed; more > 1 && !options.Verbose {
		things = append(things[:mostListed:mostListed], fmt.Sprintf("and %d more, which --verbose lists", more))
	}
	writeLines(out, heading, "  ", things)
	out.WriteString("\n")
}
