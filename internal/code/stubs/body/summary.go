// Package body sums up what the body of a function does, in the same terms for
// every language. It follows a body only until it meets real work.
package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Summary is what a body does. Once Works is set, only Ending is complete.
type Summary struct {
	// Works says that it calls or changes something outside itself.
	Works bool
	// Glances says that it reads something outside itself, or makes a call that by its name has no effect.
	Glances bool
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

// The operators of assignments that make their names local, copy into what a name holds, and add one.
const (
	counts     = "++"
	declares   = ":="
	overwrites = "copy"
)

// Summarize follows the body of a function.
func Summarize(file *syntax.File, function *syntax.Function) Summary {
	var code source
	if function.Go != nil {
		code = readGo(file, function.Go)
	} else {
		code = readTree(file.Language, function.Node)
	}
	w := &walker{language: file.Language, locals: map[string]Value{}}
	w.Statements = code.count
	w.declare(code.parameters)
	for i := 0; i < code.count && !w.Works && !w.ended; i++ {
		w.Last = code.text(i)
		w.value(code.statement(i))
	}
	w.Chooses = w.Chooses || w.agrees && w.Result.Shape != True
	w.Works = w.Works || w.Glances && (w.Chooses || w.Passes || w.Result.Shape >= Part)
	if w.Works {
		w.Last = code.text(code.count - 1)
		w.Ending = lastWords(code)
	} else if w.Result.Shape == Failure || !w.Chooses {
		w.Ending = w.Result.Wording
	}
	return w.Summary
}

// lastWords gives the wording of the failure that ends a working body, unless a way leads past it.
func lastWords(code source) string {
	last := code.text(code.count - 1)
	if !strings.Contains(last, "mplemented") && !strings.HasPrefix(last, "todo!") {
		return ""
	}
	if code.count > 1 {
		before := code.text(code.count - 2)
		if strings.Contains(before, "return") && !strings.Contains(before, "err != nil") || slices.Contains([]kind{opaque, loop}, code.statement(code.count-2).kind) {
			return ""
		}
	}
	ending := code.statement(code.count - 1)
	for (ending.kind == block || ending.kind == give) && len(ending.parts) > 0 {
		ending = ending.parts[len(ending.parts)-1]
	}
	if ending.kind == throw && code.count > 1 && len(ending.parts) == 1 && slices.ContainsFunc(ending.parts[0].parts, func(t *term) bool { return t.kind == name }) {
		return "" // The body worked out a reason.
	}
	if ending.kind == throw || isFailureName(ending.text) || ending.kind == call && (callee(ending.path()).is(words.Abort) || callee(ending.path()).is(words.Failure)) {
		return ending.wording()
	}
	return ""
}
