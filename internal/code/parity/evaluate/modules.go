package evaluate

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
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

func moduleOf(file *outline.Facts) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(file.Path, path.Ext(file.Path)), ".d")
	base := path.Base(stem)
	if file.Language == syntax.Go || base == "__init__" || base == "index" && file.IsScript() ||
		file.Language == syntax.Rust && text.OneOf(base, "mod", "lib", "main") {
		return path.Dir(stem)
	}
	return stem
}

func newModules(facts []*outline.Facts) *modules {
	m := &modules{files: map[moduleKey][]*outline.Facts{}, endings: map[moduleKey][]string{}}
	for _, file := range facts {
		name := moduleOf(file)
		for folder := name; folder != "." && !m.has(file, folder); folder = path.Dir(folder) {
			m.files[keyOf(file, folder)] = nil
			for ending, more := folder, true; more; _, ending, more = strings.Cut(ending, "/") {
				m.endings[keyOf(file, ending)] = append(m.endings[keyOf(file, ending)], folder)
			}
		}
		m.files[keyOf(file, name)] = append(m.files[keyOf(file, name)], file)
	}
	return m
}

func (m *modules) has(from *outline.Facts, name string) bool {
	_, found := m.files[keyOf(from, name)]
	return found
}

func (m *modules) nearest(from *outline.Facts, ending string) (string, bool) {
	candidates := m.endings[keyOf(from, ending)]
	if len(candidates) == 0 {
		return "", false
	}
	return slices.MaxFunc(candidates, func(a, b string) int {
		if closer := sharedFolders(a, from.Path) - sharedFolders(b, from.Path); closer != 0 {
			return closer
		}
		return strings.Count(b, "/") - strings.Count(a, "/")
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

// find gives the module that a file imports under a name. A library is not found.
func (m *modules) find(from *outline.Facts, name string) (string, bool) {
	switch top, _, _ := strings.Cut(strings.ReplaceAll(name, ".", "/"), "/"); {
	case from.Language == syntax.Go:
		return m.findGo(from, name)
	case text.OneOf(top, "axios", "express", "fastify", "fastapi", "flask", "requests", "httpx", "axum", "os", "typing", "pydantic", "path", "http"):
		return "", false
	case from.IsScript():
		return m.findScript(from, name)
	case from.Language == syntax.Rust:
		return m.findRust(from, name)
	case strings.HasPrefix(name, "."):
		rest := strings.TrimLeft(name, ".")
		found := path.Join(from.Path, strings.Repeat("../", len(name)-len(rest)), strings.ReplaceAll(rest, ".", "/"))
		return found, true
	}
	return m.nearest(from, strings.ReplaceAll(name, ".", "/"))
}

func (m *modules) findGo(from *outline.Facts, name string) (string, bool) {
	top, rest, _ := strings.Cut(name, "/")
	if rest == "" || outline.GoFramework(name) != "" || text.OneOf(top, "net", "encoding", "database", "io", "os", "log", "path", "crypto", "golang.org", "google.golang.org") {
		return "", false
	}
	for ending, more := rest, true; more; _, ending, more = strings.Cut(ending, "/") {
		if found, ok := m.nearest(from, ending); ok {
			return found, true
		}
	}
	return "", false
}

func (m *modules) findScript(from *outline.Facts, name string) (string, bool) {
	if syntax.LanguageOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(name, "/index")
	if strings.HasPrefix(name, ".") {
		return path.Join(path.Dir(from.Path), name), true
	}
	alias, rest, nested := strings.Cut(name, "/")
	if !nested && !strings.HasPrefix(name, "$") {
		return "", false
	}
	candidates := []string{strings.TrimLeft(name, "@~$#/")}
	if strings.HasPrefix(alias, "@") && alias != "@" {
		candidates = append(candidates, "packages/"+rest+"/src", "packages/"+rest)
	}
	for _, candidate := range candidates {
		if found, ok := m.nearest(from, candidate); ok {
			return found, true
		}
	}
	return "", false
}

func (m *modules) findRust(from *outline.Facts, name string) (string, bool) {
	own := moduleOf(from)
	root := "."
	if at := strings.LastIndex("/"+from.Path, "/src/"); at >= 0 {
		root = from.Path[:at+len("src")]
	}
	switch {
	case name == "self":
		return own, true
	case name == "super":
		return path.Dir(own), true
	case name == "crate":
		return root, true
	case m.has(from, path.Join(own, name)):
		return path.Join(own, name), true
	}
	return m.nearest(from, strings.ReplaceAll(name, "_", "-")+"/src")
}
