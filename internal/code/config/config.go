// Package config reads .referee.yaml, which overrides what the gate would find out by itself.
package config

import (
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Config is the settings of a gate.
type Config struct {
	Mode pb.GateMode
	// Timeout is the time limit of each command.
	Timeout time.Duration
	// Budget is the time limit of all knock-outs together.
	Budget  time.Duration
	Exclude []string
	// Coverage, in percent, is negative where the mode decides.
	Coverage   float64
	Acceptance float64
	// A file of WarnLines or more is a warning, and one of more than MaxLines fails.
	WarnLines, MaxLines int
	// Projects holds, by folder and then by step, the commands that replace a toolchain's.
	Projects map[string]map[string]Command
}

// Command is a step as the user runs it.
type Command struct {
	// Run is a shell command line.
	Run string
	// Reports holds, by kind (junit, coverage, sarif), patterns for the files that it writes.
	Reports map[string]string
	// URL is the health address of a server that Run starts.
	URL string
}

// Default gives the settings of a code base that has no file.
func Default() *Config {
	return &Config{
		Mode: pb.GateMode_GATE_MODE_ECO, Timeout: 10 * time.Minute, Budget: 20 * time.Minute,
		Coverage: -1, Acceptance: 90, WarnLines: 250, MaxLines: 300,
		Projects: map[string]map[string]Command{},
	}
}

// SetMode applies a caller's choice of mode, which wins over the file's mode and threshold.
func (c *Config) SetMode(mode pb.GateMode) {
	if mode != pb.GateMode_GATE_MODE_UNSPECIFIED {
		c.Mode, c.Coverage = mode, -1
	}
}

// CoverageThreshold gives the percentage that must be covered.
func (c *Config) CoverageThreshold() float64 {
	if c.Coverage >= 0 {
		return c.Coverage
	}
	return map[pb.GateMode]float64{
		pb.GateMode_GATE_MODE_ECO: 70, pb.GateMode_GATE_MODE_PRO: 80, pb.GateMode_GATE_MODE_SPEC: 85, pb.GateMode_GATE_MODE_MAX: 90,
	}[c.Mode]
}

// Loosens reports whether the settings could let through what the defaults would stop.
func (c *Config) Loosens() bool {
	usual := Default()
	return len(c.Exclude)+len(c.Projects) > 0 || c.CoverageThreshold() < usual.CoverageThreshold() ||
		c.Acceptance < usual.Acceptance || c.MaxLines > usual.MaxLines
}

// ModeNames lists the modes as people write them.
var ModeNames = []string{"eco", "pro", "max", "spec"}

// ParseMode reads a mode's name.
func ParseMode(name string) (mode pb.GateMode, ok bool) {
	mode = pb.GateMode(pb.GateMode_value["GATE_MODE_"+strings.ToUpper(strings.TrimSpace(name))])
	return mode, mode != pb.GateMode_GATE_MODE_UNSPECIFIED
}
