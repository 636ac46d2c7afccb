package stubs

import (
	"slices"

	"github.com/specreferee/referee/internal/code/stubs/words"
)

// promise is the kind of work that a function's name announces.
type promise int

const (
	nothing promise = iota
	// idles is for a function that logs, waits, tidies up or is a hook.
	idles
	verifies
	acts
	finds
	derives
	transforms
	makes
	// works is for a verb that interfaces often ask for where there is nothing to do.
	works
)

func promiseOf(name words.Words) promise {
	if len(name) > 1 && words.Lead.Has(name[0]) && !words.Idle.Opens(name) {
		if rest := promiseOf(name[1:]); rest != nothing || name[0] != "handle" && name[0] != "perform" {
			return rest
		}
	}
	switch {
	case words.Page.Has(name.Last()) && (name[0] == "login" || name[0] == "signin"):
		return nothing
	case words.Verifier.Opens(name), (words.Question.Opens(name) || words.Guard.Has(name.Last()) ||
		slices.Contains(name, "is") || slices.Contains(name, "has")) && words.Trust.In(name):
		return verifies
	case words.Idle.Opens(name), slices.Contains([]string{"hook", "callback", "listener"}, name.Last()):
		return idles
	}
	for i, verbs := range []words.List{words.Effect, words.Lookup, words.Derivation, words.Transform, words.Factory, words.Routine} {
		if verbs.Opens(name) {
			return acts + promise(i)
		}
	}
	return nothing
}
