package infer_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/spec/infer"
)

func TestTheMainVerbDecides(t *testing.T) {
	for expected, descriptions := range map[string][]string{
		"GET": {
			"requests a list of her loans", "Member wants to view the loan", "sends a search query", "looks up a title",
			"Patrons view their loans", "A list of loans is requested", "After signing in, the member lists her holds",
			"View the update history", "Store manager retrieves the change log", "The order is retrieved by the clerk",
			"lists user updates", "finds the record to delete", "She views the invoice", "The member can view loans",
		},
		"POST": {
			"adds a title to the reading list", "submits a reservation", "Librarian registers a new member", "Create list",
			"Records clerk creates a file", "The member is adding a note", "starts a session", "adds a delete marker",
		},
		"PATCH or PUT": {
			"submits changes to the address", "Changes to the address are submitted", "sets the list name",
			"Order manager updates the order", "The member would like to change her address", "Courier quickly edits the note",
		},
		"DELETE": {
			"Member asks to cancel the hold", "The employee submits a request to delete the booking", "removes a title from the list",
			"requests the removal of a post", "requests that the hold be cancelled", "The hold is cancelled", "submits a cancellation request",
			"asks the system to revoke the key", "Sales rep deletes the view",
		},
		"": {
			"", "handles the list", "deals with the update", "Librarian approves changes",
			"Member peruses updates", "checks out a book", "借りる", "is", "The loan is",
		},
	} {
		for _, description := range descriptions {
			if got := infer.Intent(description).Expected(); got != expected {
				t.Errorf("%q expects %q, want %q", description, got, expected)
			}
		}
	}
}

func TestAcceptedMethods(t *testing.T) {
	for _, c := range []struct{ description, path, accepted string }{
		{"views the loan", "/loans/{id}", "GET HEAD"},
		{"requests a list of her loans", "/loans", "GET HEAD"},
		{"searches the catalogue", "/titles", "GET HEAD POST"},
		{"creates a loan", "/loans", "POST PUT"},
		{"changes the due date", "/loans/{id}", "PUT PATCH"},
		{"changes the due date", "/loans/{id}/notes", "PUT PATCH"},
		{"changes the due date", "/loans/{id}/renew", "POST PUT PATCH"},
		{"changes the due date", "/loans/{id}:renew", "POST PUT PATCH"},
		{"removes the loan", "/loans", "DELETE"},
		{"removes the loan", "/loans/{id}/removal", "POST DELETE"},
		{"cancels the loan", "/loans/{id}", "POST PUT PATCH DELETE"},
		{"submits a request to delete the loan", "/deletions", "POST PUT DELETE"},
		{"submits the updated address", "/addresses/{id}", "POST PUT PATCH"},
		{"finds the loan and deletes it", "/loans/{id}", "GET HEAD DELETE"},
		{"views loans and updates", "/loans", "GET HEAD"},
		{"handles the loan", "/loans", "GET HEAD POST PUT PATCH DELETE"},
	} {
		var accepted []string
		for method := range strings.FieldsSeq("GET HEAD POST PUT PATCH DELETE") {
			if infer.Intent(c.description).Accepts(method, c.path) {
				accepted = append(accepted, method)
			}
		}
		if got := strings.Join(accepted, " "); got != c.accepted {
			t.Errorf("%q on %s accepts %s, want %s", c.description, c.path, got, c.accepted)
		}
	}
}
