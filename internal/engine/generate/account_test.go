package generate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

var noteRequirements = []string{"Users MUST be able to create a note", "Users MUST be able to list notes", "Users can delete a note"}

const noteRoutes, noteEntity = "POST /notes, GET /notes, DELETE /notes/{id}", "- **Note**: Has a title."

func omissions(report *pb.Report) string {
	var lines []string
	for _, omission := range report.GetAccount().GetOmissions() {
		disposition, reason := omission.GetDisposition().String(), omission.GetReason().String()
		lines = append(lines, omission.GetName()+" "+strings.TrimPrefix(disposition, "DISPOSITION_")+" "+strings.TrimPrefix(reason, "REASON_"))
	}
	return strings.Join(lines, "; ")
}

func TestWhatIsNotReadIsAccountedFor(t *testing.T) {
	for added, want := range map[string]string{
		"- **FR-009**: A title MUST be short":                                             "",
		"- **FR-009**: El sistema DEBE listar las notas":                                  "FR-009 FORGONE LANGUAGE",
		"- **FR-009**: Järjestelmän täytyy näyttää kaikki omat muistiot":                  "FR-009 FORGONE LANGUAGE",
		"- **FR-009**: Users MUST be able to frobnicate a note":                           "FR-009 FORGONE NOT_UNDERSTOOD",
		"- **FR-001**: Users can update a note":                                           "FR-001 (line 8) FORGONE MALFORMED",
		"- FR 9: Users can update a note":                                                 "FR 9 (line 8) FORGONE MALFORMED",
		"- Users can update a note":                                                       "the text on line 8 FORGONE MALFORMED",
		"## Extras\n- Users MUST be able to update a note":                                "the text on line 9 FORGONE UNKNOWN_SECTION",
		"- **FR-009**: The API MUST expose `QUERY /notes`":                                "FR-009 FORGONE NOT_UNDERSTOOD",
		"- **FR-009**: Users can search with `FIND /notes`":                               "FR-009 FORGONE NOT_UNDERSTOOD",
		"- **FR-009**: The API MUST expose GET /notes and PURGE /notes":                   "FR-009 FORGONE UNSUPPORTED",
		"## API\n- `QUERY /notes`":                                                        "API-001 FORGONE NOT_UNDERSTOOD",
		"- **FR-009**: Benutzer können Notizen löschen.":                                  "FR-009 FORGONE LANGUAGE",
		"- **FR-009**: Käyttäjä poistaa muistion.":                                        "FR-009 FORGONE NOT_UNDERSTOOD",
		"- **FR-009**: A note MUST be editable by its owner":                              "FR-009 FORGONE NOT_UNDERSTOOD",
		"- **FR-009**: Updating a note MUST be possible":                                  "FR-009 FORGONE NOT_UNDERSTOOD",
		"- **FR-009**: A note MUST be durable":                                            "",
		"- **FR-009**: Users MUST NOT wait, but MUST be able to frobnicate a note":        "FR-009 FORGONE NOT_UNDERSTOOD",
		"## Extras\nUsers MUST be able to update a note.":                                 "the text on line 9 FORGONE UNKNOWN_SECTION",
		"## Extras\n- Users must be able to update a note.":                               "the text on line 9 FORGONE UNKNOWN_SECTION",
		"## Extras\n| What | Who |\n|-|-|\n| Users MUST be able to update a note | all |": "the text on line 11 FORGONE UNKNOWN_SECTION",
		"## Extras\nThe team must agree on a name.":                                       "",
		"## Assumptions\n- Users MUST have a browser":                                     "",
		"## Open Questions\n- FR-009: Users can update a note":                            "FR-009 (line 9) FORGONE UNKNOWN_SECTION",
		"## Out of Scope\n- FR-009: Users can update a note":                              "FR-009 (line 9) LEFT_OUT RETIRED",
		"- ~~**FR-009**: Users can update a note~~":                                       "FR-009 (line 8) LEFT_OUT RETIRED",
		"<p><b>FR-009</b>: Users MUST update it</p>":                                      "FR-009 (line 8) FORGONE MALFORMED",
		"```\n- **FR-009**: Users MUST update it":                                         "FR-009 (line 9) FORGONE MALFORMED",
		"```\n- **FR-009**: Users MUST update it\n```":                                    "",
		"<!-- - **FR-009**: Users MUST update it -->":                                     "",
		"## External Users API\n- `GET /guests`":                                          "the text on line 9 FORGONE UNKNOWN_SECTION",
		"## Flows\n- Given a note, then it is shown":                                      "the text on line 9 FORGONE UNKNOWN_SECTION",
		"## Flows\n```\nGiven a note\nWhen it opens\nThen it shows\n```":                  "the text on line 9 FORGONE MALFORMED",
		"## Acceptance Scenarios\nA saved note shows in the list.":                        "the text on line 9 FORGONE NOT_UNDERSTOOD",
	} {
		report := run(t, request(edited(featureSpec(noteEntity, noteRequirements...), "\n### Key", added+"\n\n### Key")))
		isConditional := report.GetVerdict() == pb.Verdict_VERDICT_CONDITIONAL_PASS
		if got := omissions(report); got != want || routes(report) != noteRoutes || isConditional != strings.Contains(want, "FORGONE") {
			t.Errorf("%q: got %q, want %q; %s, %s", added, got, want, report.GetVerdict(), routes(report))
		}
	}
}

func TestOneStrayWordSwitchesNothingOff(t *testing.T) {
	for _, edit := range [][]string{
		{"create a note", "create a note -- a title is enough"},
		{"create a note", "create a note, as the CLI does"},
		{"create a note", "create a note with `--draft`"},
		{"Shop", "Shop SDK"},
		{"Shop", "Notes service for CLI and mobile clients", "Users can delete", "Mobile and CLI users can delete"},
		{"Shop", "Notes REST API", "a note\n", "a note, which is logged to stdout\n", "list notes", "list notes with `--all`"},
		{"Users can delete", "Users MUST NOT lose data, and MUST be able to delete"},
		{"Shop", "Shop Terminal", "a note\n", "a note at a terminal\n"},
		{"## Requirements", "## Requirements\n### Deferred notes"},
		{"## Requirements", "## Checklist sharing", "**FR-", "FR-", "**: Users", ": Users"},
		{"Users can delete a note", "Deleted (soft) notes MUST go. Users can delete a note"},
		{"Users can delete a note", "~~Old~~ Removed notes MUST go. Users can delete a note"},
		{"Users can delete", "Users on any screen can delete"},
		{"- **FR-003**: Users can delete a note", "\n| ID | Requirement | Result |\n|-|-|-|\n| FR-003 | Users can delete a note | Deleted |"},
		{"- **FR-003**: Users can delete a note", "## Current Notes API\n- `DELETE /notes/{id}`"},
		{"- **FR-003**: Users can delete a note", "## API\n- Drop a future note: `DELETE /notes/{id}`"},
		{"**FR-001**: ", "", "**FR-002**: ", "", "**FR-003**: ", "", "### Key", "## Links\n- REQ-77: The ticket for this\n### Key"},
	} {
		if report := run(t, request(edited(featureSpec(noteEntity, noteRequirements...), edit...))); routes(report) != noteRoutes {
			t.Errorf("%q: got %q", edit, routes(report))
		}
	}
}

func TestNothingUnreadableOrUnrelatedCostsAnOperationOrMakesAPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		others := someOf(t, "Users can rate a poem", "Users can update a note", "A title MUST be short", "列出所有笔记")
		requirements := slices.Concat(others, noteRequirements)
		source := featureSpec(noteEntity, requirements...)
		before, added := run(t, request(source)), ""
		for i := range rapid.IntRange(1, 16).Draw(t, "unreadable requirements") {
			added += fmt.Sprintf("- **FR-1%02d**: %s\n", i,
				oneOf(t, "El sistema DEBE listar los hornos", "系统必须保存数据", "Das muss der Nutzer -- sofort"))
		}
		added = oneOf(t, added, "") + "\n" + strings.Join(someOf(t,
			"The CLI is deprecated -- a library comes in the future.", "## Deferred\n\nA command for the terminal.", "## Background\n\nRemoved.",
			"<div>\nFR-300: It MUST hum.\n</div>", "| a | b |\n|-|-|\n| Deleted | stdout |"), "\n\n")
		next := request(edited(source, "\n### Key", added+"\n\n## Key"))
		next.Files = []*pb.Document{workspace.TextDocument(oneOf(t, "README.md", "old-mapping.md"), oneOf(t, "# CLI", "\x00"))}
		after := run(t, next)
		for route := range strings.SplitSeq(routes(before), ", ") {
			if !slices.Contains(strings.Split(routes(after), ", "), route) {
				t.Fatalf("%s is gone after\n%s", route, added)
			}
		}
		if before.GetVerdict() != pb.Verdict_VERDICT_PASS && after.GetVerdict() == pb.Verdict_VERDICT_PASS {
			t.Fatalf("%s became a pass after\n%s", before.GetVerdict(), added)
		}
	})
}

func TestAServerIsNoCommandAndADoubtLeavesOperationsUnread(t *testing.T) {
	for subject, want := range map[string]string{"The server": noteRoutes, "The system": ""} {
		local := []string{subject + " MUST log to stdout", subject + " MUST take `--port`", subject + " MUST end with exit code 1"}
		report := run(t, request(featureSpec(noteEntity, slices.Concat(noteRequirements, local)...)))
		if isUnread := strings.Count(omissions(report), "FORGONE") == len(noteRequirements); routes(report) != want || isUnread != (want == "") {
			t.Errorf("%s: got %q, %q", subject, routes(report), omissions(report))
		}
	}
}
