package request

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// stepsOf gives a clause's steps, or none if they could fail an honest program.
func (d *draft) stepsOf(r *reading) (steps []string) {
	facts := r.facts
	if d.Target.GetType() == web && len(facts) > 0 && facts[0].verb != "open" {
		if facts[0].expects && len(r.unread) > 0 {
			return nil // What the page shows at first is not what it shows after something that was not spelled out.
		}
		facts = append([]*fact{{verb: "open", object: "/"}}, facts...)
	}
	if len(facts) == 0 || facts[0].expects || r.isConditional ||
		slices.ContainsFunc(facts, func(f *fact) bool { return d.isVague(f, facts) }) {
		return nil
	}
	for i, f := range facts {
		steps = append(steps, d.withContext(f, facts[i+1:])...)
	}
	d.spelled = append(d.spelled, facts...)
	if len(r.unread) > 0 {
		return append(steps,
			"blocked "+step.Encode("the request does not say how to check: "+placeholder().ReplaceAllString(strings.Join(r.unread, " "), "…")))
	}
	if !facts[len(facts)-1].expects {
		steps = append(steps, `blocked "the request does not say what should happen"`)
	}
	return steps
}

func (d *draft) isVague(f *fact, sentence []*fact) bool {
	switch {
	case f.verb == "run":
		return otherStandIn().MatchString(textStandIn().ReplaceAllString(f.object, "x"))
	case !f.isRequest():
		return false
	}
	lacksBody := f.value == "" && slices.Contains([]string{"POST", "PUT", "PATCH"}, f.verb)
	ids := idStandIn().FindAllStringIndex(f.object, -1)
	// An id that the request makes up may name nothing, or someone else's record.
	changesStranger := f.verb != "GET" && f.verb != "HEAD" && f.verb != "POST" && ids == nil
	return lacksBody || changesStranger || len(ids) > 1 || len(ids) == 1 && !creates(slices.Concat(d.spelled, sentence), f.object[:ids[0][0]])
}

// creates reports whether a request that is meant to succeed makes something at a path, before any step needs its id.
func creates(facts []*fact, collection string) bool {
	for i, f := range facts {
		if at := idStandIn().FindStringIndex(f.object); f.isRequest() && at != nil && f.object[:at[0]] == collection {
			return false
		}
		if f.verb == "POST" && f.object == collection && !expectsError(outcomeOf(facts[i+1:])) {
			return true
		}
	}
	return false
}

// outcomeOf gives the expectations that come before the next action.
func outcomeOf(later []*fact) []*fact {
	if end := slices.IndexFunc(later, isAction); end >= 0 {
		return later[:end]
	}
	return later
}

func idName(collection string) string { return nonWord().ReplaceAllString("id"+collection, "_") }

var nonWord = lazy.Regexp(`\W+`)

// withContext writes a fact with what it takes for granted.
func (d *draft) withContext(f *fact, later []*fact) []string {
	outcome := outcomeOf(later)
	switch {
	case f.verb == "write" || f.verb == "file":
		d.made = append(d.made, f.object)
	case f.verb == "run":
		f.object = textStandIn().ReplaceAllString(f.object, "{{random}}")
		d.noteInputs(f, outcome)
	case f.isRequest():
		if at := idStandIn().FindStringIndex(f.object); at != nil {
			f.object = f.object[:at[0]] + "/{{" + idName(f.object[:at[0]]) + "}}" + f.object[at[1]:]
		}
		if f.verb == "POST" && d.names("", f.object, true) && !expectsError(outcome) {
			return []string{f.step(), "maybe save " + idName(f.object) + ` = created "id"`}
		}
	}
	return []string{f.step()}
}

func expectsError(outcome []*fact) bool {
	return slices.ContainsFunc(outcome, func(f *fact) bool {
		return f.verb == "exit" && f.step() != "expect exit 0" || f.verb == "status" && (f.value[0] != '2' || f.negated)
	})
}

var (
	outputFlag = lazy.Regexp(`^(?:-o|--out\w*|--to|--db|>>?)$`)
	dataEnding = lazy.Regexp(`(?i)\.(?:txt|csv|tsv|json|ya?ml|toml|xml|md|html|log|ini|png|jpe?g|pdf|zip|tar|gz)$`)
)

// noteInputs makes fixtures of the files that a command needs and no step makes, so that their absence blocks and does not fail.
func (d *draft) noteInputs(run *fact, outcome []*fact) {
	words := strings.Fields(run.object)
	for i, word := range words[1:] {
		word = path.Clean(strings.Trim(word, `"'`))
		isOutput := outputFlag().MatchString(words[i]) || slices.ContainsFunc(outcome, func(f *fact) bool { return f.object == word })
		switch {
		case !isFileName().MatchString(word) || !dataEnding().MatchString(word) || !filepath.IsLocal(word) || slices.Contains(d.made, word):
		case isOutput:
			d.made = append(d.made, word)
		case !slices.Contains(d.Fixtures, word) && (!expectsError(outcome) || !absentName().MatchString(word)):
			d.Fixtures = append(d.Fixtures, word)
		}
	}
}

var absentName = lazy.Regexp(`(?i)missing|no-?such|nope|non-?exist|absent|not.?(?:exist|found|there)`)

// names reports whether the request has a path for a collection or for one of its items, by some method or by any.
func (d *draft) names(method, collection string, ofItem bool) bool {
	return slices.ContainsFunc(d.routes, func(route fact) bool {
		rest, isBelow := strings.CutPrefix(route.object, collection)
		return isBelow && (method == "" || route.verb == method) && (rest != "") == ofItem && idStandIn().FindString(rest) == rest
	})
}
