// Package syntax parses a source file once, into the form that all the checks of code share.
// It knows no language: each is defined in its folder under lang.
package syntax

import (
	"fmt"
	"strings"
	"unicode"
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

	// Reader is the language's. A Grammar sets Root, and any other sets Native, which only it can read.
	// The tree is partial if ErrorLine is set, and absent if Unavailable is.
	Reader Reader
	Root   *Node
	Native any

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

// Lines is a part of a file.
type Lines struct{ First, Last int }

// IsParsed reports whether the file has a tree.
func (f *File) IsParsed() bool { return f.Root != nil || f.Native != nil }

// Parse parses a file. One in a language that LanguageOf does not know gets no tree.
func Parse(path, text string) *File {
	file := &File{Path: path, Text: text, IsTest: IsTestPath(path) || servesScenarios(path, text), IsGenerated: IsGenerated(path, text)}
	file.Language, file.Foreign = LanguageOf(path), ForeignLanguageOf(path)
	if IsFeatureFile(path) {
		file.Language = Gherkin
	} else if !IsSource(path) {
		file.Language, file.Foreign = LanguageOfScript(text)
	}
	if strings.HasSuffix(path, ".cshtml") && !strings.Contains(text, "@functions") {
		file.Foreign = "" // A view that declares no function is markup, as other templates are.
	}
	file.Reader = findDefinition(func(d Definition) bool { return d.Name == file.Language }).Reader
	switch {
	case file.Language == "":
	case isMinified(path, text):
		file.IsMinified, file.Unavailable = true, "it is minified"
	case len(text) > file.Reader.MaxBytes() && !isSparse(text):
		file.Unavailable = fmt.Sprintf("it is larger than the limit of %d MiB for %s source", file.Reader.MaxBytes()>>20, file.Language)
	default:
		file.Reader.Parse(file)
	}
	if file.ErrorLine > 0 && opensMoreThan(MaxDepth, text) {
		file.RefuseAsTooDeep()
	}
	return file
}

// isSparse reports whether a large text makes no larger a tree than a small one can, as with a long string of data.
// A tree grows with the words and marks, and not with their length.
func isSparse(text string) bool {
	const maxBytes, maxPieces = 8 << 20, 500_000
	if len(text) > maxBytes {
		return false
	}
	pieces, inWord := 0, false
	for _, r := range text {
		isWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if isWord && !inWord || !isWord && r != ' ' && r != '\t' {
			pieces++
		}
		inWord = isWord
	}
	return pieces <= maxPieces
}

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

const (
	// MaxDepth is the deepest tree that is handed on, since the checks walk it by recursion.
	MaxDepth = 2000
	// farDepth is where the parse itself starts to cost too much.
	farDepth = 10 * MaxDepth
)

// RefuseAsTooDeep drops the tree.
func (f *File) RefuseAsTooDeep() {
	f.Native, f.Root, f.Comments, f.ErrorLine = nil, nil, nil, 0
	f.Unavailable = fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)
}

// opensMoreThan tells the depth by brackets alone, for a text that has no whole tree.
func opensMoreThan(limit int, text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= limit; i++ {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > limit
}

// HasFarTooManyBrackets spares the parser a file of brackets. Those in strings count too.
func HasFarTooManyBrackets(text string) bool { return opensMoreThan(farDepth, text) }

func isTooDeepComment(c Comment) bool {
	depth := 0
	for i := 0; i+1 < len(c.Text) && depth <= MaxDepth; i++ {
		switch pair := c.Text[i : i+2]; {
		case pair == "/*":
			depth, i = depth+1, i+1
		case depth == 0:
			return false
		case pair == "*/":
			depth, i = depth-1, i+1
		}
	}
	return depth > MaxDepth
}
