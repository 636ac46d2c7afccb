package syntax

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// foreignLanguages lists the programming languages that Referee does not parse, each with its extensions.
// Shell scripts, SQL, markup and build scripts are not here: no check looks for functions in them.
const foreignLanguages = `Ada adb ads|Apex trigger|Astro astro|C c h|C# ` +
	`cs|C++ cc cpp cxx c++ hh hpp hxx cu|Clojure clj cljs cljc|COBOL cob cbl|` +
	`CoffeeScript coffee|Crystal cr|Cython pyx|Dart dart|Elixir ex exs|Elm elm|Erlang erl hrl|F# fs fsx|Fortran f90 f95 f03|GDScript gd|` +
	`Gleam gleam|Groovy groovy|Haskell hs lhs|Haxe hx|JSP jsp|Julia jl|Kotlin kt|Lisp lisp el scm rkt|Lua lua luau|Mojo mojo|Nim nim|` +
	`Objective-C m mm|OCaml ml|Odin odin|Pascal pas|Perl pl pm|PHP ` +
	`php|PureScript purs|R r|Raku raku|Razor razor cshtml|ReScript res|Ruby rb|` +
	`Scala scala|Solidity sol|Svelte svelte|Swift swift|Tcl tcl|Vala vala|Verilog v sv|VHDL vhd vhdl|Visual Basic vb|Vue vue|Zig zig`

var foreignPrograms = map[string]string{"ruby": "Ruby", "perl": "Perl", "php": "PHP", "lua": "Lua"}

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
		if parsed = findDefinition(func(d *Definition) bool { return slices.Contains(d.Programs, program) }).Name; parsed != "" {
			return parsed, ""
		}
		if foreign = foreignPrograms[program]; foreign != "" {
			return "", foreign
		}
	}
	return "", ""
}
