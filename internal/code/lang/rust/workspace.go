package rust

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const install = "install Rust with rustup (https://rustup.rs)"

// workspace is a project as cargo metadata describes it.
type workspace struct {
	project *toolchain.Project
	texts   map[string]string

	Root      string `json:"workspace_root"`
	TargetDir string `json:"target_directory"`
	Packages  []struct {
		Manifest string `json:"manifest_path"`
	}
}

// turns holds a channel for each workspace in use. Its steps take turns, as
// they share Cargo.lock and the programs in the target folder.
var turns sync.Map

// inWorkspace runs a step, and afterwards puts Cargo.lock back as it was.
func inWorkspace(ctx context.Context, project *toolchain.Project, tool string, step func(*workspace) toolchain.Outcome) toolchain.Outcome {
	w := &workspace{project: project, texts: map[string]string{}, Root: project.Abs(".")}
	result, blocked := w.run(ctx, nil, "cargo", "metadata", "--no-deps", "--format-version=1")
	if blocked != "" || result.ExitCode != 0 || json.Unmarshal([]byte(result.Stdout), w) != nil {
		outcome := toolchain.Outcome{Tool: tool, Blocked: blocked, Output: result.Stderr}
		if blocked == "" {
			w.explain(&outcome, result)
		}
		return outcome
	}
	stored, _ := turns.LoadOrStore(w.Root, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return toolchain.Outcome{Tool: tool, Blocked: ctx.Err().Error()}
	}
	defer keepFile(filepath.Join(w.Root, "Cargo.lock"))()
	outcome := step(w)
	if outcome.Tool == "" {
		outcome.Tool = tool
	}
	return outcome
}

// keepFile gives a function that undoes whatever has happened to a file since.
func keepFile(name string) (restore func()) {
	before, err := os.ReadFile(name)
	return func() {
		if os.IsNotExist(err) {
			_ = os.Remove(name) // Cargo may not have made it.
		} else if after, _ := os.ReadFile(name); err == nil && !bytes.Equal(before, after) {
			_ = os.WriteFile(name, before, 0o600) // Cargo has just written to it.
		}
	}
}

// Settings of the user's that would change the output which is read here.
var plainOutput = []string{
	"CARGO_TERM_COLOR=never", "CARGO_TERM_QUIET=false", "CARGO_TERM_VERBOSE=false", "RUST_BACKTRACE=0", "RUST_TEST_NOCAPTURE=0",
}

func (w *workspace) run(ctx context.Context, env []string, args ...string) (result proc.Result, blocked string) {
	return w.project.Run(ctx, install, proc.Command{Args: args, Env: append(env, plainOutput...)})
}

// path turns a path that rustc printed, which starts at the workspace's root, into one of the code base.
func (w *workspace) path(printed string) string {
	if !filepath.IsAbs(printed) {
		printed = filepath.Join(w.Root, printed)
	}
	if name := w.project.Path(printed); w.project.Code.Has(name) {
		return name
	}
	return ""
}

// text gives a file of the code base, reading it once. It is empty for one that cannot be read.
func (w *workspace) text(name string) string {
	if _, known := w.texts[name]; !known {
		w.texts[name], _ = w.project.Code.Read(name)
	}
	return w.texts[name]
}
