// Package rust builds, tests, lints and starts Cargo projects.
package rust

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Toolchain is Cargo with rustc, clippy and LLVM's coverage tools.
type Toolchain struct{}

// Name is the toolchain's name for people.
func (Toolchain) Name() string { return "Rust" }

type manifest struct {
	Workspace *struct{ Members, Exclude []string }
}

// Detect gives each workspace, and each package that no workspace covers.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	var folders []string
	manifests := map[string]manifest{}
	for _, name := range code.Files {
		if path.Base(name) != "Cargo.toml" {
			continue
		}
		var read manifest
		if text, err := code.Read(name); err == nil {
			_ = toml.Unmarshal([]byte(text), &read) // The build reports a broken manifest, with its line.
		}
		folders, manifests[path.Dir(name)] = append(folders, path.Dir(name)), read
	}
	slices.Sort(folders)
	return slices.DeleteFunc(folders, func(folder string) bool { return isMember(folder, manifests) })
}

// isMember reports whether a package lies in a workspace that does not exclude
// it. Cargo builds such a package only as a part of that workspace.
func isMember(folder string, manifests map[string]manifest) bool {
	for outer := folder; outer != "." && manifests[folder].Workspace == nil; {
		outer = path.Dir(outer)
		workspace := manifests[outer].Workspace
		if workspace == nil {
			continue
		}
		inner := strings.TrimPrefix(folder, outer+"/")
		excludes := func(pattern string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern)+"/**", inner) }
		if !slices.ContainsFunc(workspace.Exclude, excludes) || slices.Contains(workspace.Members, inner) {
			return true
		}
	}
	return false
}

// Build runs cargo build. Its warnings are left to Lint, which gives them too.
func (Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return inWorkspace(ctx, project, "cargo build", func(w *workspace) toolchain.Outcome { return w.cargo(ctx, nil, "build").errorsOnly() })
}

// Lint runs clippy on all targets, at the levels that the project sets.
func (Toolchain) Lint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return inWorkspace(ctx, project, "cargo clippy", func(w *workspace) toolchain.Outcome {
		if result, blocked := w.run(ctx, nil, "cargo", "clippy", "--version"); blocked != "" || result.ExitCode != 0 {
			return toolchain.Outcome{Blocked: "clippy is not installed; run rustup component add clippy", Output: result.Output()}
		}
		return w.cargo(ctx, nil, "clippy", "--all-targets", "--keep-going").Outcome
	})
}
