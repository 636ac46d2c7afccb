package infer

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// commandFlag is a flag such as --json, and not a dash typed as two hyphens.
var commandFlag = lazy.Regexp("(?:^|[ `(])--[a-z][a-z0-9-]*(?:$|[ `=,.;)])")

// localSigns gathers what speaks for a program with no HTTP interface.
type localSigns struct {
	// isPlain says that some sign is one that only such a program gives.
	isPlain bool
	// weak holds the other words that were seen.
	weak map[string]bool
}

func (s *localSigns) note(text string, words english.Words) (found bool) {
	hasFlag := strings.Contains(text, "--") && commandFlag().MatchString(text)
	found = hasFlag || strings.Contains(text, " runs `") || english.List("sign.command-line").In(words)
	if s.isPlain = s.isPlain || found; !english.List("sign.local").In(words) {
		return found
	}
	for _, word := range words {
		if english.List("sign.local").HasNoun(word.Text) {
			s.weak[english.Singular(word.Text)] = true
		}
	}
	return true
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
