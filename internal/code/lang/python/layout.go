package python

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

var importedTop = lazy.Regexp(`(?m)^\s*(?:from|import)\s+(\w+|\.)`)

// imports gives the first names of the modules that a file imports, and "." for a relative import.
func (p *project) imports(name string) []string {
	return lists.Map(importedTop().FindAllStringSubmatch(p.text(name), -1), func(match []string) string { return match[1] })
}

// sources gives the product code. A folder such as tools belongs to it if the rest imports it, or there is no rest.
func (p *project) sources() []string {
	imported, hasRest := map[string]bool{}, false
	for _, name := range p.files {
		if isSource(name) {
			hasRest = true
			for _, top := range p.imports(name) {
				imported[top] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.files), func(name string) bool {
		if top, inner, _ := strings.Cut(name, "/"); slices.Contains(sideFolders, top) && (imported[top] || !hasRest) {
			return !isSource(inner)
		}
		return !isSource(name)
	})
}

// scriptFolders gives the folders whose files import each other by bare names, as they can when one of them is run.
func (p *project) scriptFolders() []string {
	var folders []string
	isPackage := map[string]bool{".": true}
	for _, name := range p.sources() {
		folder := path.Dir(name)
		for _, top := range p.imports(name) {
			if top == "." || top == path.Base(folder) {
				isPackage[folder] = true
			} else if p.Code.Has(p.File(path.Join(folder, top+".py"))) || p.Code.Has(p.File(path.Join(folder, top, "__init__.py"))) {
				folders = append(folders, folder)
			}
		}
	}
	return slices.DeleteFunc(distinct(folders), func(folder string) bool {
		return isPackage[folder] || p.Code.Has(p.File(folder+"/__init__.py"))
	})
}
