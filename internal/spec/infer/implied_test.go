package infer_test

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
)

// longSpec builds a spec that is mostly rules. A text that starts with "When " is a scenario's step.
func longSpec(title, entities string, texts ...string) *pb.Source {
	src := &pb.Source{Title: title}
	for name := range strings.SplitSeq(entities, ", ") {
		name, description, _ := strings.Cut(name, ": ")
		src.Entities = append(src.Entities, &pb.Entity{Name: name, Description: description})
	}
	for _, text := range slices.Concat(texts, slices.Repeat([]string{"Times MUST be in UTC"}, 8)) {
		if step, ok := strings.CutPrefix(text, "When "); ok {
			src.Scenarios = append(src.Scenarios, &pb.Scenario{Steps: []*pb.ScenarioStep{{Keyword: pb.StepKeyword_STEP_KEYWORD_WHEN, Text: step}}})
		} else {
			src.Requirements = append(src.Requirements, &pb.Requirement{Text: text})
		}
	}
	return src
}

// allRoutes lists a spec's routes in order, with a "+" before the implied ones.
func allRoutes(src *pb.Source) string {
	var routes []string
	for _, reading := range infer.ReadRequirements(src) {
		for _, route := range reading.Routes {
			name := route.Method + " " + route.Path
			if route.Implied {
				name = "+" + name
			}
			routes = append(routes, name)
		}
	}
	slices.Sort(routes)
	return strings.Join(slices.Compact(routes), ", ")
}

func TestRoutesOfAWholeSpec(t *testing.T) {
	for name, c := range map[string]struct {
		src  *pb.Source
		want string
	}{
		"what is created is read": {
			longSpec("", "Recipe", "Users can create recipes", "A recipe MUST have a title"),
			"+GET /recipes, +GET /recipes/{id}, POST /recipes",
		},
		"what is created and changed is deleted": {
			longSpec("", "Recipe", "Users can create recipes", "Users can edit recipes", "A recipe MUST have a title", "A recipe MUST have a cook"),
			"+DELETE /recipes/{id}, +GET /recipes, +GET /recipes/{id}, PATCH /recipes/{id}, POST /recipes",
		},
		"short noun": {
			longSpec("", "Booking Record", "Users can view their bookings", "Bookings MUST have a date"),
			"+GET /bookings/{id}, GET /bookings",
		},
		"payloads and logs are no resources": {
			longSpec("", "Error Response, Audit Event", "An error response MUST have a code",
				"Audit events MUST have a time", "Audit events MUST have an error response"),
			"",
		},
		"parts and things that are no resources": {
			longSpec("", "Menu, Dessert", "Users can add dessert entries", "Users can view the colour scheme"),
			"",
		},
		"noun of action": {
			longSpec("", "Invoice", "System MUST support invoice approval"),
			"+POST /invoices/{id}/approve",
		},
		"passive": {
			longSpec("", "Invoice", "Invoices can be renamed or deleted"),
			"+DELETE /invoices/{id}, +PATCH /invoices/{id}",
		},
		"guarded": {
			longSpec("", "Invoice", "System MUST restrict invoice deletion to admins"),
			"+DELETE /invoices/{id}",
		},
		"shown, searched and summed up": {
			longSpec("", "Venue", "System MUST show venues on a map, and provide venue search and venue statistics"),
			"+GET /venues, +GET /venues/search, +GET /venues/{id}/stats",
		},
		"job": {
			longSpec("", "Render Job", "A job MUST have an owner", "System MUST offer a retry for stalled jobs"),
			"+GET /render-jobs, +GET /render-jobs/{id}, +POST /render-jobs",
		},
		"when-clauses": {
			longSpec("", "Ledger Entry, Receipt", "A receipt MUST have a total",
				"When the clerk uploads a receipt", "When the system deletes a receipt"),
			"+GET /receipts, +GET /receipts/{id}, +POST /receipts",
		},
		"spelled in a scenario": {
			longSpec("", "Gift Card", "Users can view a gift card", "When I GET `/v1/cards/gc_42`",
				"When I POST an amount to `/v1/refunds`", "When the system calls GET /rates"),
			"+POST /v1/refunds, +GET /v1/cards, GET /v1/cards/{id}",
		},
		"service": {
			longSpec("Menu Translation", "Glossary", "A translation MUST keep the line breaks"),
			"+POST /translate",
		},
		"a piece of a service's work": {
			longSpec("Menu Translation", "Translation Session", "Users can start a translation", "A translation MUST keep the line breaks"),
			"+GET /translations, +GET /translations/{id}, POST /translations",
		},
		"managed in the title": {
			longSpec("Venue Management", "Venue", "A venue MUST have a name", "A venue MUST have a city"),
			"+DELETE /venues/{id}, +GET /venues, +GET /venues/{id}, +PATCH /venues/{id}, +POST /venues",
		},
		"messages are not the main entity": {
			longSpec("", "Message, Room", "A message MUST have a room", "Messages MUST be short", "A message MUST stay in its room"),
			"+GET /rooms, +GET /rooms/{id}",
		},
		"an entity with an identifier": {
			longSpec("", "Venue, Stage: has an ID, Seat", "A venue MUST have a stage and a seat",
				"A stage MUST face a seat of its venue", "A venue MUST light each stage and seat"),
			"+GET /stages, +GET /stages/{id}, +GET /venues, +GET /venues/{id}",
		},
		"spelled routes that leave out the main entity": {
			longSpec("Shows", "Show, Venue", "Expose GET/POST /v1/venues/{id}/staff",
				"Expose GET /v1/about", "A show MUST have a venue", "Shows MUST have a date"),
			"+GET /shows, +GET /shows/{id}, GET /v1/about, GET /v1/venues/{id}/staff, POST /v1/venues/{id}/staff",
		},
		"integration": {
			longSpec("", "Bank Connection", "Users can connect their bank", "System MUST test the connection first", "The status MUST be current"),
			"+GET /bank-connections/{id}/status, +POST /bank-connections/connect, +POST /bank-connections/test",
		},
		"preferences": {
			longSpec("", "Email Preference", "Users can change their email preferences"),
			"+GET /email-preferences, PATCH /email-preferences",
		},
		"a service has a health check": {longSpec("Postcode Service", "Member"), "+GET /health"},
		"one health check":             {longSpec("Postcode Service", "Member", "Expose GET /healthz"), "GET /healthz"},
		"session": {
			longSpec("", "Member", "Members can sign in", "A refresh token MUST last a week"),
			"+GET /auth/me, +POST /auth/logout, +POST /auth/refresh, POST /auth/login",
		},
		"operation": {
			longSpec("", "Member", "System MUST report its health and readiness", "System MUST expose metrics to Prometheus"),
			"+GET /health, +GET /metrics, +GET /ready",
		},
		"nothing from what no caller is offered": {
			longSpec("", "Invoice", "System MUST NOT support invoice deletion", "System MUST automatically create invoices",
				"The UI MUST list invoices", "System MUST fetch invoices from the upstream ledger and never keep them"),
			"",
		},
		"a command": {
			longSpec("", "Recipe", "Users can create recipes", "The command MUST print recipes to stdout",
				"The CLI MUST accept `--json`", "When the user runs `cook list`"),
			"",
		},
	} {
		want := strings.Split(c.want, ", ")
		slices.Sort(want)
		if got := allRoutes(c.src); got != strings.Join(want, ", ") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlainSpecsGetNothingImplied(t *testing.T) {
	for _, reading := range readAll("Users can create orders", "Users can edit orders", "An order MUST have a total", "Users can sign in") {
		if slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return route.Implied }) {
			t.Errorf("%q gives %s", reading.GetText(), routesOf(reading))
		}
	}
}

func TestImpliedRoutesDemandNothing(t *testing.T) {
	readings := infer.ReadRequirements(longSpec("", "Recipe", "Users can create recipes", "System MUST store recipes"))
	stated, implied := readings[0], readings[1]
	if !stated.NamesOperation() || implied.NamesOperation() || len(implied.Routes) == 0 {
		t.Fatalf("the routes are %q and %q", routesOf(stated), routesOf(implied))
	}
	if _, contradicts := implied.Contradicts("PUT", "/recipes/{id}"); contradicts {
		t.Error("an implied route rules out a method")
	}
	if expected, _ := stated.Contradicts("GET", "/recipes"); expected != "POST" {
		t.Errorf("creating recipes calls for %q", expected)
	}
}

func TestAPinRemovesImpliedRoutes(t *testing.T) {
	src := longSpec("", "Recipe", "Users can create recipes", "System MUST store recipes")
	src.Requirements[1].Pin = &pb.Pin{Kind: pb.RequirementKind_REQUIREMENT_KIND_RULE}
	if got := allRoutes(src); got != "POST /recipes" {
		t.Error(got)
	}
}
