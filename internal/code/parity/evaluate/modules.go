package evaluate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// modules finds the files that an import names, without the build's own
// configuration: by the end of their paths, and the nearest first.
type modules struct {
	files map[moduleKey][]*outline.Facts
	// endings lists the modules under every ending of their paths. Folders are among them.
	endings map[moduleKey][]string
}

type moduleKey struct {
	language syntax.Language
	path     string
}

func keyOf(file *outline.Facts, name string) moduleKey { return moduleKey{file.Family(), name} }

func newModules(facts []*outline.Facts) *modules {
	m := &modules{files: map[moduleKey][]*outline.Facts{}, endings: map[moduleKey][]string{}}
	for _, file := range facts {
		name := file.Module()
		for folder := name; folder != "." && !m.Has(file, folder); folder = path.Dir(folder) {
			m.files[keyOf(file, folder)] = nil
			for ending, more := folder, true; more; _, ending, more = strings.Cut(ending, "/") {
				m.endings[keyOf(file, ending)] = append(m.endings[keyOf(file, ending)], folder)
			}
		}
		m.files[keyOf(file, name)] = append(m.files[keyOf(file, name)], file)
	}
	return m
}

func (m *modules) Has(from *outline.Facts, name string) bool {
	_, found := m.files[keyOf(from, name)]
	return found
}

func (m *modules) Nearest(from *outline.Facts, ending string) (string, bool) {
	candidates := m.endings[keyOf(from, ending)]
	if len(candidates) == 0 {
		return "", false
	}
	return slices.MaxFunc(candidates, func(a, b string) int {
		return cmp.Or(sharedFolders(a, from.Path)-sharedFolders(b, from.Path), strings.Count(b, "/")-strings.Count(a, "/"))
	}), true
}

func sharedFolders(a, b string) (count int) {
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// find gives the module that a file imports under a name. A library that the rules know is never one of the code base.
func (m *modules) find(from *outline.Facts, name string) (string, bool) {
	top, _, _ := strings.Cut(strings.ReplaceAll(name, ".", "/"), "/")
	if from.Language != syntax.Go && slices.Contains(knownLibraries, top) {
		return "", false
	}
	return from.Dialect.Resolve(m, from, name)
}

var knownLibraries = []string{
	"axios", "express", "fastify", "fastapi", "flask", "requests", "httpx", "axum", "os", "typing", "pydantic", "path", "http",
}

// shared finds a name that another file declares, or else a member of a class that the file opens.
func (p *Program) shared(from *outline.Facts, name string) *outline.Variable {
	if files := p.declaring[keyOf(from, name)]; files != nil {
		return slices.MaxFunc(files, func(a, b *outline.Facts) int { return Closeness(from, a) - Closeness(from, b) }).Globals[name]
	}
	for _, opened := range from.Wildcards {
		if c := p.Value(opened).Class; c != nil && c.Members[name] != nil {
			return c.Members[name]
		}
	}
	return nil
}

// Closeness ranks the files that declare a name: the one that uses it, those of namespaces that it sees, and then the nearest.
func Closeness(from, declaring *outline.Facts) int {
	const seen, own = 1 << 10, 1 << 11
	rank := sharedFolders(from.Path, declaring.Path)
	switch {
	case from == declaring:
		return own
	case from.Namespace == declaring.Namespace || slices.Contains(from.Opened, declaring.Namespace):
		return rank + seen
	}
	return rank
}
