package codebase

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
)

// DefaultDebtFile is where the gate keeps warnings, inside the code base.
const DefaultDebtFile = ".aura/tech-debt.md"

var (
	evidenceName = lazy.Regexp(`^(?:setup|task|behavior|probe)(?:-\d+|(?:-[a-z]+)*-[0-9a-f]{8})(?:-\d+)?\.(?:png|txt)$`)
	// outputLine is an entry of a debt file, the target of a saved behavior contract, or the gate's heading among other output.
	outputLine = lazy.Regexp(`(?m)<!-- referee:[0-9a-f]{16} -->|^## Target\r?\n\r?\n- Type: |^Gate \d+ Verdict\b`)
)

// isOutput reports whether Referee wrote a file, or a shell keeps Referee's output in it.
// Such a file is no change, and no part of the tree that a report is of.
func (c *Codebase) isOutput(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	switch {
	case strings.HasSuffix("/"+name, "/"+DefaultDebtFile),
		strings.HasPrefix(path.Base(name), ".referee-"), evidenceName().MatchString(path.Base(name)):
		return true
	case !slices.Contains([]string{"", ".log", ".out", ".txt", ".md", ".markdown", ".json", ".sarif", ".xml", ".html", ".htm", ".bak"},
		extension):
		return false
	}
	text, err := c.Read(name)
	if err != nil || strings.HasPrefix(text, "#!") {
		return false
	}
	// A shell makes the file before the run, and it is empty until the run ends.
	return text == "" || check.IsReport(text) || mayHaveOutputLine(text) && outputLine().MatchString(text)
}

// mayHaveOutputLine spares most texts the expression, which is slow.
func mayHaveOutputLine(text string) bool {
	return strings.Contains(text, "<!-- referee:") || strings.Contains(text, "## Target") || strings.Contains(text, " Verdict")
}
