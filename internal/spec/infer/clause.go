package infer

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Why a requirement has no route.
const (
	reasonRule        = "domain rule"
	reasonForbids     = "domain rule: it forbids something"
	reasonBackground  = "domain rule: background work that no caller asks for"
	reasonInterface   = "domain rule: it concerns the user interface"
	reasonForeign     = "domain rule: the route that it names is not one that this system offers"
	reasonLocal       = "domain rule: the spec describes a program with no HTTP interface"
	reasonOutbound    = "domain rule: it concerns a call to another system"
	reasonScope       = "out of scope"
	reasonLanguage    = "not in English, and no method and path is spelled out"
	reasonUnclear     = "it offers callers something, and no operation could be read from its words"
	reasonQuestion    = "it may ask for an operation, and none is likely enough for the contract"
	reasonUnknown     = "none of its words is known"
	reasonFewWords    = "its few words are not known"
	reasonMethod      = "it spells out a route whose method a contract cannot be made with"
	reasonLikelyLocal = "the spec seems to describe a program with no HTTP interface, so no operation was made"
	reasonRepeated    = "repeated id: only the first requirement with it is processed"
)

// clause is the part of a sentence that says what can be done.
type clause struct {
	// words start at the first verb.
	words english.Words
	// offered says that a caller does it, rather than the system of its own accord.
	offered bool
	// outright says that it does so in as many words: "users can", "allow users to".
	outright bool
	// bySystem says that the system is the subject of the verbs.
	bySystem bool
}

// clauseOf finds the verbs of a requirement's sentence, or says why it has none.
func clauseOf(sentence english.Words) (clause, string) {
	subject, rest := splitAtModal(mainClause(sentence))
	if english.Negation.Has(subject.At(0)) || english.Negation.Has(rest.At(0)) {
		return clause{}, reasonForbids
	}
	if english.List("sign.interface").In(subject) && !isActor(subject) {
		return clause{}, reasonInterface
	}
	if subject.Is(0, "only") || rest.Is(0, "only") {
		return clause{}, reasonRule
	}
	rest = rest.From(rest.SkipAdverbs(0))
	if rest.Is(0, "be", "is", "are") && rest.Is(1, "able", "allowed", "permitted", "possible") && rest.Is(2, "to") {
		return clause{words: rest[3:], offered: !isSystem(subject), outright: !isSystem(subject)}, ""
	}
	if verbs, ok := offering(rest); ok {
		return clause{words: verbs, offered: true, outright: kindOf(rest.VerbAt(0)) == allow}, ""
	}
	switch {
	case isActor(subject):
		return clause{words: rest, offered: true, outright: sentence.Is(len(subject), "can")}, ""
	case !isSystem(subject):
		return clause{}, reasonRule
	case english.List("sign.background").In(sentence):
		return clause{}, reasonBackground
	case rest.Has("from", "to") && rest.Has("external", "third-party", "upstream", "downstream"):
		return clause{}, reasonOutbound
	}
	// "When a customer asks for it, the system shall ..." is done on request.
	trigger := sentence.Find("when", "after", "if", "whenever")
	if trigger >= 0 && !isRequest(sentence[trigger+1:]) {
		return clause{}, reasonRule
	}
	return clause{words: rest, offered: subject.Has("api", "endpoint"), bySystem: true}, ""
}

// laterClauses gives, each with its subject, what a sentence goes on to demand: "..., and MUST be able to delete a note".
func laterClauses(sentence english.Words) (clauses []english.Words) {
	const longestSubject = 3
	subject, rest := splitAtModal(mainClause(sentence))
	for i := 1; i < len(rest) && len(clauses) < reach && !english.Subordinator.Has(rest.At(i)); i++ {
		if !rest.Is(i, "and", "but", "yet") {
			continue
		}
		later := rest[i+1:]
		switch modal := later.First(longestSubject + 1).Index(english.Modal.Has); {
		case modal == 0:
			clauses = append(clauses, slices.Concat(subject, later))
		case modal == 1 && later.Is(0, "they"):
			clauses = append(clauses, slices.Concat(subject, later[1:]))
		case modal > 0 && (isActor(later[:modal]) || isSystem(later[:modal])):
			subject = later[:modal]
			clauses = append(clauses, later)
		}
	}
	return clauses
}

func isRequest(condition english.Words) bool {
	verb := predicate(condition)
	return len(verb) > 0 && len(verb) < len(condition) && isActor(condition[:len(condition)-len(verb)]) && lightVerbs.Has(verb.VerbAt(0).Base)
}

// splitAtModal parts a sentence into its subject and what follows the modal, or the verb if it has none.
func splitAtModal(words english.Words) (subject, rest english.Words) {
	modal := words.Index(english.Modal.Has)
	switch {
	case modal >= 0 && english.Negation.Has(words.At(modal)):
		return words[:modal], words[modal:]
	case modal >= 0:
		return words[:modal], words[modal+1:]
	}
	at := words.Index(func(word string) bool { return english.Actor.HasNoun(word) || english.System.Has(word) })
	if verb := words.VerbAt(0); verb.Class != "" && !verb.Inflected && !english.EndsInS(words.At(at+1)) {
		return english.Split("system"), words // An imperative: "Allow users to ...".
	}
	if words.Is(at+1, "need", "needs") && words.Is(at+2, "to") {
		return words[:at+1], words[at+3:]
	}
	return words[:at+1], words[at+1:]
}

// subjectHead gives the last word of a subject's first noun phrase.
func subjectHead(subject english.Words) string {
	head := ""
	for _, word := range subject {
		if head != "" && (english.Preposition.Has(word.Text) || english.Subordinator.Has(word.Text)) {
			break
		}
		if english.IsContent(word.Text) {
			head = word.Text
		}
	}
	return english.Singular(head)
}

func isSystem(subject english.Words) bool { return english.System.Has(subjectHead(subject)) }

func isActor(subject english.Words) bool {
	head := subjectHead(subject)
	return english.Actor.Has(head) || strings.HasSuffix(head, "ian") ||
		strings.HasSuffix(head, "ist") && len(head) > 8 && !strings.HasSuffix(head, "list")
}

// offering reads "allow X to ...", "provide an endpoint to ..." and "support creating ...".
func offering(rest english.Words) (english.Words, bool) {
	verb := rest.VerbAt(0)
	allows := kindOf(verb) == allow || verb.Base == "enable"
	if !allows && kindOf(verb) != offer && verb.Base != "provide" && verb.Base != "accept" {
		return nil, false
	}
	means := allows
	for i := 1; i < min(len(rest), reach); i++ {
		next := rest.SkipAdverbs(i)
		inner := rest.VerbAt(next)
		gerund := strings.HasSuffix(rest.At(next), "ing")
		switch {
		case means && rest.Is(i-1, "that", "which") && (kindOf(inner) == allow || inner.Base == "enable"):
			return offering(rest[next:])
		case means && rest.Is(i-1, "to") && i > 1 && inner.Class == "":
			return rest.From(next), true
		case !kindOf(inner).isOperation():
		case means && rest.Is(i-1, "to", "that", "which"), gerund && (i == 1 || means), verb.Base == "let" && i > 1 && !inner.Inflected:
			return rest[next:], true
		}
		if verbs, ok := nominalVerbs(rest, i); ok && verb.Base != "include" && verb.Base != "have" {
			return verbs, true
		}
		means = means || english.List("means").HasNoun(rest.At(i)) || rest.Is(i, "requests")
	}
	return nil, false
}

// nominalVerbs turns "creation and removal of tags" and "tag creation" at i into verbs and their object.
func nominalVerbs(words english.Words, i int) (english.Words, bool) {
	var verbs []string
	end := i
	for ; end < len(words); end++ {
		if base := nominals.Value(words.At(end)); base != "" && (base != words.At(end) || base == "crud" || len(verbs) > 0) {
			verbs = append(verbs, base)
		} else if len(verbs) == 0 || !words.Is(end, ",", "and", "or", "operations") {
			break
		}
	}
	switch listed := english.Split(strings.Join(verbs, ", ")); {
	case len(verbs) == 0:
		return nil, false
	case words.Is(end, "of", "for", "on"):
		return append(listed, words[end+1:]...), true
	case english.NotResource.HasNoun(words.At(end)) && !english.List("means").HasNoun(words.At(end)):
		return nil, false // "a tag management screen"
	case i > 1 && english.IsContent(words.At(i-1)):
		return append(listed, words[i-1]), true
	}
	return nil, false
}
