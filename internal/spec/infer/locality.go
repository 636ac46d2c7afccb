package infer

import (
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
	found = hasFlag || strings.Contains(text, " runs `") || english.List("sign.command-line").In(withoutCallers(words))
	s.isPlain = s.isPlain || found
	if !english.List("sign.local").In(words) {
		return found
	}
	for _, word := range words {
		if english.List("sign.local").HasNoun(word.Text) {
			s.weak[english.Singular(word.Text)] = true
		}
	}
	return true
}

// withoutCallers drops the "CLI" of "CLI users", which says who calls the program and not what it is.
func withoutCallers(words english.Words) english.Words {
	if !words.Has("cli", "command-line") {
		return words
	}
	var kept english.Words
	for i, word := range words {
		if !words.Is(i, "cli", "command-line") || !english.Actor.HasNoun(words.At(i+1)) {
			kept = append(kept, word)
		}
	}
	return kept
}

// locality is how surely a spec describes a command, library or game rather than a service.
type locality int

const (
	notLocal locality = iota
	likelyLocal
	surelyLocal
)

// localityOf needs several texts, and more than one word such as "terminal", however often it is used.
// A spelled-out route, or a title that names a service, outranks them all.
func localityOf(src *pb.Source, readings []Reading, triggers []trigger) locality {
	const enough = 3
	title := english.Split(src.GetTitle())
	signs := localSigns{weak: map[string]bool{}}
	hasLocalTitle := signs.note(src.GetTitle(), title)
	if english.List("sign.service").Has(subjectHead(title.WithoutAsides())) || !hasLocalTitle && title.Has("rest", "restful", "http") {
		return notLocal
	}
	local, web := 0, 0
	weigh := func(text string, words english.Words) {
		// A server takes flags and writes to stdout too.
		subject, _ := splitAtModal(words)
		switch {
		case english.List("sign.service").Has(subjectHead(subject)):
			web++
		case signs.note(text, words):
			local++
		case english.List("sign.web").In(words):
			web++
		}
	}
	for _, reading := range readings {
		if reading.Reason == reasonMethod || reading.hasRoute(Route.isSpelled) {
			return notLocal
		}
		weigh(reading.GetText(), reading.Words)
	}
	for _, t := range triggers {
		if len(t.spelledRoutes()) > 0 {
			return notLocal
		}
		weigh(t.text, t.words)
	}
	isOverwhelming := local >= 10*web && (hasLocalTitle && local >= 2 || 3*local >= 2*len(readings))
	if hasLocalTitle && local > 0 {
		local += max(len(readings), enough)
	}
	switch {
	case local < enough || local <= 2*web || local*5 < len(readings) || !signs.isPlain && len(signs.weak) < 2:
		return notLocal
	case isOverwhelming:
		return surelyLocal
	}
	return likelyLocal
}

// dropRoutes leaves a local program no operation. Unless it surely is one, what asked for an operation is unread.
func dropRoutes(readings []Reading, how locality) {
	for i := range readings {
		switch reading := &readings[i]; {
		case len(reading.Routes) > 0 && how != surelyLocal:
			reading.Routes, reading.Reason = nil, reasonLikelyLocal
		case len(reading.Routes) > 0 || reading.Reason == reasonRule:
			reading.Routes, reading.Reason = nil, reasonLocal
		}
	}
}
