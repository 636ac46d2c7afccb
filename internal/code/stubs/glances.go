package stubs

import (
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
)

// isEvidentFake judges a body that reads state or checks its input, and has no effect.
// That may be all the work there is, so it takes more than the name to show otherwise.
func (s *subject) isEvidentFake() bool {
	isCheck := s.promise == verifies || words.Question.Opens(s.name)
	switch {
	case s.promise == verifies && s.isGo() && !s.Guards && s.Result.Shape == body.True: // Nothing that it called can have thrown.
		return true
	case isCheck && (s.Guards || s.Result.HasInput || !s.says(words.Confession)), s.Result.IsState && s.Result.Literals == 0:
		return false
	case s.says(words.Confession), words.Pretence.Opens(s.inside), s.isHandler() && words.Unimplemented.In(words.Split(s.Ending)):
		return true
	case s.Result.IsState:
		return s.promise == acts && s.reportsSuccess() && (s.Sleeps || s.Logs)
	case s.promise == acts:
		return s.Logs || s.Sleeps || s.reportsSuccess() && s.Result.Shape != body.True || s.Result.IsRandom && s.Result.Literals > 0
	case s.promise == finds, s.promise == derives:
		return s.isShowy() || s.Result.Shape == body.Record && s.Result.HasNumber && s.Inputs > 0 && (!s.Guards || s.Result.Literals > 1)
	}
	return s.Sleeps && s.reportsSuccess() || s.Result.Shape == body.Record && s.isSample()
}
