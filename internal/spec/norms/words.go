package norms

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Phrases that several readers look for. A phrase matches in any inflection.
const (
	negations = "not|never|no|nobody|neither|nor|none"
	refusals  = "reject|refuse|deny|prevent|forbid|forbidden|prohibit|disallow|" +
		"block|decline|fail|error|invalid|illegal|impossible|conflict|turn away|turn down"
	successes = "succeed|success|successful|successfully|accept|allow|create|place|200|201|204"
	lasting   = "stay|remain|still|unchanged|keep"
	prices    = "price|rate|cost|fee|fare"
	makings   = "create|add|make|submit|record|post|new|write|leave"
	deletions = "delete|remove|erase|destroy"
	edits     = "edit|update|modify|modifiable|change|alter|amend|rename|reschedule|patch"
)

type word struct{ text, stem string }

type words []word

var (
	camel    = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	token    = lazy.Regexp(`\d+(?:,\d{3})*(?:\.\d+)?|\pL+|[.,;:?()→≥≤<>×%/]`)
	spelling = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("cannot", "can not", "can't", "can not", "won't", "will not", "n't", " not", "'s", " s", "->", "→", "=>", "→",
			"⇒", "→", ">=", "≥", "<=", "≤", "e.g.", "such as", "i.e.", "that is", " * ", " × ")
	})
	dash = lazy.Regexp(`(\d) ?(?:-|–|\.\.) ?(\d)`)
)

func wordsOf(text string) words {
	text = spelling().Replace(strings.ToLower(camel().ReplaceAllString(strings.ReplaceAll(text, "’", "'"), "$1 $2")))
	return lists.Map(token().FindAllString(dash().ReplaceAllString(text, "$1 to $2"), -1),
		func(one string) word { return word{one, stem(one)} })
}

// stem gives what a word's forms have in common: cancel, cancelled and cancellation. It need not be a word.
func stem(text string) string {
	switch text {
	case "paid":
		return "pay"
	case "sent":
		return "send"
	case "available", "availability":
		return "available"
	case "management":
		return "manag"
	case "delivery", "deliveries":
		return "deliver"
	case "rating", "ratings":
		return "rating"
	case "approval", "removal", "renewal":
		return text[:len(text)-2]
	case "none", "note", "notes", "noted", "status", "its", "has", "does", "being", "nothing", "as", "is":
		return strings.TrimSuffix(text, "s") + "."
	}
	if len(text) > 3 && english.EndsInS(text) {
		text = english.Singular(text)
	}
	if len(text) == len("skus") && strings.HasSuffix(text, "us") && text != "plus" {
		text = text[:3]
	}
	if start, found := strings.CutSuffix(text, "ied"); found {
		return start + "y"
	}
	if start, found := strings.CutSuffix(text, "mented"); found {
		text = start + "ment"
	}
	for _, ending := range []string{"able", "ible", "ment", "ing", "ion", "ed", "e"} {
		if start, found := strings.CutSuffix(text, ending); found && len(start) >= 3 {
			text = start
			break
		}
	}
	if start, found := strings.CutSuffix(text, "at"); found && len(start) >= 5 {
		text = start
	}
	if last := len(text) - 1; last > 2 && text[last] == text[last-1] && text[last] >= 'a' {
		text = text[:last]
	}
	return text
}

// parsed holds phrases and names, split. It is emptied now and then, since a server meets many APIs.
var (
	parsed      sync.Map
	parsedCount atomic.Int64
)

func phrasesOf(phrases string) []words {
	const mostKept = 20_000
	if known, isKnown := parsed.Load(phrases); isKnown {
		return known.([]words) //nolint:forcetypeassert // Nothing else is stored.
	}
	if parsedCount.Add(1)%mostKept == 0 {
		parsed.Clear()
	}
	split := lists.Map(strings.Split(phrases, "|"), wordsOf)
	parsed.Store(phrases, split)
	return split
}

// nameOf gives the words of one of the API's names. They must not be changed.
func nameOf(name string) words { return phrasesOf(name)[0] }

func (one word) is(phrases string) bool { return words{one}.has(phrases) }

func (w words) startsWith(at int, phrase words) bool {
	return at >= 0 && len(phrase) > 0 && at+len(phrase) <= len(w) &&
		slices.EqualFunc(w[at:at+len(phrase)], phrase, func(a, b word) bool { return a.stem == b.stem })
}

// isAt reports whether one of some phrases starts at a place, which may be past either end.
func (w words) isAt(at int, phrases string) bool {
	return slices.ContainsFunc(phrasesOf(phrases), func(phrase words) bool { return w.startsWith(at, phrase) })
}

// endsIn reports whether the last words are one of some phrases.
func (w words) endsIn(phrases string) bool {
	return slices.ContainsFunc(phrasesOf(phrases), func(phrase words) bool { return w.startsWith(len(w)-len(phrase), phrase) })
}

func (w words) index(phrases string) int {
	split := phrasesOf(phrases)
	for at := range w {
		if slices.ContainsFunc(split, func(phrase words) bool { return w.startsWith(at, phrase) }) {
			return at
		}
	}
	return -1
}

func (w words) has(phrases string) bool { return w.index(phrases) >= 0 }

// part gives the words between two places, which may be past either end.
func (w words) part(from, to int) words {
	from = min(max(from, 0), len(w))
	return w[from:min(max(to, from), len(w))]
}

// before gives the words up to the first of some phrases.
func (w words) before(phrases string) words {
	if at := w.index(phrases); at >= 0 {
		return w[:at]
	}
	return w
}

// without drops the last words for as long as they are among some.
func (w words) without(fillers string) words {
	for w.endsIn(fillers) {
		w = w[:len(w)-1]
	}
	return w
}

// split parts the words at single words or marks, and gives no empty part.
func (w words) split(joints string) (parts []words) {
	for len(w) > 0 {
		part := w.before(joints)
		if w = w.part(len(part)+1, len(w)); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

func (w words) numberAt(at int) (float64, bool) {
	if at < 0 || at >= len(w) {
		return 0, false
	}
	if small := slices.Index(strings.Fields("zero one two three four five six seven eight nine ten eleven twelve"), w[at].text); small >= 0 {
		return float64(small), true
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(w[at].text, ",", ""), 64)
	return number, err == nil && w[at].text[0] <= '9'
}
