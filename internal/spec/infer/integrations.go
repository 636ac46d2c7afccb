package infer

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// fromIntegrations adds the routes of a link to another system that callers set up.
func (d *design) fromIntegrations() {
	at := slices.IndexFunc(d.all, func(r *resource) bool { return english.List("integration").Has(r.noun.Head()) })
	if at < 0 {
		return
	}
	connects := slices.IndexFunc(d.readings, func(r Reading) bool {
		words, offered := offeredPart(r.Words)
		return r.mayCarry() && offered && words.Has("connect")
	})
	if connects < 0 {
		return
	}
	link := d.all[at]
	d.add(connects, collectionAction(link, "connect"))
	d.add(d.firstWith("sign.connection-test"), collectionAction(link, "test"))
	d.add(d.firstWith("sign.status"), facetRoute(link, "status"))
}

// collectionAction gives an action that is taken before there is an item to take it on.
func collectionAction(r *resource, verb string) Route {
	collection, _ := r.target().paths()
	name := slices.Concat(english.Name{verb}, r.noun)
	return Route{Method: http.MethodPost, Path: collection + "/" + verb, Kind: Act, Resource: r.name, Name: name, Doubtful: true}
}
