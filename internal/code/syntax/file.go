// Package syntax parses a source file once, for all the checks that read code.
// Go is parsed by go/parser, and the other languages by tree-sitter.
package syntax

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// File is a parsed source file. It is large, so checks take what they need
// from it and keep no reference to it, its nodes or (uncloned) its text.
type File struct {
	// Path is relative to the code base, with forward slashes.
	Path     string
	Language Language
	Text     string
	// IsTest says that the file as a whole is test code, by its path.
	IsTest bool
	// Foreign names the file's programming language, if it is one that is not parsed.
	Foreign string
	// IsGenerated says that a tool wrote the file. Parse takes the file's word, and the code base checks it and sets Generator.
	IsGenerated bool
	Generator   string
	// IsMinified says that it is a bundle, which repeats its sources or is a library, and is not parsed.
	IsMinified bool
	Comments   []Comment

	// Go and Positions are set for Go, and Root for the other languages. Both
	// trees are partial if ErrorLine is set, and absent if Unavailable is.
	Go        *ast.File
	Positions *token.File
	Root      *Node

	// ErrorLine is the first line that could not be parsed, or 0.
	ErrorLine int
	// Unavailable says why the file was not parsed at all.
	Unavailable string

	derived map[any]any
}

// Comment is a comment with its markers. Start and End are byte offsets.
type Comment struct {
	Text          string
	Line, EndLine int
	Start, End    int
}

// Parse parses a file. One in a language that LanguageOf does not know gets no tree.
func Parse(path, text string) *File {
	file := &File{Path: path, Language: LanguageOf(path), Text: text, IsTest: IsTestPath(path), IsGenerated: IsGenerated(path, text)}
	if file.Foreign = ForeignLanguageOf(path); !IsSource(path) {
		file.Language, file.Foreign = LanguageOfScript(text)
	}
	switch {
	case file.Language == "":
	case isMinified(path, text):
		file.IsMinified, file.Unavailable = true, "it is minified"
	case len(text) > file.sizeLimit():
		file.Unavailable = fmt.Sprintf("it is larger than the limit of %d MiB for %s source", file.sizeLimit()>>20, file.Language)
	case file.isFarTooDeep():
		file.refuseAsTooDeep()
	case file.Language == Go:
		file.parseGo()
	default:
		file.parseWithGrammar()
	}
	if file.ErrorLine > 0 && opensMoreThan(maxDepth, text) || file.Go != nil && isTooDeep(file.Go) || file.hasTooDeepComment() {
		file.refuseAsTooDeep()
	}
	return file
}

func (f *File) parseGo() {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, f.Path, f.Text, parser.ParseComments|parser.SkipObjectResolution)
	f.Go, f.Positions = tree, files.File(tree.FileStart)
	if list, ok := err.(scanner.ErrorList); ok { //nolint:errorlint // The parser returns the list itself.
		if strings.Contains(list[len(list)-1].Msg, "max nesting depth") {
			f.refuseAsTooDeep()
			return
		}
		// An error at the end of the file belongs to its last line.
		f.ErrorLine = strings.Count(f.Text[:max(0, min(list[0].Pos.Offset, len(f.Text)-1))], "\n") + 1
	}
	for _, group := range tree.Comments {
		for _, c := range group.List {
			line, start := f.Line(c.Pos()), f.Positions.Offset(c.Pos())
			f.Comments = append(f.Comments, Comment{c.Text, line, line + strings.Count(c.Text, "\n"), start, start + len(c.Text)})
		}
	}
}

// Line gives the line of a position in a Go file, whatever //line directives say.
func (f *File) Line(position token.Pos) int { return f.Positions.PositionFor(position, false).Line }

// Derived computes something from a file once, for the checks that share it.
// One goroutine has a file at a time.
func Derived[T any](file *File, compute func(*File) T) T {
	key := (*T)(nil)
	if known, ok := file.derived[key].(T); ok {
		return known
	}
	value := compute(file)
	if file.derived == nil {
		file.derived = map[any]any{}
	}
	file.derived[key] = value
	return value
}
