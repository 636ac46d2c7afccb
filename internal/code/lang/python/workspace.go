package python

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// workspace is uv's table of that name.
type workspace struct{ Members, Exclude []string }

func (w workspace) has(dir string) bool {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern), dir) }
	return slices.ContainsFunc(w.Members, matches) && !slices.ContainsFunc(w.Exclude, matches)
}

// members gives the members of the project's workspace that have tests of their own, or those that rely on the project's.
func (p *project) members(haveTests bool) (found []*project) {
	if !haveTests && !slices.ContainsFunc(p.files, isTestModule) {
		return nil
	}
	for _, member := range p.allMembers {
		if member.hasTests() == haveTests {
			found = append(found, member)
		}
	}
	return found
}

// hasTests also counts settings of pytest, which may give tests any name.
func (p *project) hasTests() bool {
	return slices.ContainsFunc(p.files, isTestModule) ||
		slices.ContainsFunc(pytestFiles, func(name string) bool { return strings.Contains(p.text(name), "python_files") })
}

// memberFolders gives the folders from which the workspace's members are imported.
func (p *project) memberFolders() (folders []string) {
	for _, member := range p.allMembers {
		folder := strings.TrimPrefix(member.Dir, p.Dir+"/")
		if member.hasSrcLayout() {
			folder += "/src"
		}
		folders = append(folders, folder)
	}
	return folders
}
