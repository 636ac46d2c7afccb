package stubs

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// supportName gives the folder or file name that says that a file serves tests, such as mocks, or nothing.
func supportName(name string) string {
	if syntax.IsServed(name) {
		return ""
	}
	folder, base := path.Split(name)
	for part := range strings.SplitSeq(folder, "/") {
		parts := words.Split(part)
		// Go names such a package as it does httptest.
		if words.TestPath.Has(parts...) || parts.Last() == "test" || part == "tests" || part == "factories" && path.Ext(base) == ".php" ||
			strings.HasSuffix(part, "test") && path.Ext(base) == ".go" {
			return part
		}
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	isWholePart := slices.ContainsFunc(strings.Split(stem, "."), func(part string) bool { return words.TestPath.Has(words.Split(part)...) })
	// As one word of several, testing or stories says nothing: ab_testing and user_stories are features.
	found := words.TestPath.Find(words.Split(stem))
	if isWholePart || found != "testing" && text.HasAnyPrefix(found, "mock", "fake", "test") || syntax.IsTestPath(name) {
		return stem
	}
	return ""
}

// mayBeImportedFromTests reports whether a file is named as a test is and declares none, in a language whose product code can import it.
func mayBeImportedFromTests(file *syntax.File) bool {
	canImport := file.Language == syntax.Python || file.Language == syntax.JavaScript || file.Language == syntax.TypeScript
	return file.IsTest && canImport && !declaresTest().MatchString(file.Text)
}

var declaresTest = lazy.Regexp(`(?m)^\s*(?:(?:async )?def test|(?:it|test|describe)[(.])`)

// IsNamedAsSupport reports whether a file's path says that it serves tests.
func IsNamedAsSupport(name string) bool { return supportName(name) != "" }

// supportImports gives the imports of a file that may be of test support.
func supportImports(file *syntax.File) (imports []string) {
	for _, written := range file.Reader.Imports(file) {
		if strings.Contains(strings.ToLower(written), "test") || words.TestPath.In(words.Split(written)) {
			imports = append(imports, strings.Clone(written))
		}
	}
	return imports
}

// isImportOf reports whether an import names a file, or for Go its package.
func isImportOf(written, name string) bool {
	if path.Ext(name) == ".go" {
		return strings.HasSuffix(written, "/"+path.Dir(name))
	}
	module := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if text.OneOf(module, "index", "__init__", "mod") {
		module = path.Base(path.Dir(name))
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune("/.:,;(){}'\"` \t\n", r) }
	segments := "/" + strings.Join(strings.FieldsFunc(written, isSeparator), "/") + "/"
	has := func(part string) bool { return strings.Contains(segments, "/"+strings.ReplaceAll(part, ".", "/")+"/") }
	return has(module) && has(supportName(name)) && !text.ContainsAny(segments, "/unittest/", "/mockito/")
}

// Support gives the files that serve tests alone. A name is not enough: what the product imports is part of it.
func Support(facts []*Facts) map[string]bool {
	imports := lists.FlatMap(facts, func(file *Facts) []string { return file.supportImports })
	imports = slices.Compact(slices.Sorted(slices.Values(imports)))
	support := map[string]bool{}
	for _, file := range facts {
		if file.isNamedAsSupport && !slices.ContainsFunc(imports, func(written string) bool { return isImportOf(written, file.path) }) {
			support[file.path] = true
		}
	}
	return support
}
