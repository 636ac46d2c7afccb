package edits

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// Work is the sort of thing that a function does.
type Work int

// The sorts of work.
const (
	Logic Work = iota
	// Access only hands over or stores values that it is given or holds.
	Access
	// Logging only writes to a log.
	Logging
	// Wiring only calls other code, and stops if that fails.
	Wiring
)

func workOf(file *syntax.File, function *syntax.Function) Work {
	code := file.Reader.Terms(file, function)
	body := term.Group(term.Block)
	for i := range code.Count {
		body.Parts = append(body.Parts, code.Statement(i))
	}
	switch {
	case onlyAccesses(body):
		return Access
	case onlyLogs(body) && hasLogCall(body):
		return Logging
	case onlyWires(body):
		return Wiring
	}
	return Logic
}

func all(terms []*term.Term, holds func(*term.Term) bool) bool {
	return !slices.ContainsFunc(terms, func(t *term.Term) bool { return t != nil && !holds(t) })
}

func onlyAccesses(t *term.Term) bool {
	switch t.Kind {
	case term.Call:
		// A copy, a count, and a constructor's call to that of its parent.
		path := t.Path()
		return (path[0] == "super" ||
			text.OneOf(path[len(path)-1], "len", "clone", "as_str", "as_ref", "into", "to_string", "Some", "Ok", "dup", "toList") &&
				(t.Target.Kind == term.Name || onlyAccesses(t.Target))) && all(t.Parts, onlyAccesses)
	case term.Operation:
		return text.OneOf(t.Text, "&", "*") && len(t.Parts) == 1 && onlyAccesses(t.Parts[0])
	case term.Assign:
		return text.OneOf(t.Text, "=", term.Declares, "") && all(append(t.Parts, t.Target), onlyAccesses)
	case term.Block, term.Return, term.Name, term.Member, term.Literal, term.Record, term.Construct:
		return all(append(t.Parts, t.Target), onlyAccesses)
	}
	return false
}

// WritesLog reports whether a line starts with a call to a logger.
func WritesLog(line []syntax.Token) bool {
	var path []string
	for _, token := range line {
		if token.Text == "(" {
			return path != nil && namesLog(path)
		} else if token.Sort == syntax.Word {
			path = append(path, token.Text)
		}
	}
	return false
}

func isLogCall(t *term.Term) bool { return t.Kind == term.Call && namesLog(t.Path()) }

// namesLog leaves out print and console.log, which are a command line program's output.
func namesLog(path []string) bool {
	name := strings.ToLower(path[len(path)-1])
	if len(path) == 1 || path[0] == "console" {
		return text.OneOf(name, "debug", "trace", "info", "warn")
	}
	isLogger := func(name string) bool { return words.Logger.Has(words.Split(name).Last()) }
	return slices.ContainsFunc(path[:len(path)-1], isLogger) && !text.HasAnyPrefix(name, "fatal", "panic")
}

func hasLogCall(t *term.Term) bool { return isLogCall(t) || slices.ContainsFunc(t.Parts, hasLogCall) }

// onlyLogs allows for the conditions, loops and local variables that make up a log's lines.
func onlyLogs(t *term.Term) bool {
	switch t.Kind {
	case term.Block, term.Branch:
		return all(t.Parts, onlyLogs)
	case term.Loop:
		return all(t.Parts[min(1, len(t.Parts)):], onlyLogs)
	case term.Return:
		return all(t.Parts, func(part *term.Term) bool { return isLogCall(part) || part.Kind == term.Block && onlyLogs(part) })
	case term.Assign:
		return t.Text == term.Declares && (t.Target.Kind == term.Name || t.Target.Kind == term.Record)
	}
	return isLogCall(t)
}

func onlyWires(t *term.Term) bool {
	switch t.Kind {
	case term.Loop, term.Mapping, term.Slice:
		return false
	case term.Operation:
		if !text.OneOf(t.Text, "&", "!", "==", "!=", "===", "!==", "", "||", "??", "or", "[]") {
			return false
		}
	}
	return all(append(t.Parts, t.Target), onlyWires)
}

func isConditional(file *syntax.File, function *syntax.Function) bool {
	isConfigured := func(decorator string) bool { return strings.HasPrefix(decorator, "cfg(") }
	return stubs.ConstraintOf(file) != "" || slices.ContainsFunc(function.Decorators, isConfigured) || file.IsConditional(function)
}
