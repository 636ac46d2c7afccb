package trace

import (
	"iter"
	"path/filepath"
	"strings"
)

// endings gives a path, and then what follows each of its slashes.
func endings(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(path); {
			_, path, more = strings.Cut(path, "/")
		}
	}
}

// fileFinder finds the file that a path means, though the path may start in a folder above or below.
// A path that fits several files is of none.
func (j *job) fileFinder() func(path string) (name string, found bool) {
	byEnding := map[string][]string{}
	for _, name := range j.code.Files {
		for ending := range endings(name) {
			byEnding[ending] = append(byEnding[ending], name)
		}
	}
	return func(path string) (name string, found bool) {
		if j.code.Has(path) {
			return path, true
		}
		fitting := len(byEnding[path])
		if fitting > 0 {
			name = byEnding[path][0]
		}
		for ending := range endings(path) {
			if j.code.Has(ending) && strings.HasSuffix(filepath.ToSlash(j.code.Dir)+"/"+ending, "/"+path) {
				name, fitting = ending, fitting+1
			}
		}
		return name, fitting == 1
	}
}
