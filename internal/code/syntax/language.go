package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
)

// Language is a programming language that Referee can parse.
type Language string

// The languages. TypeScript includes TSX, and JavaScript JSX.
const (
	Go         Language = "Go"
	JavaScript Language = "JavaScript"
	TypeScript Language = "TypeScript"
	Python     Language = "Python"
	Rust       Language = "Rust"
	Java       Language = "Java"
)

// LanguageOf tells a file's language by its name. It is empty for any other file.
func LanguageOf(name string) Language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return Go
	case ".js", ".jsx", ".mjs", ".cjs":
		return JavaScript
	case ".ts", ".tsx", ".mts", ".cts":
		return TypeScript
	case ".py", ".pyw":
		return Python
	case ".rs":
		return Rust
	case ".java":
		return Java
	}
	return ""
}

// IsTestPath reports whether a file is test code by its language's conventions.
// Rust also keeps tests inside other files.
func IsTestPath(name string) bool {
	folder, base := path.Split(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	under := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains("/"+folder, "/"+name+"/") })
	}
	if ForeignLanguageOf(name) != "" {
		return under("test", "tests", "Tests", "spec", "__tests__") || strings.Contains(folder, ".Tests/") ||
			text.HasAnySuffix(stem, "_test", "_spec", "Test", "Tests")
	}
	switch LanguageOf(name) {
	case Go:
		return strings.HasSuffix(stem, "_test")
	case Python:
		return under("test", "tests") || strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "conftest" || stem == "tests"
	case Rust:
		return under("tests", "benches") || stem == "tests"
	case Java:
		return under("src/test", "src/it") || !under("src/main") && (strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests"))
	}
	if IsServed(name) {
		return false
	}
	return under("test", "tests", "__tests__", "__mocks__", "e2e", "cypress") || stem == "test" ||
		text.HasAnySuffix(stem, ".test", ".spec", "-test", "_test", ".e2e-spec", ".cy")
}

// IsServed reports whether Next.js serves a file for where it lies, whatever its folders are called.
func IsServed(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return strings.Contains("/"+name, "/app/") && (stem == "route" || stem == "page")
}
