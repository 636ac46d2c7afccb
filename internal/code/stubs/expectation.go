package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
)

// breaksPromise reports whether a body that does no real work falls short of its name.
func (s *subject) breaksPromise() bool {
	if s.Chooses || s.Result.Shape >= body.Part {
		return !s.Chooses && s.onlyEchoes()
	}
	if s.Result.IsRandom && words.Randomness.In(s.name) || text.OneOf(s.name.First(), "render", "respond") && s.refuses() {
		return false
	}
	if s.Inputs == 0 && slices.Contains(s.Decorators, "property") && !s.Result.IsRandom && !s.gives(body.Record) {
		return false
	}
	if s.Result.IsRandom && !s.Result.HasInput && !s.gives(body.Record) && s.promise != acts {
		return !words.RandomValue.In(s.name) && (s.Inputs > 0 || s.promise == derives || s.promise == finds)
	}
	if s.gives(body.Text) && !s.Result.IsRandom && s.name.Last() == "token" && (s.promise == acts || s.name[0] == "generate") {
		return true // Anyone could forge it.
	}
	if s.isHandler() {
		return s.givesFixedAnswer()
	}
	if s.isPlaceInInterface() && !s.feignsWork() {
		return false
	}
	if s.promise > idles && s.promise != makes && s.Inputs > 0 && s.gives(body.Record) && !s.Guards && s.IsAsync {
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
	return s.gives(body.Part) && (s.promise == acts || counts) && s.logsOrSleeps()
}

func (s *subject) breaksVerb() bool {
	switch s.promise {
	case acts:
		return s.skipsEffect()
	case finds:
		return s.inventsAnswer()
	case derives:
		return !s.Guards && s.ignoresInput() && (s.Inputs > 0 || len(s.name) > 1) || s.isFixedRecord() || s.Result.IsRandom ||
			s.Inputs > 0 && (s.gives(body.Record) && s.Result.HasNumber || s.Result.IsTimed && !s.Result.HasInput && !s.Guards)
	case transforms:
		return s.Inputs > 0 && (s.gives(body.Input) || s.ignoresInput()) && (!s.Guards || !s.mayOnlyCheck()) || s.isFixedRecord() ||
			s.gives(body.Text) && words.OneWay.Opens(s.name) && !s.namesAttribute() && s.name.Last() != "key"
	case makes:
		return s.makesNothing()
	case works:
		return s.skipsRoutine()
	}
	return s.breaksSignature()
}

// mayOnlyCheck reports whether a transform changes the form of a value, which may have the right one already.
func (s *subject) mayOnlyCheck() bool {
	return s.name.Has("to") || strings.Contains(s.name[0], "serialize") ||
		text.OneOf(s.name[0], "convert", "parse", "canonicalize")
}

// isWorker reports whether the function belongs to a type that is there to do a program's work.
func (s *subject) isWorker() bool { return words.Worker.Has(s.owner.Last()) }

func (s *subject) makesNothing() bool {
	switch {
	case s.gives(body.Null):
		return !s.Guards && (s.Inputs > 0 || len(s.name) > 1) && (s.name[0] != "render" || s.Inputs > 0) || s.Logs
	case s.feignsWork() && s.Inputs > 0, s.Sleeps:
		return true
	case s.Result.HasInput: // A factory puts its input in a record, but a service that creates should keep it.
		return s.name[0] == "create" && (s.IsAsync || s.isWorker() && !s.Node.HasModifier("private")) &&
			(s.Result.Literals > 0 || s.gives(body.Input))
	}
	return s.Inputs > 0 && s.ignoresInput() && !s.Guards && (!s.gives(body.Record) || s.Result.Literals > 0)
}

// isPlaceInInterface reports whether the function looks like one that a type has
// only because an interface asks for it. Such a body may rightly be trivial.
func (s *subject) isPlaceInInterface() bool {
	isMethod := s.Owner != "" || s.Container != nil || s.IsValue && s.isGo()
	if s.isWorker() && (s.Inputs > s.Unnamed || len(s.name) > 1 && !s.isGo()) {
		return false
	}
	if s.isIdleAmongPeers() || s.isIdleVariant() {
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

// feignsWork reports whether the body makes a show of working.
func (s *subject) feignsWork() bool {
	return s.Sleeps && !s.gives(body.Null) || s.Logs && s.Inputs > 0 && s.reportsSuccess() || s.isSample()
}

func (s *subject) ignoresInput() bool {
	return !s.Result.HasInput && (!s.Result.IsTimed || s.gives(body.Record) && s.Result.Literals > 0) &&
		(!s.gives(body.Named) || s.Inputs > 0 && strings.Contains(s.Result.Wording, "ZERO"))
}

func (s *subject) reportsSuccess() bool {
	return words.Success.In(words.Split(s.Result.Wording)) && !s.gives(body.Input)
}

// isSample reports whether the result holds the kind of data that people make up.
func (s *subject) isSample() bool {
	return words.Sample.In(words.Split(s.Result.Wording)) && !words.Sample.In(s.name) && !s.name.Has("example")
}

// isFixedRecord reports whether the result is a record of literals, with at most an echo of the input in it.
func (s *subject) isFixedRecord() bool {
	return s.gives(body.Record) && s.Inputs > 0 && (s.Result.Literals >= 2 && s.promise != transforms || s.isSample())
}

func (s *subject) skipsEffect() bool {
	if s.namesAttribute() && s.Result.Shape > body.True && !s.reportsSuccess() && len(s.name) > 1 {
		return false // A noun, such as uploadPath.
	}
	switch s.Result.Shape {
	case body.Null:
		return !s.Guards || s.logsOrSleeps() || len(s.name) > 1
	case body.True, body.Input:
		return s.Inputs > 0 || s.logsOrSleeps() || len(s.name) > 1
	case body.Named:
		return s.Inputs > 0 && s.reportsSuccess()
	}
	if s.Result.HasInput {
		return s.reportsSuccess() || s.logsOrSleeps() || s.Result.IsRandom ||
			s.isSample() || s.isFixedRecord() || strings.Contains(s.Result.Wording, "://")
	}
	return s.Inputs > 0 || s.logsOrSleeps() || s.reportsSuccess()
}
