package norms

import (
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

// sentence is the unit that a rule is read from. A whole scenario is one.
type sentence struct {
	words
	statement *Statement
	// things are those that it names, or else those that the sentence before it or its title does.
	things []*Thing
	// given, when and then are the parts of a scenario.
	given, when, then words
	// previous and next are the sentences beside it in its statement, if any.
	previous, next *sentence
}

func (api *API) sentencesOf(statement *Statement) (all []*sentence) {
	things := api.thingsIn(wordsOf(statement.Context))
	add := func(s *sentence) {
		s.statement, s.things = statement, api.thingsIn(s.words)
		if len(s.objects()) == 0 {
			s.things = append(s.things, things...)
		}
		if len(all) > 0 {
			all[len(all)-1].next, s.previous = s, all[len(all)-1]
		}
		things, all = s.objects(), append(all, s)
	}
	if statement.Then != "" {
		s := &sentence{given: wordsOf(statement.Given), when: wordsOf(withoutRoutes(statement.When)), then: wordsOf(statement.Then).without(".")}
		s.words = slices.Concat(s.given, wordsOf(", when"), s.when, wordsOf(", then"), s.then)
		add(s)
		return all
	}
	for _, part := range api.withArrows(wordsOf(withoutRoutes(statement.Text))).split(".|;") {
		if !part.endsIn("?") { // A question with its answer is one sentence, and one without says nothing.
			add(&sentence{words: part})
		}
	}
	return all
}

var route = lazy.Regexp(`\b(GET|POST|PUT|PATCH|DELETE) (?:/[\w-]+)*?/([\w-]+)(/[{:<]\w+[}>]?)?(?:/([\w-]+))?(?:$|[^\w/{-])`)

// withoutRoutes puts a route into words: "POST /orders/{id}/pay" is "pay orders".
func withoutRoutes(text string) string {
	return route().ReplaceAllStringFunc(text, func(found string) string {
		m := route().FindStringSubmatch(found)
		verb := map[string]string{"GET": "list", "POST": "create", "PUT": "update", "PATCH": "update", "DELETE": "delete"}[m[1]]
		rest := found[strings.LastIndexFunc(found, func(r rune) bool { return r == '}' || r == '>' || unicode.IsLetter(r) })+1:]
		switch isItem := m[3] != ""; {
		case isItem && m[4] == "" && verb == "list":
			verb = "fetch"
		case m[4] == "":
		case verb == "create" && !strings.HasSuffix(m[4], "s"):
			return m[4] + " " + m[2] + rest
		default:
			return verb + " " + m[4] + rest
		}
		return verb + " " + m[2] + rest
	})
}

// isUndecided tells what is left open or put off, and what is said of the tests or the screen and not of the API.
func (s *sentence) isUndecided() bool {
	return s.has("needs clarification|out of scope|tbd|future release|future version|later release|not required|need not|configurable|" +
		"preferably|ideally|button|the ui|test must|test should|test shall|test suite")
}

// objects gives its things but the account, which most sentences name only as the one who acts.
func (s *sentence) objects() []*Thing {
	return lists.Filter(s.things, func(t *Thing) bool { return !t.IsAccount })
}

// refuses takes a scenario's polarity from its Then, and an edge case's from its answer.
func (s *sentence) refuses() bool {
	return s.outcome().refuses() || s.then.has("not|no|none") && !s.then.has(refusals)
}

func (s *sentence) outcome() words {
	if s.then != nil {
		return s.then
	}
	return s.part(s.index("?")+1, len(s.words))
}

// statuses also takes those of a next sentence that only says how a breach is answered.
func (s *sentence) statuses() []int {
	if own := s.outcome().statuses(); len(own) > 0 || s.next == nil ||
		!s.next.part(0, 3).has("otherwise|violation|such|duplicate|other|invalid|illegal|attempt|else") {
		return own
	}
	return s.next.words.statuses()
}

// deedsIn gives what some words say is done to a thing.
func (t *Thing) deedsIn(w words) (deeds []Deed) {
	for _, known := range []struct {
		deed  Deed
		verbs string
	}{
		{Create, strings.Join(append([]string{"create|add|submit|record|manage|maintain"}, t.Verbs...), "|")},
		{View, "view|read|see|get|fetch|retrieve|look|visible|show|open|request|ask for|access|manage"},
		{List, "list|browse|search|history|view|read|see|visible|show|access|manage"},
		{Edit, edits + "|access|manage|maintain"},
		{Delete, deletions + "|access|manage|maintain"},
	} {
		if t.Can(known.deed) && w.hasVerb(known.verbs) {
			deeds = append(deeds, known.deed)
		}
	}
	w = slices.Clone(w)
	for at := range w { // In "paid orders", nobody pays.
		if t.Status() != nil && slices.Contains(t.Status().Enum, w[at].text) && !t.Can(Deed(w[at].text)) && t.placeIn(w.part(at+1, at+2)) == 0 {
			w[at] = word{}
		}
	}
	for _, action := range t.Actions() {
		if w.hasVerb(string(action)) || t.Target(action) != "" && w.hasVerb(t.Target(action)) {
			deeds = append(deeds, action)
		}
	}
	return deeds
}

// hasVerb passes over a verb's form that stands as a noun or an adjective: "the request", "a shipped order".
func (w words) hasVerb(verbs string) bool {
	for at, one := range w {
		before := w[:at]
		isAdjective := strings.HasSuffix(one.text, "ed") &&
			!before.without("only|or|and|,").endsIn("be|as|to") && !before.part(at-6, at).has("be|as")
		isNoun := before.endsIn("the|a|an|any|such|each|every") && !one.is("list|history") || w.isAt(at, "access control|access token")
		if w.isAt(at, verbs) && !isAdjective && !isNoun {
			return true
		}
	}
	return false
}
