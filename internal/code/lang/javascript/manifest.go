package javascript

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// manifest is what the gate uses of a package.json.
type manifest struct {
	Name, Main, PackageManager    string
	Bin, Exports, Workspaces      any
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string
	ESLintConfig                  json.RawMessage
	Jest                          json.RawMessage

	members []string
	// broken is set if the file is no JSON.
	broken *toolchain.Problem
}

func readManifest(code *codebase.Codebase, dir string) manifest {
	var m manifest
	name := path.Join(dir, "package.json")
	text, err := code.Read(name)
	if err == nil {
		err = json.Unmarshal([]byte(text), &m)
	}
	// Like npm, go on without a field that has an unusual type.
	if _, isOdd := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !isOdd {
		m.broken = &toolchain.Problem{Path: name, Code: "package.json", Message: err.Error()}
		if invalid, ok := errors.AsType[*json.SyntaxError](err); ok {
			m.broken.Line = 1 + strings.Count(text[:invalid.Offset], "\n")
		}
	}
	m.members = leaves(m.Workspaces)
	var pnpm struct{ Packages []string }
	if text, err := code.Read(path.Join(dir, "pnpm-workspace.yaml")); err == nil && yaml.Unmarshal([]byte(text), &pnpm) == nil {
		m.members = append(m.members, pnpm.Packages...)
	}
	return m
}

// leaves gives the strings in a JSON value, an object's in the order of their keys.
func leaves(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		return lists.FlatMap(value, leaves)
	case map[string]any:
		return lists.FlatMap(slices.Sorted(maps.Keys(value)), func(key string) []string { return leaves(value[key]) })
	}
	return nil
}

// isMarker reports whether the file only sets the module type of its folder.
func (m *manifest) isMarker() bool {
	return m.broken == nil && m.Name == "" && len(m.Scripts)+len(m.declared())+len(m.members) == 0
}

func (m *manifest) hasMember(dir string) bool {
	isMember := false
	for _, pattern := range m.members {
		pattern, isExclusion := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(path.Clean(pattern), dir) {
			isMember = !isExclusion
		}
	}
	return isMember
}

// declared gives the names of the dependencies of both kinds.
func (m *manifest) declared() []string {
	return append(slices.Sorted(maps.Keys(m.Dependencies)), slices.Sorted(maps.Keys(m.DevDependencies))...)
}

func (m *manifest) dependsOn(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return m.Dependencies[name] != "" || m.DevDependencies[name] != "" })
}

var onlyPrints = lazy.Regexp(`^\s*(?:echo\b[^&|;]*|true|exit 0)(?:(?:&&|;)\s*exit 0)?\s*$`)

// testScript is empty for the script that npm init writes, and for one that only prints a remark.
func (m *manifest) testScript() string {
	isIdle := onlyPrints().MatchString(m.Scripts["test"]) && m.Scripts["pretest"]+m.Scripts["posttest"] == ""
	if isIdle || strings.Contains(m.Scripts["test"], "no test specified") {
		return ""
	}
	return strings.TrimSpace(m.Scripts["test"])
}

// entry gives the file that importing the package loads, if the manifest names one.
func (m *manifest) entry() string {
	target := m.Exports
	for {
		conditions, isObject := target.(map[string]any)
		if !isObject {
			break
		}
		target = nil
		for _, key := range []string{"require", "default", "import", "node", "."} {
			if conditions[key] != nil {
				target = conditions[key]
			}
		}
	}
	if file, isFile := target.(string); isFile {
		return file
	}
	return m.Main
}

// words gives the words of a script, of its pre and post scripts, and of the scripts that those name.
// They tell what kind of script it is, and never what is run.
func (m *manifest) words(script string) (words []string) {
	names := []string{script}
	for i := 0; i < len(names); i++ {
		text := m.Scripts["pre"+names[i]] + " " + m.Scripts[names[i]] + " " + m.Scripts["post"+names[i]]
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()\"'", r) }) {
			if words = append(words, word); m.Scripts[word] != "" && !slices.Contains(names, word) {
				names = append(names, word)
			}
		}
	}
	return words
}

// names reports whether a script names one of the programs or flags, with or without a path.
func (m *manifest) names(script string, wanted ...string) bool {
	return slices.ContainsFunc(m.words(script), func(word string) bool {
		return slices.Contains(wanted, strings.TrimSuffix(path.Base(word), path.Ext(word)))
	})
}
