package description_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/spec/description"
)

func TestDrafts(t *testing.T) {
	for text, lines := range map[string][]string{
		"Riders can book a bike with a list of extras and cancel it while it is waiting": {
			"# Feature Specification: Bikes", "**Bike**: Has a list of extras. Has a status (waiting, cancelled).",
			"Cancel bike (FR-001)\n\n- **Given** a rider\n" +
				"- **When** they ask to cancel the bike while it is waiting\n- **Then** the request succeeds",
		},
		"An app where mechanics create, edit and delete repairs with a note, start date and cost, and close them.": {
			"**Repair**: Has a note, start date and cost.\n", "Edit repair", "close the repairs",
		},
		"Riders can:\n- Adopt a dock\n- rename\n  it\n\nGuests cannot delete docks": {
			"**FR-002**: The system must allow a rider to rename the dock.\n  - As described: Riders can rename it\n",
			"Adopt dock", "Rename dock", "the request is refused",
		},
		"A dock has:\n1. a name\n2. a size\n\nIt belongs to a town\nDocks are open, full or in review": {
			"**Dock**: Has a name, a size. Belongs to a town. Has a status (open, full, in review).",
		},
		"Bikes can be locked or moved by an operator":            {"Lock bike", "Move bike", "**Given** an operator"},
		"As a courier I want to search docks so that I can park": {"**Given** a courier", "Search dock"},
		"users sign up, log in and add reviews to a bike; e.g. mine": {
			"Sign up (", "Log in (", "**Review**\n- **Bike**\n", "**FR-002**: e.g. mine",
		},
		"The system must allow staff to view a list of hires": {"**Hire**\n"},
		"CRUD for helmets with size and price":                {"**Helmet**: Has size and price."},
		"A service for managing docks and bikes":              {"**Dock**\n- **Bike**\n"},
		"Features:\n- List bikes\n- Mark a bike as broken": {
			"**FR-001**: The system must allow a user to list bikes.", "**Bike**: Has a status.\n",
		},
	} {
		draft, err := description.Read(t.Context(), text)
		if err != nil || draft.Empty() {
			t.Fatalf("%q gave nothing: %v", text, err)
		}
		for _, line := range lines {
			if !strings.Contains(draft.Markdown(), line) {
				t.Errorf("%q is not in:\n%s", line, draft.Markdown())
			}
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := description.Read(ctx, "Riders can hire bikes"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Riders can hire, return and rate it", "as I want to add x's y", "It has:\n- a", "Docks can be moved by"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		draft, err := description.Read(t.Context(), text)
		if err != nil || strings.Count(draft.Markdown(), "\n# ") > 0 {
			t.Errorf("%q gave a second title, or %v", text, err)
		}
	})
}
