package gherkin

import (
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// definition is the code of a step.
type definition struct {
	testcases.Step
	pattern *regexp.Regexp
	// isIdle says that it calls, assigns and asserts nothing.
	asserts, isIdle bool
}

// definitions holds those of a code base.
type definitions struct {
	all []definition
	// byStep remembers those that match each text, since scenarios share most steps.
	byStep map[string][]definition
}

// Bound parses the feature files that have a scenario whose steps the code base defines. Any other is only a document.
func Bound(code *codebase.Codebase) (bound []*syntax.File) {
	names := lists.Filter(code.Files, syntax.IsFeatureFile)
	if names == nil {
		return nil
	}
	defined := &definitions{byStep: map[string][]definition{}}
	for _, name := range code.Files {
		if syntax.LanguageOf(name) != "" && (syntax.IsTestPath(name) || strings.Contains(strings.ToLower(name), "step")) {
			defined.all = append(defined.all, definitionsIn(code.Parse(name))...)
		}
	}
	if defined.all == nil {
		return nil
	}
	isDefined := func(step *messages.PickleStep) bool { return defined.of(step) != nil }
	for _, file := range lists.Map(names, code.Parse) {
		f := featureOf(file)
		if f != nil && slices.ContainsFunc(f.scenarios(), func(s scenario) bool { return slices.ContainsFunc(f.steps[s.Id], isDefined) }) {
			f.definitions, bound = defined, append(bound, file)
		}
	}
	return bound
}

func (d *definitions) of(step *messages.PickleStep) []definition {
	matching, isKnown := d.byStep[step.Text]
	if !isKnown {
		matching = lists.Filter(d.all, func(one definition) bool { return one.pattern.MatchString(step.Text) })
		d.byStep[step.Text] = matching
	}
	return matching
}

func (d *definitions) codeOf(steps []*messages.PickleStep) []testcases.Step {
	if d == nil {
		return nil
	}
	return lists.Map(lists.FlatMap(steps, d.of), func(one definition) testcases.Step { return one.Step })
}

// assert reports whether the code of an outcome can fail the scenario, and that of no outcome is empty.
func (d *definitions) assert(steps []*messages.PickleStep) (asserts bool) {
	for _, step := range steps {
		if d == nil || step.Type == messages.PickleStepType_CONTEXT || step.Type == messages.PickleStepType_ACTION {
			continue
		}
		// Runners differ in which of several they take, so all must assert.
		matching := d.of(step)
		if step.Type == messages.PickleStepType_OUTCOME && slices.ContainsFunc(matching, func(one definition) bool { return one.isIdle }) {
			return false
		}
		asserts = asserts || matching != nil && !slices.ContainsFunc(matching, func(one definition) bool { return !one.asserts })
	}
	return asserts
}

var (
	stepWord = lazy.Regexp(`(?i)\b(?:given|when|then|step)\b`)
	// stepStart matches a decorator, an attribute or a call, up to the step's text or regular expression.
	stepStart = lazy.Regexp(`^[@#\[]*(?:\w+\.)*(?i:given|when|then|and|but|step|definestep|stepdefinition)\s*\(?\s*(?:[\w.]+\(\s*)?` +
		`([@rfuR]*)("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60[^\x60]*\x60|/(?:[^/\\]|\\.)+/)`)
)

func definitionsIn(file *syntax.File) (all []definition) {
	if !stepWord().MatchString(file.Text) {
		return nil
	}
	collector, functions := &testcases.Collector{File: file}, syntax.Functions(file)
	file.Root.Walk(func(node *syntax.Node) bool {
		if !node.IsA(syntax.Decorator, syntax.Call) {
			return true
		}
		match := stepStart().FindStringSubmatch(node.Text)
		if match == nil {
			return true
		}
		if body := bodyOf(node, functions); body != nil {
			at := testcases.Step{Path: file.Path, Line: body.Line, EndLine: body.EndLine}
			all = append(all, definition{at, patternOf(match[2], match[1] != ""), collector.Asserts(body), isIdle(body)})
		}
		return false
	})
	return all
}

// bodyOf gives that of the function under a decorator, or of the one that a call is given.
func bodyOf(start *syntax.Node, functions []*syntax.Function) (body *syntax.Node) {
	if start.IsA(syntax.Call) {
		start.Walk(func(node *syntax.Node) bool {
			if body == nil && node != start {
				body = node.Part(syntax.Body)
			}
			return body == nil
		})
	}
	given := start.Part(syntax.Arguments).Last().String()
	for _, function := range functions {
		if body == nil && (function.Name == given || start.IsA(syntax.Decorator) && function.EndLine >= start.Line) {
			body = function.Node.Part(syntax.Body)
		}
	}
	return body
}

func isIdle(body *syntax.Node) bool {
	isIdle := true
	body.Walk(func(node *syntax.Node) bool {
		isIdle = isIdle && !node.IsA(syntax.Call, syntax.Assert, syntax.Throw, syntax.Assignment, syntax.Binding, syntax.Member)
		return isIdle
	})
	return isIdle
}

var (
	// looksRegular tells a regular expression from the forms with placeholders in braces.
	looksRegular = lazy.Regexp(`^\^|\$$|\(\?|\.[*+]|\\[dwsS]|\[\^`)
	// variablePart matches a placeholder, an optional ending and a choice of words.
	variablePart = lazy.Regexp(`\{[^{}]*\}|<\w+>|\(\pL+\)|\pL+(?:/\pL+)+`)
	escaped      = lazy.Regexp(`\\([^\pL\d])`)
)

// patternOf reads a step's text as it is written in the source, with its quotes.
func patternOf(written string, isRaw bool) *regexp.Regexp {
	text := written[1 : len(written)-1]
	if !isRaw && written[0] != '/' {
		text = escaped().ReplaceAllString(text, "$1")
	}
	if written[0] == '/' || looksRegular().MatchString(text) {
		if pattern, err := regexp.Compile(text); err == nil {
			return pattern
		}
	}
	fixed := variablePart().Split(text, -1)
	for i, part := range fixed {
		fixed[i] = regexp.QuoteMeta(strings.ToValidUTF8(escaped().ReplaceAllString(part, "$1"), ""))
	}
	return regexp.MustCompile("(?i)^" + strings.Join(fixed, ".*") + "$")
}
