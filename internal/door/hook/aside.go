package hook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/door/render"
)

// aside is where an agent can leave work that no check reads.
type aside struct {
	// Specs has a digest of each spec or list of tasks that git ignores.
	Specs map[string]string `json:"specs,omitempty"`
	// Tips holds the commits of the branches and the stash.
	Tips []string `json:"tips,omitempty"`
	// shelved has the names of those that no worktree has checked out or merged here, by their commits.
	shelved map[string]string
}

func asideOf(ctx context.Context, folder string) *aside {
	found := &aside{Specs: map[string]string{}, shelved: map[string]string{}}
	// Only the tools' own folders, since to list all ignored files would take long.
	ignored := git(ctx, folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "specs", ".kiro/specs", "openspec")
	for name := range strings.SplitSeq(ignored, "\x00") {
		if document, err := workspace.Read(filepath.Join(folder, name)); err == nil && features.IsOfFeature(name) {
			found.Specs[name] = fmt.Sprintf("%.8x", sha256.Sum256(document.GetData()))
		}
	}
	found.Tips = strings.Fields(git(ctx, folder, "for-each-ref", "--format=%(objectname)", "refs/heads", "refs/stash"))
	const format = "--format=%(objectname) %(refname:short) %(worktreepath)"
	for line := range strings.Lines(git(ctx, folder, "for-each-ref", "--no-merged=HEAD", format, "refs/heads", "refs/stash")) {
		if fields := strings.Fields(line); len(fields) == 2 {
			found.shelved[fields[0]] = fields[1]
		}
	}
	return found
}

// since tells the person what a turn has left there.
func (a *aside) since(before *aside) string {
	if before == nil {
		return ""
	}
	var places []string
	for _, name := range changedFiles(before.Specs, a.Specs) {
		places = append(places, name+", which git ignores")
	}
	for _, commit := range slices.Compact(slices.Sorted(slices.Values(a.Tips))) {
		if name := a.shelved[commit]; name != "" && !slices.Contains(before.Tips, commit) {
			places = append(places, name+", which is not checked out")
		}
	}
	if places == nil {
		return ""
	}
	return "Referee: some work is unverified, since no check reads where this turn left it: " + render.Plain(strings.Join(places, "; ")) + "."
}
