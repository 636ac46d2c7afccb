// Package config reads .referee.yaml, which overrides what the gate would find out by itself.
package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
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
	App      App
}

// App is what a check may give the app that it starts.
type App struct {
	// Env names the variables with credentials that it may inherit, and EnvFiles the untracked env files that it may read.
	Env, EnvFiles []string
	// AuthEnv names the variable whose value the probes send as their credential. The app inherits it too.
	AuthEnv string
	// IsDisposable says that probes may change data that they did not make.
	IsDisposable bool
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
func (c *Config) Loosens() bool { return c.Loosenings() != nil }

// Loosenings words each setting that could.
func (c *Config) Loosenings() []string {
	usual, all := Default(), lists.Prefixed("an exclusion of ", c.Exclude)
	for _, folder := range slices.Sorted(maps.Keys(c.Projects)) {
		for _, step := range slices.Sorted(maps.Keys(c.Projects[folder])) {
			all = append(all, fmt.Sprintf("a command for %s in %s (%s)", step, folder, c.Projects[folder][step].Run))
		}
	}
	if c.CoverageThreshold() < usual.CoverageThreshold() {
		all = append(all, fmt.Sprintf("a threshold of %g%% for coverage", c.CoverageThreshold()))
	}
	if c.Acceptance < usual.Acceptance {
		all = append(all, fmt.Sprintf("a threshold of %g%% for acceptance", c.Acceptance))
	}
	if c.MaxLines > usual.MaxLines {
		all = append(all, fmt.Sprintf("a limit of %d lines for a file", c.MaxLines))
	}
	return all
}

// ModeNames lists the modes as people write them.
var ModeNames = []string{"eco", "pro", "max", "spec"}

// ParseMode reads a mode's name.
func ParseMode(name string) (mode pb.GateMode, ok bool) {
	mode = pb.GateMode(pb.GateMode_value["GATE_MODE_"+strings.ToUpper(strings.TrimSpace(name))])
	return mode, mode != pb.GateMode_GATE_MODE_UNSPECIFIED
}
