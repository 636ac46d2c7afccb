package wiring

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
)

const action = "specreferee/referee/.github/actions/check"

const workflow = `name: %[1]s
on:
  pull_request:
    # A maintainer's label starts a new run.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [%[2]s]
permissions:
  contents: read
  # These two show which commit a label was given to.
  pull-requests: read
  actions: read
  security-events: write
jobs:
  %[3]s:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Install the project's tools and dependencies here. Referee runs its build and its tests.
      - uses: ` + action + `@v%[4]s
`

// addWorkflow writes a file of its own, unless some workflow has the action for this folder.
func (p *plan) addWorkflow(ctx context.Context, code *codebase.Codebase) error {
	if name := p.wiredWorkflow(); name != "" {
		p.lines = append(p.lines, name+" is wired already")
		return nil
	}
	if strings.Contains(p.prefix, "${{") {
		return refusal.Invalid("GitHub would read the folder's name as an expression; rename it")
	}
	id := strings.Trim(noName().ReplaceAllString("referee-"+p.prefix, "-"), "-")
	text := fmt.Sprintf(workflow, quoted(strings.TrimSpace("Referee "+p.prefix)), quoted(defaultBranch(ctx, code)), id, version.Number)
	if p.prefix != "" {
		text += "        with:\n          directory: " + quoted(p.prefix) + "\n"
	}
	name := ".github/workflows/" + id + ".yml"
	p.notes = append(p.notes, "In "+name+", install the project's dependencies. Then make its job a required check, "+
		"and create the label referee-accept.")
	return p.edit(name, func(before string) (string, error) {
		if strings.TrimSpace(before) != "" {
			return "", errors.New("is another workflow; add a step that uses " + action + "@v" + version.Number + " to it, or rename it")
		}
		return text, nil
	})
}

var noName = lazy.Regexp(`[^A-Za-z0-9_]+`)

// quoted gives a JSON string, which YAML reads as the same text.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // A string always can be.
	return string(encoded)
}

func (p *plan) wiredWorkflow() string {
	names, _ := fs.Glob(os.DirFS(p.top), ".github/workflows/*.y*ml") // The pattern is well formed.
	return lists.Find(names, func(name string) bool {
		var file struct {
			Jobs map[string]struct {
				Steps []struct {
					Uses string
					With struct{ Directory string }
				}
			}
		}
		document, _ := workspace.ReadWithin(p.top, filepath.Join(p.top, name)) // One that cannot be read runs nothing.
		_ = yaml.Unmarshal(document.GetData(), &file)
		for _, job := range file.Jobs {
			for _, step := range job.Steps {
				if strings.HasPrefix(step.Uses, action+"@") && path.Clean(step.With.Directory) == path.Clean(p.prefix) {
					return true
				}
			}
		}
		return false
	})
}

// defaultBranch takes the remote's word, else the first of the usual names that exists.
func defaultBranch(ctx context.Context, code *codebase.Codebase) string {
	git := func(args ...string) string {
		result, _ := proc.Run(ctx, proc.Command{Args: append([]string{"git"}, args...), Dir: code.Dir, OwnGit: true}) // Empty without git.
		first, _, _ := strings.Cut(result.Stdout, "\n")
		return first
	}
	return cmp.Or(strings.TrimPrefix(git("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"), "origin/"),
		git("for-each-ref", "--format=%(refname:short)", "refs/heads/main", "refs/heads/master", "refs/heads/trunk"), code.Branch(ctx), "main")
}
