package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// sourceFlags gives a flag for each top-level folder or file of product code, so that a runner counts the files that no test loads.
func (p *project) sourceFlags(flag string) []string {
	var flags []string
	for _, name := range p.sources() {
		pattern, _, isFolder := strings.Cut(strings.TrimPrefix(name, p.Dir+"/"), "/")
		if isFolder {
			pattern += "/**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"
		}
		flags = append(flags, flag+pattern)
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

// configures reports whether a tool's configuration file sets a key, given with the keys around it, to anything but false.
func (p *project) configures(tool string, keys ...string) bool {
	if text, err := p.Code.Read(p.File(tool + ".config.json")); err == nil {
		return isSetInJSON(text, keys[0])
	}
	found := false
	for _, name := range p.files {
		if strings.HasPrefix(name, tool) && strings.Contains(name, ".config.") {
			p.Code.Parse(p.File(name)).Root.Walk(func(node *syntax.Node) bool {
				found = found || isSetting(node, keys) && node.Get("value").String() != "false"
				return !found
			})
		}
	}
	return found
}

func isSetInJSON(text, key string) bool {
	return regexp.MustCompile(`"` + key + `"\s*:\s*[^f\s]`).MatchString(text)
}

func isSetting(node *syntax.Node, keys []string) bool {
	for _, key := range slices.Backward(keys) {
		if !node.Is("pair") || strings.Trim(node.Get("key").String(), `"'`) != key {
			return false
		}
		node = node.Parent.Parent
	}
	return true
}
