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
	// Sites is nil where single branches and computations cannot be knocked out.
	Sites *knockout.Idiom
	// TestSigns is empty where code that detects the test runner is not looked for.
	TestSigns TestSigns
	// Toolchain is nil where that of another language serves this one, or only the commands in .referee.yaml do.
	Toolchain toolchain.Toolchain
	// Manifests are the files that define a project, the best place for a finding first.
	Manifests []string
	// Settings holds patterns for the names of the files that set up its test runners, coverage and linters.
	Settings []string
}

// TestSigns says how code can tell that a test runner runs it. Each pattern is a regular expression.
type TestSigns struct {
	Runner []Sign
	// LibraryCode matches the tokens of a file, and LibraryManifest the manifest of a package, that is itself a tool for tests.
	LibraryCode, LibraryManifest string
}

// Sign is one way to ask. It is matched against a file's tokens, each followed by a space. Commas and semicolons are left out,
// and every string has double quotes and no space in it.
type Sign struct {
	Code string
	// Beside, if set, must match somewhere in the same file, and Unless nowhere.
	Beside, Unless string
	// Excuse, if set, says why it is only worth a warning.
	Excuse string
}
