// Package gherkin reads the scenarios of a feature file as tests, where the code base defines their steps.
package gherkin

import (
	"strings"

	cucumber "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Gherkin. It has no extension, since a feature file is source code only once Bound gives it.
var Language = language.Language{
	Syntax: syntax.Definition{Name: syntax.Gherkin, Reader: reader{}, IsTestPath: func(syntax.Path) bool { return true }},
	Tests:  &testcases.Dialect{Read: readScenarios, Assertions: outcomesIn, Separator: " > ", HasTitles: true},
}

// feature is a parsed file.
type feature struct {
	*messages.Feature
	// steps holds each scenario's by its id, with its background and with the values of its first example.
	steps map[string][]*messages.PickleStep
	// definitions is nil for a file that is read without its code base.
	definitions *definitions
}

type reader struct{}

func (reader) MaxBytes() int { return 1 << 20 }

func (reader) Parse(file *syntax.File) {
	newID := new(messages.Incrementing).NewId
	document, err := cucumber.ParseGherkinDocument(strings.NewReader(file.Text), newID)
	if err != nil || document.Feature == nil {
		file.Unavailable = "it is not Gherkin"
		return
	}
	parsed := &feature{Feature: document.Feature, steps: map[string][]*messages.PickleStep{}}
	for _, pickle := range cucumber.Pickles(*document, file.Path, newID) {
		if id := pickle.AstNodeIds[0]; parsed.steps[id] == nil {
			parsed.steps[id] = pickle.Steps
		}
	}
	file.Native = parsed
	starts := lineStarts(file.Text)
	for _, comment := range document.Comments {
		line, written := int(comment.Location.Line), strings.TrimSpace(comment.Text)
		start := starts[line-1] + strings.IndexByte(comment.Text, '#')
		file.Comments = append(file.Comments, syntax.Comment{Text: written, Line: line, EndLine: line, Start: start, End: start + len(written)})
	}
}

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// The rest of a Reader is about functions, and a feature file has none.

func (reader) Functions(*syntax.File) []*syntax.Function          { return nil }
func (reader) Handlers(*syntax.File) []*syntax.Function           { return nil }
func (reader) Terms(*syntax.File, *syntax.Function) term.Function { return term.Function{} }
func (reader) EachValue(*syntax.File, func(int, string, bool))    {}
func (reader) Imports(*syntax.File) []string                      { return nil }
func (reader) Unparsed(*syntax.File) []syntax.Lines               { return nil }
