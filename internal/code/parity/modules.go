package parity

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// modules finds the files that an import names, without the build's own
// configuration: by the end of their paths, and the nearest first.
type modules struct {
	files map[moduleKey][]*Facts
	// endings lists the modules under every ending of their paths. Folders are among them.
	endings map[moduleKey][]string
}

type moduleKey struct {
	language syntax.Language
	path     string
}

func keyOf(file *Facts, name string) moduleKey {
	if file.isScript() {
		return moduleKey{syntax.JavaScript, name}
	}
	return moduleKey{file.language, name}
}

func moduleOf(file *Facts) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(file.path, path.Ext(file.path)), ".d")
	base := path.Base(stem)
	if file.language == syntax.Go || base == "__init__" || base == "index" && file.isScript() ||
		file.language == syntax.Rust && oneOf(base, "mod", "lib", "main") {
		return path.Dir(stem)
	}
	return stem
}

func newModules(facts []*Facts) *modules {
	m := &modules{files: map[moduleKey][]*Facts{}, endings: map[moduleKey][]string{}}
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

func (m *modules) has(from *Facts, name string) bool {
	_, found := m.files[keyOf(from, name)]
	return found
}

func (m *modules) nearest(from *Facts, ending string) (string, bool) {
	candidates := m.endings[keyOf(from, ending)]
	if len(candidates) == 0 {
		return "", false
	}
	return slices.MaxFunc(candidates, func(a, b string) int {
		if closer := sharedFolders(a, from.path) - sharedFolders(b, from.path); closer != 0 {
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
func (m *modules) find(from *Facts, name string) (string, bool) {
	switch top, _, _ := strings.Cut(strings.ReplaceAll(name, ".", "/"), "/"); {
	case from.language == syntax.Go:
		return m.findGo(from, name)
	case oneOf(top, "axios", "express", "fastify", "fastapi", "flask", "requests", "httpx", "axum", "os", "typing", "pydantic", "path", "http"):
		return "", false
	case from.isScript():
		return m.findScript(from, name)
	case from.language == syntax.Rust:
		return m.findRust(from, name)
	case strings.HasPrefix(name, "."):
		rest := strings.TrimLeft(name, ".")
		found := path.Join(from.path, strings.Repeat("../", len(name)-len(rest)), strings.ReplaceAll(rest, ".", "/"))
		return found, true
	}
	return m.nearest(from, strings.ReplaceAll(name, ".", "/"))
}

func (m *modules) findGo(from *Facts, name string) (string, bool) {
	top, rest, _ := strings.Cut(name, "/")
	if rest == "" || goFramework(name) != "" || oneOf(top, "net", "encoding", "database", "io", "os", "log", "path", "crypto", "golang.org", "google.golang.org") {
		return "", false
	}
	for ending, more := rest, true; more; _, ending, more = strings.Cut(ending, "/") {
		if found, ok := m.nearest(from, ending); ok {
			return found, true
		}
	}
	return "", false
}

func (m *modules) findScript(from *Facts, name string) (string, bool) {
	if syntax.LanguageOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(name, "/index")
	if strings.HasPrefix(name, ".") {
		return path.Join(path.Dir(from.path), name), true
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

func (m *modules) findRust(from *Facts, name string) (string, bool) {
	own := moduleOf(from)
	root := "."
	if at := strings.LastIndex("/"+from.path, "/src/"); at >= 0 {
		root = from.path[:at+len("src")]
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

// goFramework gives the short name of a router's package, or "".
func goFramework(importPath string) string {
	for _, known := range []string{"go-chi/chi", "gin-gonic/gin", "labstack/echo", "gorilla/mux"} {
		if rest, ok := strings.CutPrefix(importPath, "github.com/"+known); ok && (rest == "" || len(rest) == len("/v5")) {
			return path.Base(known)
		}
	}
	return ""
}
