// Package proof finds out by experiment whether a project's tests show its requirements.
// A test shows one if it fails when the code that does what the requirement says is knocked out.
package proof

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Input is what the experiments work from.
type Input struct {
	Bench *lab.Bench
	// Store holds Facts.
	Store *facts.Store
	// Server may be nil.
	Server *parity.Server
	Goals  []*Goal
}

// Goal is a requirement to be shown.
type Goal struct {
	Requirement *features.Requirement
	// Endpoints are surely linked to it, and Likely are guesses, the likeliest first.
	Endpoints, Likely []*parity.Endpoint
	// IsPlain says that it asks only that the operations exist.
	IsPlain bool
	// Claimed holds the tests that an id or a pin ties to it.
	Claimed []*testcases.Test
	// Files are those that its tasks name.
	Files []string
	// IsSettled says that it needs no experiment. It still keeps other goals from its own code.
	IsSettled bool
}

// Result is what the tests say of a goal.
type Result struct {
	// Against says that a test which is surely its own fails. Evidence then names it.
	Shown, Against bool
	Evidence       []*pb.LinkEvidence
	// Gap says why it is not shown, and what would show it.
	Gap string
	// LooksBuilt says that the code at BuiltAt looks like it, so that it is to be proved and not built.
	LooksBuilt bool
	BuiltAt    *pb.Location
	// Confirmed holds those of the likely endpoints that an experiment, or the code that fits it best, ties to it.
	Confirmed []*parity.Endpoint
	// SuggestedTests names tests that look like its own, and did not show it.
	SuggestedTests []string
	// Reproduce holds a shell command for each test of the evidence.
	Reproduce []string
}
