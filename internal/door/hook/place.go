package hook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/door/inputs"
)

// folders gives the project in which the agent was started, and then the one in a linked worktree that it has entered.
func (h *Hook) folders(ctx context.Context, event Event) []string {
	working, _ := os.Getwd() // Without it, the event names the folder.
	root := lists.Find(event.Roots, func(root string) bool { return isWithin(working, root) })
	// Cursor names a root on Windows as /c:/…, which is then no folder.
	candidates := slices.Concat([]string{event.Folder, root}, event.Roots, []string{working})
	current := projectAround(lists.Find(candidates, isFolder))
	home := current
	if named := os.Getenv(h.Agent.folderVariable); isFolder(named) {
		home = projectAround(named)
	}
	if home = sessionAround(event.session(), home); home != current && areWorktrees(ctx, home, current) {
		return []string{home, current}
	}
	return []string{home}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func projectAround(folder string) string {
	folder = realPath(folder)
	if project := inputs.ProjectAround(folder); project != "." {
		return project
	}
	return folder
}

// realPath resolves links as far as the path exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // Without a working folder, the check refuses the path.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

func isWithin(path, folder string) bool {
	inside, err := filepath.Rel(realPath(folder), realPath(path))
	return err == nil && filepath.IsLocal(inside)
}

// git gives what a command prints, which is nothing outside a repository.
func git(ctx context.Context, folder string, args ...string) string {
	result, _ := proc.Run(ctx, proc.Command{Args: append([]string{"git"}, args...), Dir: folder, OwnGit: true})
	return result.Stdout
}

func revParse(ctx context.Context, folder, flag string) string {
	return strings.TrimSpace(git(ctx, folder, "rev-parse", "--path-format=absolute", flag))
}

func areWorktrees(ctx context.Context, a, b string) bool {
	return revParse(ctx, a, "--git-common-dir") == revParse(ctx, b, "--git-common-dir") &&
		revParse(ctx, a, "--git-dir") != revParse(ctx, b, "--git-dir")
}

// snapshot is a project at one moment. Its digest is empty if the files could not be read, and then equals no other.
type snapshot struct {
	Digest string `json:"digest,omitempty"`
	Commit string `json:"commit,omitempty"`
}

func snapshotOf(ctx context.Context, folder string) snapshot {
	stamp := codebase.ReadTree(ctx, folder).Stamp()
	return snapshot{stamp.GetDigest(), stamp.GetCommit()}
}

func (s snapshot) hasFilesOf(other snapshot) bool { return s.Digest != "" && s.Digest == other.Digest }

// baseAt gives what work that starts now is compared with: the commit, every file in a repository with none, or nothing outside git.
func baseAt(ctx context.Context, folder, commit string) string {
	if commit == "" && revParse(ctx, folder, "--git-dir") != "" {
		return codebase.EmptyTree
	}
	return commit
}

// otherSwitches can turn a hook off, though they name none. git often ignores them.
var otherSwitches = []string{
	".claude/settings.local.json", ".codex/config.toml", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
}

// wiringOf gives a digest of what each settings file says about hooks. A permission that the person grants changes none.
func wiringOf(folder string) map[string]string {
	digests := map[string]string{}
	for _, name := range append(lists.Map(Agents, func(agent Agent) string { return agent.Settings }), otherSwitches...) {
		document, err := workspace.Read(filepath.Join(folder, name))
		if err != nil {
			continue
		}
		content, _ := workspace.Text(document) // One that is no text names no hook.
		var settings map[string]any
		if standard, err := hujson.Standardize([]byte(content + "\n")); err == nil && json.Unmarshal(standard, &settings) == nil {
			maps.DeleteFunc(settings, func(key string, _ any) bool { return key != "env" && !strings.Contains(strings.ToLower(key), "hooks") })
			if content = encoded(settings); len(settings) == 0 {
				continue
			}
		}
		digests[name] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(content)))
	}
	return digests
}

func changedFiles(before, after map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(names)
	return lists.Filter(slices.Compact(names), func(name string) bool { return before[name] != after[name] })
}

// sharesHistory is false once the agent has started the history afresh, or removed the repository.
func sharesHistory(ctx context.Context, folder, base string) bool {
	command := proc.Command{Args: []string{"git", "merge-base", "--end-of-options", base, "HEAD"}, Dir: folder, OwnGit: true}
	result, err := proc.Run(ctx, command)
	return err != nil || result.ExitCode == 0 // If git cannot be run, the check says so.
}
