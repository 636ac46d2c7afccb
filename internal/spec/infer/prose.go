package infer

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// proseReader turns the verbs and objects of one clause into routes.
type proseReader struct {
	clause
	entities *catalog
	// previous is what "it" and "them" stand for.
	previous phrase
}

func (r *proseReader) routes() []Route {
	var routes []Route
	for i := 0; i < len(r.words); {
		verbs, end := r.verbList(i)
		if len(verbs) == 0 {
			break
		}
		objects := r.objectList(end)
		for _, object := range objects {
			for _, verb := range verbs {
				routes = append(routes, r.routesOf(verb, object, len(verbs) > 2)...)
			}
		}
		r.previous = objects[0]
		i = r.nextVerb(max(end, objects[len(objects)-1].end))
	}
	return routes
}

// verbList reads "create, edit and delete".
func (r *proseReader) verbList(i int) (verbs []english.Verb, end int) {
	for len(verbs) < reach {
		verb := r.words.VerbAt(r.words.SkipAdverbs(i))
		if !kindOf(verb).isOperation() {
			// An unknown verb may close the list: "view, edit and triage tickets".
			if len(verbs) > 1 && r.words.Is(i-1, "and", "or") && english.IsContent(r.words.At(i)) &&
				r.entities.find(phraseAt(r.words, i+1).written) != nil {
				end = i + 1
			}
			break
		}
		verbs, end = append(verbs, verb), verb.End
		i = r.words.SkipJoints(end)
		if i == end {
			break
		}
	}
	return verbs, end
}

// objectList reads "projects and tasks". Objects after the first must be entities.
func (r *proseReader) objectList(i int) []phrase {
	first := phraseAt(r.words, i)
	if english.Pronoun.Has(r.words.At(i)) || r.words.Is(i, "its") && len(first.name) == 0 {
		first.name, first.many = r.previous.name, r.words.Is(i, "them")
		if english.Pronoun.Has(r.words.At(i)) {
			first.end, first.headEnd = i+1, i+1
		}
	}
	objects := []phrase{first}
	for end := first.end; r.words.Is(end, ",", "and", "or") && len(objects) < reach; {
		if r.words.Is(end+1, "and", "or") {
			end++
		}
		next := phraseAt(r.words, end+1)
		if r.entities.Named(next.written) == nil && (!next.many || r.entities.find(next.written) == nil) {
			break
		}
		objects, end = append(objects, next), next.end
	}
	return objects
}

// nextVerb finds a further verb of the same subject: "... and cancel it".
func (r *proseReader) nextVerb(i int) int {
	for ; r.offered && i < len(r.words) && !english.Subordinator.Has(r.words.At(i)); i++ {
		if !r.words.Is(i, ",", "and", "or") && (!r.words.Is(i, "to") || !r.words.Is(i-1, "and", "or")) {
			continue
		}
		at := r.words.SkipAdverbs(i + 1)
		verb := r.words.VerbAt(at)
		if !kindOf(verb).isOperation() || verb.Base == "return" {
			continue
		}
		after := r.words.At(verb.End)
		takesObject := english.Determiner.Has(after) || english.Pronoun.Has(after) || r.entities.find(phraseAt(r.words, verb.End).written) != nil
		if takesObject && (!verb.Inflected || strings.HasSuffix(r.words.At(at), "ing")) || kindOf(verb) == SignIn || kindOf(verb) == SignOut {
			return i + 1
		}
	}
	return len(r.words)
}

func (r *proseReader) routesOf(verb english.Verb, object phrase, inList bool) []Route {
	kind := r.kindFor(verb, object)
	if kind.IsAuth() {
		return []Route{routeFor(verb.Base, kind, target{})}
	}
	if role := phraseAt(r.words, object.end+1); kind == Create && r.words.Is(object.end, "as") && r.entities.find(role.written) != nil {
		object = role // "register a user as a driver"
	}
	on, known := r.targetOf(object)
	if kind == "" || len(on.resource) == 0 || !known && !r.offered && len(r.entities.byName) > 0 {
		return nil
	}
	if kind == Act && r.words.Is(object.end, "from") {
		on.parent = nil // "resume a session from a checkpoint" names no owner.
	}
	routes := []Route{routeFor(verb.Base, kind, on)}
	if action := r.markedAs(object.end); verb.Base == "mark" && action != "" {
		routes[0] = routeFor(action, Act, on)
	}
	switch {
	case kind == manage && !known && !on.many && !on.singleton:
		return nil // "lifecycle management" is a topic, not a collection.
	case kind == manage:
		routes = managing(on)
	case kind.firm() == Read && inList && routes[0].Many && verb.Base != "list":
		on.many = false
		routes = append(routes, routeFor(verb.Base, kind, on))
	}
	for i := range routes {
		routes[i].Doubtful, routes[i].unasked = !known, !r.offered
		routes[i].outright = known && r.outright && (!object.wrapped || kind.reads())
	}
	return routes
}

// markedAs gives the action that leads to the state in "as completed", or "".
func (r *proseReader) markedAs(i int) string {
	if r.words.Is(i, "as") {
		i++
	}
	switch state := r.words.VerbAt(i); {
	case r.words.Is(i, "done"):
		return "complete"
	case kindOf(state) == Act || state.Base == "read":
		return state.Base
	}
	return ""
}

// kindFor gives what a verb means in this clause, or "" if it asks for no operation.
func (r *proseReader) kindFor(verb english.Verb, object phrase) Kind {
	kind := kindOf(verb)
	switch {
	case verb.Base == "return" && r.words.From(verb.End).First(longestEntity-1).Index(isNumber) >= 0:
		return "" // "return 409 for a duplicate order"
	case verb.Base == "return" && (!r.offered || verb.Inflected || r.words.Has("id", "list", "details") || object.many):
		return consult
	case !r.offered && (kind.expected() == "" || verb.Base == "send" || verb.Base == "set" || verb.Base == "start"):
		return ""
	case verb.Base == "register" && (len(object.name) == 0 || object.name.Head() == "account" && r.entities.find(object.name) == nil):
		return SignUp
	case verb.Base == "create" && object.name.Head() == "account" && r.entities.find(object.name) == nil && r.words.Has("password"):
		return SignUp
	case verb.Base == "trigger", verb.Base == "accept" && (verb.Inflected || r.bySystem): // "an endpoint that accepts orders"
		return produce
	case verb.Base == "mark", len(object.part) > 0 && (kind.firm() == Create || verb.Base == "assign"):
		return adapt
	case verb.Base == "provide" || verb.Base == "supply" || verb.Base == "enter":
		return ""
	}
	return kind
}

// targetOf gives the resource that an object names, and whether it is a key entity.
func (r *proseReader) targetOf(object phrase) (on target, known bool) {
	on.many = object.many
	entity := r.entities.find(object.written)
	if entity != nil && object.end == object.headEnd {
		on.many = english.IsPlural(object.written.Head())
	} else {
		entity = r.entities.find(object.name)
	}
	switch {
	case entity != nil:
		on.resource, on.noun = entity.name, entity.noun
	case object.isResource():
		on.resource = object.name.Last(2)
	default:
		return target{}, false
	}
	if r.words.Is(object.end, "by") && r.words.From(object.end).First(4).Has("id", "identifier") {
		on.many = false
	}
	if r.words.Is(object.end, "to", "from", "of", "for", "in", "on", "within", "under") {
		owner := phraseAt(r.words, object.end+1)
		if parent := r.entities.find(owner.name); parent != nil && parent != entity && !owner.many && !english.Actor.Has(owner.name.Head()) {
			on.parent = parent.noun
		}
	}
	if english.List("singleton").Has(on.resource.Head()) && len(on.parent) == 0 && !object.indefinite &&
		(entity == nil || !on.many || english.List("plural-singleton").Has(on.resource.Head())) {
		on.singleton = true
		if on.many {
			on.resource, on.noun = on.resource.Plural(), on.noun.Plural()
		}
	}
	return on, entity != nil
}

// managing gives the routes that "manage" and "CRUD" stand for.
func managing(on target) []Route {
	on.many = false
	routes := []Route{routeFor("get", consult, on), routeFor("update", adapt, on)}
	if on.singleton {
		return routes
	}
	remove := routeFor("delete", Remove, on)
	remove.Confidence = Medium
	return slices.Concat([]Route{routeFor("list", consult, on), routeFor("create", produce, on)}, routes, []Route{remove})
}

// healthRoute reads "provide a health check endpoint".
func healthRoute(words english.Words) []Route {
	if !words.Has("health", "health-check", "healthcheck") || !words.Has("endpoint", "endpoints") || !words.Has("provide", "expose", "offer") {
		return nil
	}
	return []Route{customaryRoute(http.MethodGet, healthPath)}
}
