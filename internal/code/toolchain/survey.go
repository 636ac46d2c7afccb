package toolchain

import (
	"context"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
)

// Surveyor is a toolchain that can tell of a project without building or starting it.
type Surveyor interface {
	Survey(ctx context.Context, project *Project) Survey
}

// Survey is what the steps would find.
type Survey struct {
	// Missing names each tool that they would lack, and how to get it.
	Missing []string
	// Starts says how each program would be started.
	Starts []string
}

// Need notes a program if it is not installed, and reports whether it is.
func (s *Survey) Need(program, install string) bool {
	isInstalled := proc.Installed(program)
	if !isInstalled {
		s.Missing = append(s.Missing, program+" is not installed; "+install)
	}
	return isInstalled
}

// Start notes a program.
func (s *Survey) Start(command string, isServer bool) {
	if isServer {
		s.Starts = append(s.Starts, command+", as a server")
	} else {
		s.Starts = append(s.Starts, command+", with --help")
	}
}

// missingTool holds the words in which an Outcome's Blocked says that the machine lacks something.
var missingTool = lazy.Regexp(`\b(?:is|are) not installed\b|could not get a dependency or tool|cannot work on this machine|` +
	`; install (?:it with|a C compiler|a JDK|Rust)`)

// SaysToolIsMissing reports whether the cause of a blocked step lies in the machine, where no edit of the code mends it.
func SaysToolIsMissing(blocked string) bool { return missingTool().MatchString(blocked) }
