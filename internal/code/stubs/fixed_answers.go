package stubs

import (
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

func (s *subject) inventsAnswer() bool {
	isAccessor := s.name[0] == "get" || len(s.name) == 1 && s.Inputs == 0
	switch {
	case (s.isSample() || s.Result.IsRandom && (s.Result.Literals > 0 || !s.Result.HasInput || s.isWorker())) &&
		s.gives(body.Record), s.Sleeps:
		return true
	case s.namesAttribute() && s.name[0] == "get" && !s.isFixedRecord(),
		s.name.Has("default", "supported"):
		return false
	case s.Inputs == 0 && words.Changing.Has(s.name.Last()) && s.ignoresInput() && (!s.overrides() || s.isWorker()):
		return true
	case s.Inputs == 0:
		return s.ignoresInput() && !s.Logs && (!isAccessor && (s.name[0] != "list" || s.Result.Shape <= body.Blank) ||
			s.IsAsync && !s.gives(body.Scalar) && !s.overrides())
	case s.Result.HasInput:
		return (s.isFixedRecord() || s.buildsWhatItShouldFind()) && !s.namesAttribute()
	case s.Guards:
		return s.isFixedRecord()
	}
	// A getter that a subclass answers the same for any input is polymorphism.
	return s.ignoresInput() && (!isAccessor || !s.overrides() || s.isWorker() || s.isFixedRecord() || s.name.Has("by"))
}

// buildsWhatItShouldFind leaves out JavaScript's free functions, whose record may be a request for the work.
func (s *subject) buildsWhatItShouldFind() bool {
	mayBeAction := s.isFree() && s.isIn(syntax.JavaScript, syntax.TypeScript)
	return s.gives(body.Record) && s.Result.Literals > 0 &&
		(words.Fetch.Opens(s.name) && !mayBeAction || s.isWorker() && s.Result.HasNumber)
}

func (s *subject) skipsRoutine() bool {
	switch {
	case s.name[0] == "check" && s.Guards, s.name[0] == "set" && !s.feignsWork(), s.gives(body.Named) && !s.reportsSuccess():
		return false
	case s.gives(body.Named) && s.name[0] == "check":
		return s.Inputs > 0
	case s.Inputs == 0 && len(s.name) > 1 && (s.Last == "Ok(0)" || s.Last == "return 0, nil"): // It counts what it has not done.
		return !s.Guards
	case s.gives(body.Record) && (s.name[0] == "clear" || words.Lifecycle.Opens(s.name)) && !s.feignsWork():
		return false // It gives the starting state.
	case s.gives(body.Null) && !s.Logs && words.Lifecycle.Opens(s.name): // Many things need no setting up.
		return s.Inputs > 0 && len(s.name) > 1 && !s.overrides() && !s.Guards
	case s.Guards:
		return s.feignsWork() || s.gives(body.Record) && s.reportsSuccess()
	case s.gives(body.Null):
		return s.skipsStep()
	case s.gives(body.Input):
		return len(s.name) > 1 && s.name[0] != "copy"
	case s.Result.HasInput:
		return s.gives(body.Record) && s.reportsSuccess() && s.Result.Literals > 0 || s.feignsWork()
	}
	return s.ignoresInput() && (s.Inputs > 0 || len(s.name) > 1 && s.reportsSuccess() && !s.ReturnsNothing && !s.namesAttribute())
}

// skipsStep judges a routine that gives no result.
func (s *subject) skipsStep() bool {
	if s.Logs {
		return s.name.Last() != "error" && !text.OneOf(s.name[0], "write", "record", "track", "format") &&
			(s.name[0] != "handle" || len(s.name) > 1 && s.Inputs > 0) && len(s.name)+s.Inputs > 1
	}
	return len(s.name) > 1 && !s.namesAttribute() || s.Inputs > 0 && len(s.name) == 1 && !s.IsValue
}

func (s *subject) refuses() bool {
	return words.Split(s.Result.Wording).Has("401", "403", "404", "405", "410", "gone", "forbidden", "unauthorized", "found", "allowed")
}

// givesFixedAnswer reports whether a handler that should act or look something up gives a fixed answer.
func (s *subject) givesFixedAnswer() bool {
	if s.refuses() || s.gives(body.Named) && !s.reportsSuccess() || s.gives(body.Input) && s.promise == nothing {
		return false
	}
	if s.changesByRoute() || s.isSample() {
		// Where the client keeps the session, a logout has nothing to do. One that calls itself a stand-in, or asks for more, has.
		isStateless := s.name.Has("logout") && !s.says(words.Hint) && (s.Inputs == 0 || s.Responds || len(s.above)+len(s.inside) > 0)
		return !isStateless && !s.name.Has("echo")
	}
	isPage := s.gives(body.Scalar, body.Text) || s.name.First() == "index"
	if s.promise == works && s.name[0] == "handle" && promiseOf(s.name[1:]) == nothing || s.promise == nothing {
		return !isPage && (s.gives(body.Blank) || s.Logs && s.Result.HasInput && s.reportsSuccess())
	}
	return !isPage && (s.promise != finds || !s.namesAttribute() && s.name.Last() != "status" || s.Result.HasInput)
}

// isEvidentFake judges a body that reads state or checks its input, and has no effect.
// That may be all the work there is, so it takes more than the name to show otherwise.
func (s *subject) isEvidentFake() bool {
	isCheck := s.promise == verifies || s.isQuestion()
	switch {
	case s.promise == verifies && s.isGo() && !s.Guards && s.gives(body.True): // Nothing that it called can have thrown.
		return true
	case isCheck && (s.Guards || s.Result.HasInput || !s.confesses()), s.Result.IsState && s.Result.Literals == 0:
		return false
	case s.confesses(), words.Pretence.Opens(s.inside), s.isHandler() && words.Unimplemented.In(words.Split(s.Ending)):
		return true
	case s.Result.IsState:
		return s.promise == acts && s.reportsSuccess() && s.logsOrSleeps()
	case s.promise == acts:
		return s.logsOrSleeps() || s.reportsSuccess() && !s.gives(body.True) || s.Result.IsRandom && s.Result.Literals > 0
	case s.promise == finds, s.promise == derives:
		return s.feignsWork() || s.gives(body.Record) && s.Result.HasNumber && s.Inputs > 0 && (!s.Guards || s.Result.Literals > 1)
	}
	return s.Sleeps && s.reportsSuccess() || s.gives(body.Record) && s.isSample()
}
