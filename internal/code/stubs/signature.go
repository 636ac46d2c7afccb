package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// breaksSignature judges a function whose name has no known verb. No list holds
// the verbs of every trade, but to ask for input is to promise to use it.
func (s *subject) breaksSignature() bool {
	if s.isQuestion() {
		return s.hasOneAnswer()
	}
	if s.Inputs == 0 || s.name.First() == "new" && s.Result.HasInput || words.RandomValue.In(s.name) && s.Result.IsRandom && !s.Sleeps {
		return false
	}
	isNull := s.gives(body.Null)
	if (s.Sleeps || s.Logs && len(s.name) > 1) && (s.reportsSuccess() || s.reportsNoError()) || s.Sleeps && !isNull {
		return true
	}
	if s.Inputs == s.Unnamed || s.IsValue && s.isGo() || s.isEvent() || s.namesAttribute() || s.overrides() && !s.isWorker() {
		return false
	}
	return s.wastesInput()
}

// hasOneAnswer reports whether a question about the input has one answer. Where it
// is one of policy, or an interface puts it, that is usual.
func (s *subject) hasOneAnswer() bool {
	isFixed := s.gives(body.True, body.Blank)
	isPolicy := s.name[0] == "should" || s.name.Has("handle") || s.namesAttribute()
	return isFixed && !isPolicy && !s.Guards && s.Inputs > s.Unnamed && len(s.name) > 1 &&
		(s.isWorker() && !s.overrides() && s.Inputs > s.Muted || s.IsAsync && !s.overrides() ||
			(s.isFree() || s.isIn(syntax.Java, syntax.Kotlin, syntax.CSharp, syntax.PHP) && !s.overrides()) && s.isOffered())
}

// wastesInput reports whether the result shows that the input was asked for in vain.
func (s *subject) wastesInput() bool {
	isService := s.isWorker() || s.IsAsync
	switch s.Result.Shape {
	case body.Null:
		return s.swallowsInput(isService)
	case body.Record:
		return !s.Result.HasInput && !s.Guards && (s.Result.Literals >= 2 || s.reportsSuccess()) ||
			(isService || s.Logs) && (s.reportsSuccess() || s.isSample() || s.Logs && s.Result.HasNumber) ||
			s.Result.IsRandom && (s.Result.Literals > 0 || isService && !s.Result.HasInput)
	case body.Input:
		isPlugIn := s.name.Last() == "filter" || words.Listener.Has(s.name.Last()) // Its signature is given.
		return !s.Guards && !isPlugIn && s.Inputs-s.Muted > 1 && (s.isWorker() || s.isFree() && s.isOffered())
	case body.Scalar:
		return !s.Guards && s.ignoresInput() && (isService || s.ReturnsError || s.isOffered() || s.isFree() && (len(s.name) > 1 || !s.IsValue))
	case body.True, body.Blank:
		isAnswer := text.ContainsAny(s.Last, "true", "True", "false", "False") // A constant predicate is usual.
		return !s.Guards && (s.isWorker() && (len(s.name) > 1 || s.IsAsync) || !isAnswer && (isService || s.isOffered() || s.Logs))
	}
	return false
}

// swallowsInput judges a function that gives no result.
func (s *subject) swallowsInput(isService bool) bool {
	if s.Logs && s.isWorker() && (s.Guards || s.overrides()) {
		return true
	}
	if s.Logs && len(s.name) == 1 && !s.IsAsync {
		return false
	}
	return !s.Guards && (isService && (s.isWorker() || s.reportsNoError() || !s.isGo()) || !s.Logs && s.isOffered())
}

func (s *subject) isFree() bool {
	return s.Owner == "" && s.Container == nil &&
		(s.Node == nil || !strings.Contains(s.Node.Parent.Part(syntax.Target).String(), ".prototype."))
}

// isOffered reports whether the function is there for its callers, and is no
// private default or method that an interface or a framework asks for.
func (s *subject) isOffered() bool {
	switch {
	case len(s.name) > 1 && s.isPromisedInWriting():
		return true
	case s.isGo():
		return s.isFree() && s.isCapitalized() && !s.ReturnsNothing
	case s.isIn(syntax.Rust):
		return strings.HasPrefix(s.Node.Text, "pub ") && (len(s.name) > 1 || s.Statements > 0)
	}
	if s.isFree() && s.isCapitalized() { // A constructor or a component.
		return false
	}
	isPrivate := strings.HasPrefix(s.Name, "_") || text.ContainsAny(s.Node.Child(syntax.Modifiers).String(), "private", "protected")
	return len(s.name) > 1 && !isPrivate && s.Inputs > s.Muted && (!s.IsValue || s.isFree()) && !words.Listener.Has(s.owner.Last())
}

// reportsNoError reports whether the body returns the nil or Ok(()) that stands for success.
func (s *subject) reportsNoError() bool {
	return s.gives(body.Null) && (s.Last == "Ok(())" || s.Last == "return nil" && s.ReturnsError)
}

// isEvent reports whether the name tells what has happened, as a listener's does.
func (s *subject) isEvent() bool {
	return s.gives(body.Null) && strings.HasSuffix(s.name.Last(), "ed") ||
		s.name.Has("on", "visit")
}

// isPromisedInWriting reports whether the documentation opens with the name's first word as an order or a claim.
func (s *subject) isPromisedInWriting() bool {
	text := s.above
	if len(text) > len(s.name) && slices.Equal(text[:len(s.name)], s.name) { // Go repeats the name first.
		text = text[len(s.name):]
	}
	return text.First() == s.name[0] || text.First() == s.name[0]+"s"
}
