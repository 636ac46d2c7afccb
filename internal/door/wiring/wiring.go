// Package wiring sets Referee up in a repository: it says what a check would find, and adds hooks and a workflow.
package wiring

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/door/hook"
)

// Wish says what to wire.
type Wish struct {
	Agents []hook.Agent
	GitHub bool
}

// plan is the files to write, by their paths in the repository, and what to say of them.
type plan struct {
	// top is the repository, and prefix the project's folder in it.
	top, prefix  string
	files        []*pb.Document
	lines, notes []string
}

// Init gives the lines of its account. If it refuses one file, it writes none.
func Init(ctx context.Context, folder string, wish Wish) ([]string, error) {
	code, err := codebase.Open(ctx, folder, codebase.Options{All: true})
	if err != nil {
		return nil, err
	}
	defer code.Close()
	p := &plan{prefix: strings.TrimSuffix(code.Prefix(ctx), "/")}
	p.top = filepath.Clean(strings.TrimSuffix(code.Dir, filepath.FromSlash(p.prefix)))
	found, err := survey(ctx, code)
	if err != nil {
		return nil, err
	}
	for _, agent := range wish.Agents {
		if err := p.addAgent(agent); err != nil {
			return nil, err
		}
	}
	if wish.GitHub {
		if err := p.addWorkflow(ctx, code); err != nil {
			return nil, err
		}
	}
	if err := workspace.WriteAll(p.top, p.files); err != nil {
		return nil, err
	}
	if wish.Agents != nil && !proc.Installed("referee") {
		p.notes = append(p.notes, "The hooks run `referee`, which is not on PATH. Put it there.")
	}
	if p.lines == nil {
		p.lines = []string{"Nothing was written. Add --agent " + strings.Join(hook.Names(), "|") + " or --ci github."}
	}
	return slices.Concat(found, section("Wiring", p.lines), section("To do", p.notes)), nil
}

func section(heading string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return slices.Concat([]string{"", heading}, lists.Prefixed("  ", lines))
}

// edit plans a change to a file, which gets the empty text if there is none yet.
func (p *plan) edit(name string, change func(text string) (string, error)) error {
	target, err := p.resolve(name)
	if err != nil {
		return err
	}
	planned := lists.Find(p.files, func(file *pb.Document) bool { return file.GetPath() == target }) // Two settings may be one file.
	before := planned.GetText()
	if planned == nil {
		saved, err := workspace.ReadOptional(filepath.Join(p.top, target))
		if err != nil {
			return err
		}
		before = string(saved.GetData())
	}
	after, err := change(before)
	switch {
	case err != nil:
		return refusal.In(refusal.DocumentMalformed, name, "%v; nothing was written", err)
	case after == before:
		p.lines = append(p.lines, name+" is wired already")
		return nil
	case before == "":
		p.lines = append(p.lines, "wrote "+name)
	default:
		p.lines = append(p.lines, "added to "+name)
	}
	p.files = append(slices.DeleteFunc(p.files, func(file *pb.Document) bool { return file == planned }),
		workspace.TextDocument(target, after))
	return nil
}

// resolve follows the links on the way to a file, so that they stay links. None may lead out of the repository's own files.
func (p *plan) resolve(name string) (string, error) {
	existing, rest := filepath.Join(p.top, name), ""
	for _, err := os.Lstat(existing); err != nil && existing != p.top; _, err = os.Lstat(existing) {
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	resolved, err := filepath.EvalSymlinks(existing)
	inside, _ := filepath.Rel(p.top, filepath.Join(resolved, rest)) // It is then empty, and so not local.
	if inside = filepath.ToSlash(inside); err != nil || !filepath.IsLocal(inside) || slices.Contains(strings.Split(inside, "/"), ".git") {
		return "", refusal.In(refusal.RequestInvalid, name, "is behind a link that leads nowhere, or out of the project; nothing was written")
	}
	return inside, nil
}
