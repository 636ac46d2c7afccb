package contain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// plan is all that a command may reach. Its paths are absolute, with no link in them.
type plan struct {
	Read, Write []string
	// List holds the folders that are allowed entry by entry, since something in them is not.
	List []string
	// Links maps the symbolic links on the way to those paths to where they lead. They allow nothing.
	Links map[string]string
	// View is the folder that holds the run's own /tmp and the like. It is empty where commands see the machine's file tree.
	View string
	// Layer is a folder of the run that shows a folder of the operator's beneath its own files.
	Layer struct{ At, Beneath string }
}

// sharedFolders are where programs write whatever TMPDIR says.
var sharedFolders = []string{"/tmp", "/var/tmp", sharedMemory}

// sharedMemory holds semaphores, such as those of Python's multiprocessing. Without a view, runs share the machine's.
const sharedMemory = "/dev/shm"

// withheld holds real paths. A secret is never allowed, and a private path is not allowed along with a folder above it.
type withheld struct{ secrets, private []string }

func (w withheld) isSecret(path string) bool {
	return slices.ContainsFunc(w.secrets, func(secret string) bool { return IsWithin(secret, path) })
}

func (w withheld) liesBelow(folder string) bool {
	isBelow := func(path string) bool { return path != folder && IsWithin(folder, path) }
	return slices.ContainsFunc(w.secrets, isBelow) || slices.ContainsFunc(w.private, isBelow)
}

func (p *plan) allowRead(path string, w withheld) {
	if _, err := os.Stat(path); err == nil {
		p.split(p.follow(path), w)
	}
}

// split allows a folder around what is withheld, since Landlock has no rule that denies.
func (p *plan) split(path string, w withheld) {
	if w.isSecret(path) {
		return
	}
	if !w.liesBelow(path) {
		p.Read = append(p.Read, path)
		return
	}
	p.List = append(p.List, path)
	entries, _ := os.ReadDir(path) // What cannot be listed is not allowed.
	for _, entry := range entries {
		name := filepath.Join(path, entry.Name())
		if target, err := os.Readlink(name); err == nil {
			p.link(name, target)
		} else if !slices.Contains(w.private, name) && (entry.IsDir() || entry.Type().IsRegular()) {
			p.split(name, w)
		}
	}
}

// follow gives the real path, and notes the links on the way.
func (p *plan) follow(path string) string {
	path, _ = filepath.Abs(path) // It fails only without a working folder.
	for part := path; part != filepath.Dir(part); part = filepath.Dir(part) {
		if _, err := os.Readlink(part); err == nil {
			p.link(filepath.Join(realPath(filepath.Dir(part)), filepath.Base(part)), realPath(part))
		}
	}
	return realPath(path)
}

func (p *plan) link(name, target string) {
	if p.Links == nil {
		p.Links = map[string]string{}
	}
	p.Links[name] = target
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // It fails only without a working folder.
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// IsWithin reports whether a clean path is a folder or lies in it.
func IsWithin(folder, path string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == filepath.Separator || folder == string(filepath.Separator))
}
