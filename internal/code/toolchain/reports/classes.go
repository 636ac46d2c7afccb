package reports

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
)

type declaringFile struct{ path, text string }

var (
	classDeclaration = lazy.Regexp(`(?m)^[^/*"\n]*?\b(?:class|object|record) +(\w+)`)
	packageName      = lazy.Regexp(`(?m)^\W*(?:package|namespace) +([\w.]+)`)
)

// indexClasses lists each file under the names of its classes, with and without its package.
func indexClasses(project *toolchain.Project) map[string][]declaringFile {
	index := map[string][]declaringFile{}
	for _, name := range project.Files() {
		if path.Ext(name) != ".kt" && path.Ext(name) != ".cs" {
			continue
		}
		text, _ := project.Code.Read(name) // The static checks name a file that cannot be read.
		prefixes := lists.Map(packageName().FindAllStringSubmatch(text, -1), func(match []string) string { return match[1] + "." })
		if len(prefixes) != 1 { // With several, they may be nested.
			prefixes = append(prefixes, "", strings.Join(prefixes, ""))
		}
		for _, class := range classDeclaration().FindAllStringSubmatch(text, -1) {
			for _, key := range lists.Map(prefixes, func(prefix string) string { return prefix + class[1] }) {
				index[key] = append(index[key], declaringFile{name, text})
			}
		}
	}
	return index
}

// Declaring gives the Kotlin or C# file that declares a top-level class. Of the parts of a class, it prefers one with the method.
func (l *Locator) Declaring(class, method string) string {
	files := l.byClass()[class]
	if files == nil {
		return ""
	}
	hasMethod := func(file declaringFile) bool { return strings.Contains(file.text, " "+method+"(") }
	return files[max(0, slices.IndexFunc(files, hasMethod))].path
}
