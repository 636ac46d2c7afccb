package lab

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Bench is what the gate leaves for later experiments. It lasts until the gate's session is closed.
type Bench struct {
	Code *codebase.Codebase
	Lab  *Lab
	// Config is the settings in force, with the Budget for experiments. ConfigFile is the name of their file.
	Config     *config.Config
	ConfigFile string

	// The rest is known once the gate has judged.

	// Results and Coverage are those of the project's own run, in which some tests may have failed.
	Results  []toolchain.TestResult
	Coverage []toolchain.FileCoverage
	// Obstacle says why no test can be experimented on. It is empty if any passed.
	Obstacle string
	// KnockOuts are those that the gate has tried.
	KnockOuts []*pb.KnockOut
	// Waivers are those that set a finding aside, in the order of their places.
	Waivers []Waiver
}

// Waiver is a referee:ignore comment.
type Waiver struct {
	At           *pb.Location
	Rule, Reason string
}
