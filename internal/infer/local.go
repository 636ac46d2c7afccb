package infer

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/infer/english"
	"github.com/specreferee/referee/internal/lazy"
)

// commandSyntax is a flag such as --json, or a command that someone runs. A dash typed as two hyphens is neither.
var commandSyntax = lazy.Regexp("(?:^|[ `(])--[a-z][a-z0-9-]*(?:$|[ `=,.;)])|\\bruns `")

// localSigns gathers what speaks for a program with no HTTP interface.
type localSigns struct {
	// isPlain says that some sign is one that only such a program gives.
	isPlain bool
	// weak holds the other words that were seen.
	weak map[string]bool
}

func (s *localSigns) note(text string, words english.Words) (found bool) {
	found = english.List("sign.command-line").In(words) || commandSyntax().MatchString(text)
	s.isPlain = s.isPlain || found
	for _, word := range words {
		if english.List("sign.local").HasNoun(word.Text) {
			found, s.weak[english.Singular(word.Text)] = true, true
		}
	}
	return found
}

// isLocalProgram reports whether a spec describes a command, library or game rather than a service, and whether it
// at least leans that way. That takes several texts, and more than one word such as "terminal", however often it is used.
func isLocalProgram(src *pb.Source, readings []Reading, triggers []trigger) (is, leans bool) {
	const enough = 3
	signs := localSigns{weak: map[string]bool{}}
	local, web := 0, 0
	weigh := func(text string, words english.Words) {
		if signs.note(text, words) {
			local++
		} else if english.List("sign.web").In(words) {
			web++
		}
	}
	for _, reading := range readings {
		if slices.ContainsFunc(reading.Routes, func(route Route) bool { return route.Spelled }) {
			return false, false
		}
		weigh(reading.Requirement.GetText(), reading.Words)
	}
	for _, t := range triggers {
		if len(t.spelledRoutes()) > 0 {
			return false, false
		}
		weigh(t.text, t.words)
	}
	if signs.note(src.GetTitle(), english.Split(src.GetTitle())) && local > 0 {
		local += max(len(readings), enough)
	}
	if local < enough || !signs.isPlain && len(signs.weak) < 2 {
		return false, false
	}
	return local > 2*web && local*5 >= len(readings), local > web
}
