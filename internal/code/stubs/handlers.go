package stubs

import (
	"slices"

	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
)

// answersByRote reports whether a handler that should act or look something up gives a fixed answer.
func (s *subject) answersByRote() bool {
	wording := words.Split(s.Result.Wording)
	if slices.ContainsFunc(wording, isRefusal) || s.Result.Shape == body.Named && !s.reportsSuccess() ||
		s.Result.Shape == body.Input && s.promise == nothing {
		return false
	}
	if s.changesByRoute() || s.isSample() {
		return !slices.Contains(s.name, "logout") && !slices.Contains(s.name, "echo")
	}
	isPage := s.Result.Shape == body.Scalar || s.Result.Shape == body.Text || s.name.First() == "index"
	if s.promise == works && s.name[0] == "handle" && promiseOf(s.name[1:]) == nothing || s.promise == nothing {
		return !isPage && (s.Result.Shape == body.Blank || s.Logs && s.Result.HasInput && s.reportsSuccess())
	}
	return !isPage && (s.promise != finds || !words.Trait.Has(s.name.Last()) && s.name.Last() != "status" || s.Result.HasInput)
}

// isRefusal knows the status of a handler whose job is to turn requests away.
func isRefusal(word string) bool {
	return slices.Contains([]string{"401", "403", "404", "405", "410", "gone", "forbidden", "unauthorized", "found", "allowed"}, word)
}
