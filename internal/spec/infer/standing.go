package infer

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Standing is what came of reading a requirement.
type Standing int

// The standings. Only Endpoint has routes.
const (
	// Unread is a requirement of which it is not known whether it needs an operation.
	Unread Standing = iota
	// Endpoint asks for operations.
	Endpoint
	// Rule was read, and needs no operation.
	Rule
	// PinnedRule needs no operation because a pin says so.
	PinnedRule
	// OutOfScope stands under a heading that puts it out of scope.
	OutOfScope
)

// Standing tells a requirement that needs no operation from one that could not be read. Reason has the cause in words.
func (r Reading) Standing() Standing {
	if len(r.Routes) > 0 {
		return Endpoint
	}
	switch r.Reason {
	case reasonLanguage, reasonUnknown, reasonUnclear, reasonRepeated:
		return Unread
	case reasonPinned:
		return PinnedRule
	case reasonScope:
		return OutOfScope
	}
	return Rule
}

// Cause gives the typed reason why a requirement is Unread.
func (r Reading) Cause() pb.Reason {
	switch r.Reason {
	case reasonLanguage, reasonUnknown:
		return pb.Reason_REASON_LANGUAGE
	case reasonRepeated:
		return pb.Reason_REASON_MALFORMED
	}
	return pb.Reason_REASON_NOT_UNDERSTOOD
}

// ReadAlone reads a text that is not among a source's requirements, as if it were the only one.
func ReadAlone(text string) Reading {
	return ReadRequirements(&pb.Source{Requirements: []*pb.Requirement{{Text: text}}})[0]
}

// markUnclear finds the requirements that are rules only for want of a reading.
func markUnclear(readings []Reading) {
	for i := range readings {
		reading := &readings[i]
		switch {
		case reading.Reason == reasonForeign && !english.List("sign.calling").In(reading.Words):
			reading.Reason = reasonUnclear
		case reading.Reason != reasonRule && reading.Reason != reasonStray:
		case isAllUnknown(reading.Words):
			reading.Reason = reasonUnknown
		case slices.ContainsFunc(english.Split(reading.Requirement.GetText()).WithoutAsides().Sentences(), offersSomething):
			reading.Reason = reasonUnclear
		}
	}
}

// isAllUnknown holds for a sentence in a language that the vocabulary has no word of.
func isAllUnknown(words english.Words) bool {
	const sentence = 5
	unknown := 0
	for i, word := range words {
		isGrammar := len(word.Text) > 2 && !english.IsContent(word.Text)
		if isGrammar || words.Is(i, "is", "of") || words.VerbAt(i).Class != "" || english.Actor.HasNoun(word.Text) {
			return false
		}
		if english.IsContent(word.Text) {
			unknown++
		}
	}
	return unknown >= sentence
}

// offersSomething reports whether a sentence says outright that a caller can do a thing, or that there is an endpoint.
func offersSomething(sentence english.Words) bool {
	found, reason := clauseOf(sentence)
	if reason != "" || english.List("sign.interface").In(sentence) {
		return false
	}
	subject, rest := splitAtModal(mainClause(sentence))
	verb := rest.VerbAt(rest.SkipAdverbs(0))
	switch {
	case isActor(subject):
		return rest.Is(1, "able") || sentence.Is(len(subject), "can") && !rest.Is(0, "be", "have")
	case kindOf(verb) == allow:
		return found.offered && rest.Index(english.Actor.HasNoun) >= 0
	}
	isProvided := kindOf(verb) == offer || verb.Base == "provide"
	at := rest.Index(func(word string) bool { return word == "endpoint" || word == "endpoints" })
	return isProvided && at > 0 && rest.Is(at+1, "to", "for", "that", "which") && !slices.ContainsFunc(rest[:at], isPreposition)
}

func isPreposition(word english.Word) bool { return english.Preposition.Has(word.Text) }

// OffersOperation reports whether the requirement spells out a route or offers one to callers, in as many words.
func (r Reading) OffersOperation() bool {
	return slices.ContainsFunc(r.Routes, func(route Route) bool { return !route.Implied && !route.unasked })
}
