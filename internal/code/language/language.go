// Package language says what a language supplies. Each has its folder under lang, and a line in that package's list.
package language

import (
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Language is all that Referee knows of one.
type Language struct {
	Syntax syntax.Definition
	Tests  *testcases.Dialect
	// Outline is nil where routes and calls are not read.
	Outline *outline.Dialect
	// KnockOut is nil where functions cannot be knocked out. A change to one then passes only conditionally.
	KnockOut knockout.Planner
	// Toolchain is nil where that of another language serves this one, or only the commands in .referee.yaml do.
	Toolchain toolchain.Toolchain
	// Manifests are the files that define a project, the best place for a finding first.
	Manifests []string
	// Settings holds patterns for the names of the files that set up its test runners, coverage and linters.
	Settings []string
}
