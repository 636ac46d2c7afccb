package relevance_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/relevance"
)

func TestLinksToBareRoutes(t *testing.T) {
	routes := []string{
		"GET /notes", "POST /notes", "GET /notes/:id", "PATCH /notes/:id", "DELETE /notes/:id", "POST /notes/:id/archive",
		"POST /bookings", "POST /auth/logout", "GET /:code",
	}
	linker := relevance.New(lists.Map(routes, func(route string) relevance.Operation {
		method, path, _ := strings.Cut(route, " ")
		return relevance.Operation{Method: method, Path: path, Fields: []string{"title"}}
	}))
	for text, want := range map[string]string{
		"Users MUST be able to create a note with a title.":       "POST /notes, plain",
		"Users can create, edit and delete their own notes.":      "POST /notes, PATCH /notes/:id, DELETE /notes/:id",
		"The system MUST allow users to view a list of notes.":    "GET /notes",
		"When a user archives the note.":                          "POST /notes/:id/archive",
		"A pinned note cannot be deleted.":                        "DELETE /notes/:id",
		"Members can book a room.":                                "POST /bookings",
		"The system MUST revoke the token when a user signs out.": "POST /auth/logout",
		"`GET /api/notes/42` gives 404.":                          "GET /notes/:id",
		"`GET /{short_code}` gives 302.":                          "GET /:code",
		"It takes a `PATCH` request at `/notes/{id}`.":            "PATCH /notes/:id",
		"All booking endpoints MUST need a token.":                "POST /bookings",
		"Users can delete the title of a note.":                   "",
		"The system MUST store notes for a year.":                 "",
	} {
		link := linker.Link(relevance.Query{Text: text})
		got := lists.Map(link.Sure, func(place int) string { return routes[place] })
		if link.IsPlain {
			got = append(got, "plain")
		}
		if strings.Join(got, ", ") != want || len(link.Ranked) == 0 {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestTheRankingLinksOnlyWhatStandsOut(t *testing.T) {
	routes := []string{"GET /health", "GET /notes/system", "GET /notes", "POST /auth/register", "POST /auth/login", "GET /notes/:id/preview"}
	linker := relevance.New(lists.Map(routes, func(route string) relevance.Operation {
		method, path, _ := strings.Cut(route, " ")
		return relevance.Operation{Method: method, Path: path}
	}))
	names := func(places []int) string {
		return strings.Join(lists.Map(places, func(at int) string { return routes[at] }), ", ")
	}
	for text, want := range map[string]string{ // Those that are sure, and those that lead.
		"The system MUST provide a health check endpoint.":           "GET /health|",
		"Users can register with a name and a password.":             "POST /auth/register|",
		"The preview of a note MUST be at most 200 pixels wide.":     "|GET /notes/:id/preview",
		"The UI MUST shade the preview of a note.":                   "|",
		"The system MUST keep notes for a year.":                     "|",
		"The system MUST give 404 when visitors view expired notes.": "|",
	} {
		link := linker.Link(relevance.Query{Text: text})
		if got := names(link.Sure) + "|" + names(link.Leading); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
