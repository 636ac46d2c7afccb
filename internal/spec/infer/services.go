package infer

import (
	"net/http"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// fromServices adds a route for work that is done on what a caller sends, with
// no resource to keep: where the title names it, or a caller or an API does it.
func (d *design) fromServices(triggers []trigger) {
	const opening = 5
	d.serve(d.title, func(word string) int { return d.homeFor(Route{Resource: english.Name{word}}, nil) })
	for _, t := range triggers {
		if verb := predicate(t.words); t.byCaller() && len(verb) > 0 {
			d.serve(verb.First(opening), func(word string) int {
				return d.homeFor(Route{Resource: english.Name{word}}, t.scenario)
			})
		}
	}
	for i, reading := range d.readings {
		if !reading.mayCarry() || len(reading.Routes) > 0 {
			continue
		}
		if words, offered := offeredPart(reading.Words); offered {
			d.serve(words.First(opening+1), func(string) int { return i })
		}
	}
}

func (d *design) serve(words english.Words, home func(word string) int) {
	for i, word := range words {
		verb := english.List("service").Value(word.Text)
		// Before another noun it only says what kind: "query parameters", "validation errors".
		describes := english.NotResource.HasNoun(words.At(i+1)) || english.List("internal-entity").HasNoun(words.At(i+1))
		if verb == "" || describes && i > 0 && !english.System.Has(words.At(i+1)) || d.purposes[http.MethodGet+" "+stem(verb)] {
			continue
		}
		if isServiceNoun(word.Text) && d.purposes[http.MethodPost+" "+stem(word.Text)] {
			continue // POST /translations already does it.
		}
		route := customaryRoute(http.MethodPost, "/"+verb)
		route.Kind, route.Name, route.Resource, route.Doubtful = Act, english.Name{verb}, english.Name{verb}, true
		d.add(home(word.Text), route)
	}
}

// isServiceNoun reports whether a word names one piece of a service's work: "translation".
func isServiceNoun(word string) bool {
	return english.List("service").Has(word) && strings.HasSuffix(word, "ion")
}
