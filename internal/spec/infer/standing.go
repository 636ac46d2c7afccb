package infer

import (
	"slices"
	"strings"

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
	case reasonLanguage, reasonUnknown, reasonFewWords, reasonUnclear, reasonQuestion, reasonMethod, reasonLikelyLocal, reasonRepeated:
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
	const phrase, sentence = 2, 5
	for i := range readings {
		reading := &readings[i]
		switch {
		case reading.Reason == reasonForeign && !english.List("sign.calling").In(reading.Words):
			reading.Reason = reasonUnclear
		case !slices.Contains([]string{reasonRule, reasonForbids, reasonBackground, reasonOutbound}, reading.Reason):
		case unknownWords(reading.Words) >= sentence:
			reading.Reason = reasonUnknown
		case unknownWords(reading.Words) >= phrase:
			reading.Reason = reasonFewWords
		case slices.ContainsFunc(english.Split(reading.GetText()).WithoutAsides().Sentences(), offersInSomeClause):
			reading.Reason = reasonUnclear
		}
	}
}

// unknownWords counts the words of a text in a language that the vocabulary has no word of. It is 0 for any other.
func unknownWords(words english.Words) int {
	unknown := 0
	for i, word := range words {
		isGrammar := len(word.Text) > 2 && !english.IsContent(word.Text)
		if isGrammar || words.Is(i, "is", "of") || words.VerbAt(i).Class != "" || english.Actor.HasNoun(word.Text) {
			return 0
		}
		if english.IsContent(word.Text) {
			unknown++
		}
	}
	return unknown
}

func offersInSomeClause(sentence english.Words) bool {
	return slices.ContainsFunc(append(laterClauses(sentence), sentence), func(words english.Words) bool {
		return offersSomething(words) || offersWithoutCaller(words)
	})
}

// offersWithoutCaller reads "a note must be deletable", "a note can be deleted" and "deleting a note must be possible".
func offersWithoutCaller(sentence english.Words) bool {
	main := mainClause(sentence)
	subject, rest := splitAtModal(main)
	if !rest.Is(0, "be") || subject.Is(0, "only") || english.Negation.Has(subject.At(0)) || english.List("sign.interface").In(sentence) {
		return false
	}
	state := rest.SkipAdverbs(1)
	if rest.Is(state, "able") && rest.Is(state+1, "to") && rest.Is(state+2, "be") {
		return settlesMethod(rest.VerbAt(state + 3))
	}
	if rest.Is(state, "possible", "supported", "allowed", "permitted", "offered") {
		for i := range subject {
			if _, isAction := verbOrNoun(subject, i); isAction {
				return true
			}
		}
	}
	if root, found := strings.CutSuffix(rest.At(state), "able"); found && root != "" {
		// The root of "cancellable" has a letter too many, and that of "deletable" one too few.
		return slices.ContainsFunc([]string{root, root + "e", root[:len(root)-1], strings.TrimSuffix(root, "i") + "y"}, func(verb string) bool {
			return settlesMethod(english.VerbOf(verb))
		})
	}
	return main.Is(len(subject), "can") && settlesMethod(rest.VerbAt(state))
}

func settlesMethod(verb english.Verb) bool { return kindOf(verb).expected() != "" }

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
	at := rest.Find("endpoint", "endpoints")
	return isProvided && at > 0 && rest.Is(at+1, "to", "for", "that", "which") && rest[:at].Index(english.Preposition.Has) < 0
}

// OffersOperation reports whether the requirement spells out a route or offers one to callers, in as many words.
func (r Reading) OffersOperation() bool {
	return r.hasRoute(func(route Route) bool { return !route.Implied && !route.unasked })
}
