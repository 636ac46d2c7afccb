package codebase

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
)

// gitFolders are where git keeps one work tree's data. They are found without git,
// since they decide what a contained git may read, and the repository's settings must have no say in that.
type gitFolders struct {
	// own has HEAD and the index, and common the rest. They differ in a linked work tree.
	own, common string
	// objects holds the repository's folder of objects, and then those that it borrows from.
	objects []string
}

func findGitFolders(top string) (g gitFolders, found bool) {
	g.own = filepath.Join(top, ".git")
	g.own = pathsIn(g.own, top, "gitdir: ", g.own)[0]
	g.common = pathsIn(filepath.Join(g.own, "commondir"), g.own, "", g.own)[0]
	for waiting := []string{filepath.Join(g.common, "objects")}; len(waiting) > 0; waiting = waiting[1:] {
		objects, err := filepath.EvalSymlinks(waiting[0])
		if err == nil && filepath.Base(objects) == "objects" && !slices.Contains(g.objects, objects) {
			g.objects = append(g.objects, objects)
			waiting = append(waiting, pathsIn(filepath.Join(objects, "info", "alternates"), objects, "")...)
		}
	}
	return g, len(g.objects) > 0 && exists(filepath.Join(g.own, "HEAD")) && exists(filepath.Join(g.common, "HEAD"))
}

// pathsIn reads a file with a path on each line, or else gives the defaults.
func pathsIn(file, relativeTo, prefix string, defaults ...string) (paths []string) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return defaults
	}
	content, _ := os.ReadFile(file) // If it cannot be read, it leads nowhere.
	for line := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n") {
		if line = strings.TrimPrefix(strings.TrimSpace(line), prefix); !filepath.IsAbs(line) {
			line = filepath.Join(relativeTo, line)
		}
		paths = append(paths, line)
	}
	return paths
}

func (g gitFolders) allowRead(ctx context.Context) {
	for _, folder := range append([]string{g.own, g.common}, g.objects...) {
		contain.AllowRead(ctx, folder)
	}
}

// AllowRepository lets a contained git read the repository that a folder lies in, settings included, so no judged
// command may share the context. It gives the repository's top, or else the folder. A home folder is no repository here.
func AllowRepository(ctx context.Context, folder string) (top string) {
	home, _ := os.UserHomeDir() // Without one, there is none to keep out.
	for top = folder; top != filepath.Dir(top) && (top == folder || !contain.IsWithin(top, home)); top = filepath.Dir(top) {
		if g, found := findGitFolders(top); found {
			g.allowRead(ctx)
			contain.AllowRead(ctx, top)
			return top
		}
	}
	contain.AllowRead(ctx, folder)
	return folder
}
