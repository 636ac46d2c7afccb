package infer

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/infer/english"
)

// isLocalProgram reports whether a spec describes a command, library or game
// rather than a service, and whether it at least leans that way.
func isLocalProgram(src *pb.Source, readings []Reading, triggers []trigger) (is, leans bool) {
	local, web := 0, 0
	if english.List("sign.local").In(english.Split(src.GetTitle())) {
		local = len(readings)
	}
	weigh := func(text string, words english.Words) {
		switch {
		case english.List("sign.local").In(words) || strings.Contains(text, "`--") || strings.Contains(text, " --") || strings.Contains(text, "runs `"):
			local++
		case english.List("sign.web").In(words):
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
	return local > 2*web && local*5 >= len(readings), local > web && local > 2
}
