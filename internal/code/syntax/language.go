package syntax

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// Language is a programming language that Referee can parse.
type Language string

// The languages that a rule for a framework or an idiom names. TypeScript includes TSX, and JavaScript JSX.
const (
	Go         Language = "Go"
	JavaScript Language = "JavaScript"
	TypeScript Language = "TypeScript"
	Python     Language = "Python"
	Rust       Language = "Rust"
	Java       Language = "Java"
	Kotlin     Language = "Kotlin"
	CSharp     Language = "C#"
	Ruby       Language = "Ruby"
	PHP        Language = "PHP"
	Gherkin    Language = "Gherkin"
)

// Definition tells the files of a language, and reads them.
type Definition struct {
	Name Language
	// Extensions start with a dot. Programs are those that a #! line names, without a version.
	Extensions, Programs []string
	IsTestPath           func(Path) bool
	Reader               Reader
}

// Reader lowers a language's syntax to the shared form. A Grammar is one, and a language with its own parser has another.
type Reader interface {
	// MaxBytes is the size of the largest file that is parsed.
	MaxBytes() int
	// Parse sets the file's tree, Comments and ErrorLine, or else Unavailable.
	Parse(*File)
	Functions(*File) []*Function
	// Handlers gives the nameless functions that may handle a request, each named by its route.
	Handlers(*File) []*Function
	Terms(*File, *Function) term.Function
	// EachValue visits the names and strings, apart from docstrings and the attributes of markup.
	EachValue(file *File, visit func(line int, written string, isString bool))
	// Imports gives each import's path, or its whole source.
	Imports(*File) []string
	// Unparsed gives the parts that the parser made nothing of, and that may hold a function.
	Unparsed(*File) []Lines
}

var definitions []Definition

// Register adds a language. Package lang calls it as the program starts.
func Register(definition Definition) { definitions = append(definitions, definition) }

// findDefinition gives the first language that matches, or one that is empty.
func findDefinition(matches func(Definition) bool) Definition {
	if len(definitions) == 0 { // With none, every file would pass as not being code.
		panic("no language is registered: import internal/code/lang")
	}
	return lists.Find(definitions, matches)
}

func definitionOf(name string) Definition {
	extension := strings.ToLower(path.Ext(name))
	return findDefinition(func(d Definition) bool { return slices.Contains(d.Extensions, extension) })
}

// LanguageOf tells a file's language by its name. It is empty for any other file.
func LanguageOf(name string) Language { return definitionOf(name).Name }

// Path is a file's folder, and its name without the extension.
type Path struct{ Folder, Stem string }

// Under reports whether one of the folders lies on the path.
func (p Path) Under(folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+p.Folder, "/"+folder+"/") })
}

// IsTestPath reports whether a file is test code by its language's conventions. Data and pages follow JavaScript's.
// Rust also keeps tests inside other files.
func IsTestPath(name string) bool {
	folder, base := path.Split(name)
	p := Path{folder, strings.TrimSuffix(base, path.Ext(base))}
	if IsFeatureFile(name) || p.Under("step_definitions", "step-definitions") {
		return true
	}
	if ForeignLanguageOf(name) != "" {
		return p.Under("test", "tests", "Tests", "spec", "__tests__") || strings.Contains(folder, ".Tests/") ||
			text.HasAnySuffix(p.Stem, "_test", "_spec", "Test", "Tests")
	}
	if LanguageOf(name) == "" {
		name = ".js"
	}
	return definitionOf(name).IsTestPath(p)
}

// IsServed reports whether Next.js serves a file for where it lies, whatever its folders are called.
func IsServed(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return strings.Contains("/"+name, "/app/") && (stem == "route" || stem == "page")
}

// foreignLanguages lists the programming languages that are not parsed, each with its extensions.
// Shell scripts, SQL, markup and build scripts are not here: no check looks for functions in them.
const foreignLanguages = `Ada adb ads|Apex trigger|Astro astro|C c h|C++ cc cpp cxx c++ hh hpp hxx cu|Clojure clj cljs cljc|` +
	`COBOL cob cbl|CoffeeScript coffee|Crystal cr|Cython pyx|Dart dart|Elixir ex exs|Elm elm|Erlang erl hrl|F# fs fsx|Fortran f90 f95 f03|` +
	`GDScript gd|Gleam gleam|Groovy groovy|Haskell hs lhs|Haxe hx|JSP jsp|Julia jl|Lisp lisp el scm rkt|Lua lua luau|Mojo mojo|` +
	`Nim nim|Objective-C m mm|OCaml ml|Odin odin|Pascal pas|Perl pl pm|PureScript purs|R r|Raku raku|Razor razor cshtml|` +
	`ReScript res|Scala scala|Solidity sol|Svelte svelte|Swift swift|Tcl tcl|Vala vala|Verilog v sv|VHDL vhd vhdl|Visual Basic vb|` +
	`Vue vue|Zig zig`

var foreignPrograms = map[string]string{"perl": "Perl", "lua": "Lua"}

var foreignByExtension = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for entry := range strings.SplitSeq(foreignLanguages, "|") {
		words := strings.Fields(entry)
		first := slices.IndexFunc(words, func(word string) bool { return word == strings.ToLower(word) })
		for _, extension := range words[first:] {
			names["."+extension] = strings.Join(words[:first], " ")
		}
	}
	return names
})

// ForeignLanguageOf names a file's programming language, if it is one that Referee does not parse.
func ForeignLanguageOf(name string) string {
	if LanguageOf(name) != "" {
		return ""
	}
	return foreignByExtension()[strings.ToLower(path.Ext(name))]
}

// IsSource reports whether a file's name makes it source code, in any programming language.
func IsSource(name string) bool { return LanguageOf(name) != "" || ForeignLanguageOf(name) != "" }

// LanguageOfScript tells the language of a file by its #! line. At most one result is set, and neither for a shell script.
func LanguageOfScript(text string) (parsed Language, foreign string) {
	line, _, _ := strings.Cut(text, "\n")
	command, isScript := strings.CutPrefix(line, "#!")
	if !isScript {
		return "", ""
	}
	for word := range strings.FieldsSeq(command) {
		program := strings.TrimRight(path.Base(word), "0123456789.")
		if parsed = findDefinition(func(d Definition) bool { return slices.Contains(d.Programs, program) }).Name; parsed != "" {
			return parsed, ""
		}
		if foreign = foreignPrograms[program]; foreign != "" {
			return "", foreign
		}
	}
	return "", ""
}
