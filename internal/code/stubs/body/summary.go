// Package body sums up what the body of a function does, in the same terms for
// every language. It follows a body only until it meets real work.
package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// Summary is what a body does. Once Works is set, only Ending is complete.
type Summary struct {
	term.Signature
	// Works says that it calls or changes something outside itself.
	Works bool
	// OnlyReads says that it reads something outside itself, or makes a call that by its name has no effect.
	OnlyReads bool
	// Inputs counts the parameters that carry input, and Unnamed those of them that have no name.
	Inputs, Unnamed int
	// Muted counts those whose name starts with an underscore, to say that they are unused.
	Muted        int
	Statements   int
	Logs, Sleeps bool
	// Guards says that it refuses some input, and Chooses that input selects among its other results.
	Guards, Chooses bool
	// Responds says that it answers a request.
	Responds bool
	// Passes says that it hands a request on to the next handler.
	Passes bool
	// Result is what it returns, answers or throws in the end.
	Result Value
	// Ending is the wording of the failure or the constant with which it always ends.
	Ending string
	// Last is the source of its last statement.
	Last string
}

// Summarize follows the body of a function.
func Summarize(file *syntax.File, function *syntax.Function) Summary {
	code := file.Reader.Terms(file, function)
	w := &walker{language: file.Language, locals: map[string]Value{}}
	w.Signature, w.Statements = code.Signature, code.Count
	w.declare(code.Parameters)
	for i := 0; i < code.Count && !w.Works && !w.ended; i++ {
		w.Last = code.Text(i)
		w.value(code.Statement(i))
	}
	w.Chooses = w.Chooses || w.agrees && w.Result.Shape != True
	w.Works = w.Works || w.OnlyReads && (w.Chooses || w.Passes || w.Result.Shape >= Part)
	if w.Works {
		w.Last = code.Text(code.Count - 1)
		w.Ending = finalFailure(code)
	} else if w.Result.Shape == Failure || !w.Chooses {
		w.Ending = w.Result.Wording
	}
	return w.Summary
}

// finalFailure gives the wording of the failure that ends a working body, unless a way leads past it.
func finalFailure(code term.Function) string {
	last := code.Text(code.Count - 1)
	if !strings.Contains(last, "mplemented") && !strings.HasPrefix(last, "todo!") && !strings.HasPrefix(last, "TODO(") {
		return ""
	}
	if code.Count > 1 {
		before := code.Text(code.Count - 2)
		if strings.Contains(before, "return") && !strings.Contains(before, "err != nil") ||
			slices.Contains([]term.Kind{term.Opaque, term.Loop}, code.Statement(code.Count-2).Kind) {
			return ""
		}
	}
	ending := code.Statement(code.Count - 1)
	for (ending.Kind == term.Block || ending.Kind == term.Return) && len(ending.Parts) > 0 {
		ending = ending.Parts[len(ending.Parts)-1]
	}
	if ending.Kind == term.Throw && code.Count > 1 && len(ending.Parts) == 1 &&
		slices.ContainsFunc(ending.Parts[0].Parts, func(t *term.Term) bool { return t.Kind == term.Name }) {
		return "" // The body worked out a reason.
	}
	if ending.Kind == term.Throw || isFailureName(ending.Text) ||
		ending.Kind == term.Call && (callee(ending.Path()).is(words.Abort) || callee(ending.Path()).is(words.Failure)) {
		return ending.Wording()
	}
	return ""
}
