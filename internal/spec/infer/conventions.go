package infer

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// customaryRoutes are known by a list of signs. Those with session need a sign-in too.
var customaryRoutes = []struct {
	sign         english.List
	method, path string
	session      bool
}{
	{"sign.health", http.MethodGet, "/health", false},
	{"sign.readiness", http.MethodGet, "/ready", false},
	{"sign.metrics", http.MethodGet, "/metrics", false},
	{"sign.refresh", http.MethodPost, "/auth/refresh", true},
	{"sign.sign-up", http.MethodPost, "/auth/register", true},
}

// fromConventions adds the routes that every service spells alike.
func (d *design) fromConventions() {
	if d.purposes[http.MethodGet+" healthz"] {
		d.purposes[http.MethodGet+" health"] = true
	}
	signsIn := slices.IndexFunc(d.readings, func(r Reading) bool {
		return r.mayCarry() && (english.List("sign.sign-in").In(r.Words) ||
			slices.ContainsFunc(r.Routes, func(route Route) bool { return route.Kind == SignIn }))
	})
	for i, reading := range d.readings {
		for _, c := range customaryRoutes {
			if c.sign == "sign.health" && english.List("sign.medical").In(reading.Words) {
				continue
			}
			if reading.mayCarry() && (!c.session || signsIn >= 0 && !d.closed) && c.sign.In(reading.Words) {
				d.add(i, customaryRoute(c.method, c.path))
			}
		}
	}
	if !d.closed {
		if english.List("sign.service").In(d.title) {
			d.add(d.homeFor(spelledRoute(http.MethodGet, "/health"), nil), customaryRoute(http.MethodGet, "/health"))
		}
		d.add(signsIn, routeFor("", SignIn, target{}))
		d.add(signsIn, routeFor("", SignOut, target{}))
		d.add(signsIn, customaryRoute(http.MethodGet, "/auth/me"))
	}
}

func customaryRoute(method, path string) Route {
	route := spelledRoute(method, path)
	route.Spelled = false
	return route
}
