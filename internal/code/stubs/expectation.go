package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// breaksPromise reports whether a body that does no real work falls short of its name.
func (s *subject) breaksPromise() bool {
	if s.Chooses || s.Result.Shape >= body.Part {
		return !s.Chooses && s.onlyEchoes()
	}
	if s.Result.IsRandom && words.Luck.In(s.name) {
		return false
	}
	if s.Inputs == 0 && slices.Contains(s.Decorators, "property") && !s.Result.IsRandom && s.Result.Shape != body.Record {
		return false
	}
	if s.Result.IsRandom && !s.Result.HasInput && s.Result.Shape != body.Record && s.promise != acts {
		return !words.Chance.In(s.name) && (s.Inputs > 0 || s.promise == derives || s.promise == finds)
	}
	if s.Result.Shape == body.Text && !s.Result.IsRandom && s.name.Last() == "token" && (s.promise == acts || s.name[0] == "generate") {
		return true // Anyone could forge it.
	}
	if s.isHandler() {
		return s.answersByRote()
	}
	if s.isPlaceInInterface() && !s.isShowy() {
		return false
	}
	if s.promise > idles && s.promise != makes && s.Inputs > 0 && s.Result.Shape == body.Record && !s.Guards && s.IsAsync {
		return true // It has nothing to wait for.
	}
	return s.breaksVerb()
}

// onlyEchoes reports whether a result that comes from the input is a mere copy or piece of it, where more was promised.
func (s *subject) onlyEchoes() bool {
	if s.Result.IsCopy {
		return s.promise == transforms && !s.Guards && !s.mayOnlyCheck()
	}
	counts := s.promise == works && s.Result.IsSize && len(s.name) > 1 && s.name[0] != "write"
	return s.Result.Shape == body.Part && (s.promise == acts || counts) && (s.Logs || s.Sleeps)
}

func (s *subject) breaksVerb() bool {
	switch s.promise {
	case acts:
		return s.skipsEffect()
	case finds:
		return s.inventsAnswer()
	case derives:
		return !s.Guards && s.ignoresInput() && (s.Inputs > 0 || len(s.name) > 1) || s.isCanned() || s.Result.IsRandom ||
			s.Inputs > 0 && (s.Result.Shape == body.Record && s.Result.HasNumber || s.Result.IsTimed && !s.Result.HasInput && !s.Guards)
	case transforms:
		return s.Inputs > 0 && (s.Result.Shape == body.Input || s.ignoresInput()) && (!s.Guards || !s.mayOnlyCheck()) || s.isCanned() ||
			s.Result.Shape == body.Text && words.Disguise.Opens(s.name) && !words.Trait.Has(s.name.Last()) && s.name.Last() != "key"
	case makes:
		return s.makesNothing()
	case works:
		return s.skipsRoutine()
	}
	return s.breaksSignature()
}

// mayOnlyCheck reports whether a transform changes the form of a value, which may have the right one already.
func (s *subject) mayOnlyCheck() bool {
	return slices.Contains(s.name, "to") || strings.Contains(s.name[0], "serialize") ||
		slices.Contains([]string{"convert", "parse", "canonicalize"}, s.name[0])
}

// isWorker reports whether the function belongs to a type that is there to do a program's work.
func (s *subject) isWorker() bool { return words.Worker.Has(s.owner.Last()) }

func (s *subject) makesNothing() bool {
	switch {
	case s.Result.Shape == body.Null:
		return !s.Guards && (s.Inputs > 0 || len(s.name) > 1) && (s.name[0] != "render" || s.Inputs > 0) || s.Logs
	case s.isShowy() && s.Inputs > 0, s.Sleeps:
		return true
	case s.Result.HasInput: // A factory puts its input in a record, but a service that creates should keep it.
		return s.name[0] == "create" && (s.IsAsync || s.isWorker()) && (s.Result.Literals > 0 || s.Result.Shape == body.Input)
	}
	return s.Inputs > 0 && s.ignoresInput() && !s.Guards && (s.Result.Shape != body.Record || s.Result.Literals > 0)
}

// isPlaceInInterface reports whether the function looks like one that a type has
// only because an interface asks for it. Such a body may rightly be trivial.
func (s *subject) isPlaceInInterface() bool {
	isMethod := s.Owner != "" || s.Container != nil || s.IsValue && s.isGo()
	if s.isWorker() && (s.Inputs > s.Unnamed || len(s.name) > 1 && !s.isGo()) {
		return false
	}
	if s.isIdleAmongPeers() {
		return true
	}
	if s.isGo() && s.Inputs == s.Unnamed && (s.Inputs > 0 || isMethod && s.IgnoresReceiver) {
		return true
	}
	if s.Inputs == 0 && len(s.name) == 1 && (isMethod || words.Idiom.Has(s.name...) && s.isEmpty()) {
		return s.promise != acts || words.Idiom.Has(s.name...)
	}
	if s.promise == acts || s.promise == derives {
		return isMethod && words.Idiom.Has(s.name...) && s.isGo()
	}
	return isMethod && s.promise == works && (s.overrides() || len(s.name) == 1 && s.isGo())
}

// isShowy reports whether the body makes a show of working.
func (s *subject) isShowy() bool {
	return s.Sleeps && s.Result.Shape != body.Null || s.Logs && s.Inputs > 0 && s.reportsSuccess() || s.isSample()
}

func (s *subject) ignoresInput() bool {
	return !s.Result.HasInput && (!s.Result.IsTimed || s.Result.Shape == body.Record && s.Result.Literals > 0) &&
		(s.Result.Shape != body.Named || s.Inputs > 0 && strings.Contains(s.Result.Wording, "ZERO"))
}

func (s *subject) reportsSuccess() bool {
	return words.Success.In(words.Split(s.Result.Wording)) && s.Result.Shape != body.Input
}

// isSample reports whether the result holds the kind of data that people make up.
func (s *subject) isSample() bool {
	return words.Sample.In(words.Split(s.Result.Wording)) && !words.Sample.In(s.name) && !slices.Contains(s.name, "example")
}

// isCanned reports whether the result is a record of literals, with at most an echo of the input in it.
func (s *subject) isCanned() bool {
	return s.Result.Shape == body.Record && s.Inputs > 0 && (s.Result.Literals >= 2 && s.promise != transforms || s.isSample())
}

func (s *subject) skipsEffect() bool {
	if words.Trait.Has(s.name.Last()) && s.Result.Shape > body.True && !s.reportsSuccess() && len(s.name) > 1 {
		return false // A noun, such as uploadPath.
	}
	switch s.Result.Shape {
	case body.Null:
		return !s.Guards || s.Logs || s.Sleeps || len(s.name) > 1
	case body.True, body.Input:
		return s.Inputs > 0 || s.Logs || s.Sleeps || len(s.name) > 1
	case body.Named:
		return s.Inputs > 0 && s.reportsSuccess()
	}
	if s.Result.HasInput {
		return s.reportsSuccess() || s.Logs || s.Sleeps || s.Result.IsRandom ||
			s.isSample() || s.isCanned() || strings.Contains(s.Result.Wording, "://")
	}
	return s.Inputs > 0 || s.Logs || s.Sleeps || s.reportsSuccess()
}

func (s *subject) inventsAnswer() bool {
	isAccessor := s.name[0] == "get" || len(s.name) == 1 && s.Inputs == 0
	switch {
	case (s.isSample() || s.Result.IsRandom && (s.Result.Literals > 0 || !s.Result.HasInput || s.isWorker())) &&
		s.Result.Shape == body.Record, s.Sleeps:
		return true
	case words.Trait.Has(s.name.Last()) && s.name[0] == "get" && !s.isCanned(),
		slices.Contains(s.name, "default"), slices.Contains(s.name, "supported"):
		return false
	case s.Inputs == 0 && words.Changing.Has(s.name.Last()) && s.ignoresInput() && (!s.overrides() || s.isWorker()):
		return true
	case s.Inputs == 0:
		return s.ignoresInput() && !s.Logs && (!isAccessor && (s.name[0] != "list" || s.Result.Shape <= body.Blank) ||
			s.IsAsync && s.Result.Shape != body.Scalar && !s.overrides())
	case s.Result.HasInput:
		return (s.isCanned() || s.buildsWhatItShouldFind()) && !words.Trait.Has(s.name.Last())
	case s.Guards:
		return s.isCanned()
	}
	// A getter that a subclass answers the same for any input is polymorphism.
	return s.ignoresInput() && (!isAccessor || !s.overrides() || s.isWorker() || s.isCanned() || slices.Contains(s.name, "by"))
}

// buildsWhatItShouldFind leaves out JavaScript's free functions, whose record may be a request for the work.
func (s *subject) buildsWhatItShouldFind() bool {
	mayBeAction := s.isFree() && (s.file.Language == syntax.JavaScript || s.file.Language == syntax.TypeScript)
	return s.Result.Shape == body.Record && s.Result.Literals > 0 &&
		(words.Fetch.Opens(s.name) && !mayBeAction || s.isWorker() && s.Result.HasNumber)
}

func (s *subject) skipsRoutine() bool {
	switch {
	case s.name[0] == "check" && s.Guards, s.name[0] == "set" && !s.isShowy(), s.Result.Shape == body.Named && !s.reportsSuccess():
		return false
	case s.Result.Shape == body.Named && s.name[0] == "check":
		return s.Inputs > 0
	case s.Inputs == 0 && len(s.name) > 1 && (s.Last == "Ok(0)" || s.Last == "return 0, nil"): // It counts what it has not done.
		return !s.Guards
		// It gives the starting state.
	case s.Result.Shape == body.Record && (s.name[0] == "clear" || words.Lifecycle.Opens(s.name)) && !s.isShowy():
		return false
	case s.Result.Shape == body.Null && !s.Logs && words.Lifecycle.Opens(s.name): // Many things need no setting up.
		return s.Inputs > 0 && len(s.name) > 1 && !s.overrides() && !s.Guards
	case s.Guards:
		return s.isShowy() || s.Result.Shape == body.Record && s.reportsSuccess()
	case s.Result.Shape == body.Null:
		return s.skipsStep()
	case s.Result.Shape == body.Input:
		return len(s.name) > 1 && s.name[0] != "copy"
	case s.Result.HasInput:
		return s.Result.Shape == body.Record && s.reportsSuccess() && s.Result.Literals > 0 || s.isShowy()
	}
	return s.ignoresInput() && (s.Inputs > 0 || len(s.name) > 1 && s.reportsSuccess() && !s.ReturnsNothing && !words.Trait.Has(s.name.Last()))
}

// skipsStep judges a routine that gives no result.
func (s *subject) skipsStep() bool {
	if s.Logs {
		return s.name.Last() != "error" && !slices.Contains([]string{"write", "record", "track", "format"}, s.name[0]) &&
			(s.name[0] != "handle" || len(s.name) > 1 && s.Inputs > 0) && len(s.name)+s.Inputs > 1
	}
	return len(s.name) > 1 && !words.Trait.Has(s.name.Last()) || s.Inputs > 0 && len(s.name) == 1 && !s.IsValue
}
