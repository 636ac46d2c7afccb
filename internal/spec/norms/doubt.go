package norms

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lists"
)

const (
	exceptions = "unless|except|apart from|other than|excluding|save for"
	conditions = "if|when|while|where|during|provided|as long as"
	periods    = "second|minute|hour|day|week|month|year"
)

// markDoubts looks in each rule's sentence for words that narrow it, and that no rule of that sentence has used.
func (r *reader) markDoubts() {
	for _, rule := range r.rules {
		s := rule.sentence
		read := lists.Filter(r.rules, func(other *Rule) bool { return other.sentence == s })
		for at := 0; at < len(s.words) && rule.Doubt == ""; at++ {
			if s.isAt(at, "usually|normally|typically|generally|where possible|if possible|in most cases|as a rule") ||
				rule.hasExceptionAt(at) || r.isUnknownCondition(s, at) || rule.hasSortAt(at, read) || rule.hasMeasureAt(at, read) {
				rule.Doubt = unused(s.phraseAt(at))
			}
		}
		if next := s.next; rule.Doubt == "" && next != nil && !rule.isSparedBy(next.words) &&
			(next.isAt(0, "however|"+exceptions) || next.has("exempt|not apply|the exception|an exception")) {
			rule.Doubt = unused(next.words)
		}
	}
}

func unused(w words) string {
	const longest = 8
	plain := lists.Filter(w, func(one word) bool {
		return strings.ContainsFunc(one.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	})
	return `the words "` + strings.Join(lists.Map(plain[:min(len(plain), longest)], func(one word) string { return one.text }), " ") +
		`" were not understood`
}

// phraseAt gives the words from a place to the end of their clause.
func (w words) phraseAt(at int) words {
	return w.part(at, at+1+len(w.part(at+1, len(w)).before(",|)|?|then|must|shall|should|can|may")))
}

func (rule *Rule) hasExceptionAt(at int) bool {
	s := rule.sentence
	return s.isAt(at, exceptions) && !rule.isSparedBy(s.phraseAt(at))
}

// isSparedBy tells an exception that was read, or that a probe cannot meet: it acts as an ordinary user, and shares nothing.
func (rule *Rule) isSparedBy(exception words) bool {
	t := rule.Thing
	if t == nil || exception.has(privileged) {
		return true
	}
	namesState := slices.ContainsFunc(t.mentionsIn(exception), func(m mention) bool { return m.state != "" })
	if rule.Kind == Private {
		return !namesState
	}
	return namesState && slices.Contains([]Kind{Allowed, Barred, Overlap, Adjacent, Frees, Unique, Quota}, rule.Kind)
}

// isUnknownCondition tells a condition that speaks of nothing that the API has, as in "during a sale".
func (r *reader) isUnknownCondition(s *sentence, at int) bool {
	if s.then != nil || !s.isAt(at, conditions) || s.part(0, at).endsIn("as|even|happen") {
		return false
	}
	const known = "it|they|this|that|so|not|one|any|someone|anyone|request|attempt|try|sign|log|logout|authenticated|token|session|" +
		"valid|invalid|duplicate|checkout|creation|" + people + "|" + privileged + "|" + owners + "|" + stocks + "|" + makings + "|" + edits
	phrase := s.phraseAt(at)
	return !phrase.has(known) && len(r.thingsIn(phrase)) == 0 && !slices.ContainsFunc(r.Things, func(t *Thing) bool {
		return len(t.mentionsIn(phrase)) > 0 || len(t.deedsIn(phrase)) > 0 || len(t.fieldsIn(phrase, func(*Field) bool { return true })) > 0
	})
}

// hasSortAt tells a flag or a choice that picks some items out, as in "digital products". A probe would send any value for it.
func (rule *Rule) hasSortAt(at int, read []*Rule) bool {
	if rule.Thing == nil {
		return false
	}
	s := rule.sentence
	isInCondition := s.isInCondition(at, conditions+"|whose|among|that is|that are|which is|which are")
	return slices.ContainsFunc(append(rule.Thing.Holders(), rule.Thing), func(t *Thing) bool {
		return !t.IsAccount && (isInCondition || t.placeIn(s.part(at+1, at+3)) == 0) && t.Find(func(f *Field) bool {
			isUsed := slices.ContainsFunc(read, func(other *Rule) bool { return other.Field == f || other.Other == f })
			isFlag := f.Type == Flag && !f.Is("active|enabled|available|public|private") && f.startsAt(s.words, at) > 0
			isChoice := f != t.Status() && len(f.Enum) > 1 && s.isAt(at, strings.Join(f.Enum, "|")) && !s.isAt(at, "private")
			return f.IsInput && !isUsed && (isFlag || isChoice)
		}) != nil
	})
}

// isInCondition reports whether a place lies in a phrase that one of some words opens.
func (s *sentence) isInCondition(at int, openers string) bool {
	for from := range at {
		if s.isAt(from, openers) && from+len(s.phraseAt(from)) > at {
			return s.then == nil
		}
	}
	return false
}

// hasMeasureAt tells a threshold or a period that picks some items out, as in "orders over 100" and "older than 30 days".
func (rule *Rule) hasMeasureAt(at int, read []*Rule) bool {
	s := rule.sentence
	number, isNumber := s.numberAt(at)
	isUsed := slices.ContainsFunc(read, func(other *Rule) bool {
		isNear := func(limit *float64) bool { return limit != nil && math.Abs(*limit-number) <= 1 }
		return isNear(other.Least) || isNear(other.Most) || other.Longest > 0
	})
	// One more demand on a deed, as in "only within an hour", bars no less.
	isDemand := rule.Kind == Barred && s.then == nil && s.has("only") || rule.Kind == Allowed && rule.Loose
	if !isNumber || isUsed || isDemand || rule.Thing == nil || slices.Contains([]Kind{Overlap, Adjacent, Within}, rule.Kind) {
		return false
	}
	if s.isAt(at+1, periods) {
		return s.isAt(at+2, "ago|old|before|after|in advance") || s.part(at-3, at).has("older than|after|within|for more than")
	}
	b, isBound := s.boundAt(at, false)
	return isBound && number > 1 && (s.isInCondition(at, conditions+"|whose") ||
		rule.Thing.placeIn(s.part(b.from-3, b.from)) >= 0 && s.part(b.from-2, b.from).has("over|above|under|below"))
}
