package spec_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

func FuzzRead(f *testing.F) {
	const useCase = "id: UC-1\nwork_type: USE_CASE\nbasic_flow: [hires a bike]\n" +
		"supporting_actors: [Dock, {name: Bank}]\npostconditions: {success: [done]}\n" +
		"extensions:\n- {id: E, anchor_step: 1, outcome: 'rejoin:1'}\n" +
		"interactions:\n- {id: I, source_step: 1, source_flow: basic_flow, actor_role: consumer, request_description: hires a bike}\n"
	for _, seed := range []string{
		useCase, "# Hire\n---\n" + useCase + "---\nText\n", "Here:\n```yaml\n" + useCase + "```\n",
		"# Bikes\n## Requirements\n- **FR-001**: Riders MUST hire a bike.\n  - `GET /bikes`\n- ~~FR-002: gone~~\n### FR-3 (P1) Docks\nText\n",
		"## Key Entities\n- **Bike**: has a name\n### Dock\nA place.\n\n| Entity | Text |\n|-|-|\n| Hire | x |\n## Edge Cases\n- Rain?\n",
		"### User Story 1 - Hire (Priority: P1)\n**Acceptance Scenarios**:\n1. **Given** a, **When** b, **Then** c\n2. 前提 甲、もし 乙、ならば 丙\n",
		"```gherkin\nBackground:\nGiven a\n@FR-1\nScenario: b\nWhen c\nThen d\n```\n\n| Given | Then |\n|-|-|\n| a | b |\n",
		"### Requirement 1\nAs a rider, I want to hire a bike.\n1. WHEN a THEN it SHALL b\n" +
			"## Glossary\n- **Bike**: x\n## API\n| GET | /a |\n|-|-|\n| POST | /b |\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") {
			t.Skip("the text is no clean one")
		}
		src, err := spec.Read(t.Context(), workspace.TextDocument("spec.md", text))
		if _, refused := errors.AsType[*refusal.Error](err); err != nil && !refused {
			t.Fatalf("the error is no refusal: %v", err)
		}
		if _, err := proto.Marshal(src); err != nil {
			t.Fatalf("the source cannot be sent: %v", err)
		}
		checkLines(t, text, src.GetRequirements())
		checkLines(t, text, src.GetEntities())
		checkLines(t, text, src.GetScenarios())
		checkLines(t, text, src.GetInteractions())
		saved := &pb.Document{Path: "spec.md", Content: &pb.Document_Data{Data: []byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))}}
		if again, _ := spec.Read(t.Context(), saved); !proto.Equal(src, again) {
			t.Errorf("with a byte order mark and CRLF:\n%v\nwithout:\n%v", again, src)
		}
	})
}

func checkLines[T interface{ GetLocation() *pb.Location }](t *testing.T, text string, parts []T) {
	t.Helper()
	for _, part := range parts {
		if line := int(part.GetLocation().GetLine()); line < 1 || line > strings.Count(text, "\n")+1 {
			t.Errorf("%v lies outside the text", part)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add("Customers can place an order with a list of items and cancel it while it is pending.")
	f.Add("An app for notes:\n- A note has a title, and belongs to a book\n- Guests cannot delete notes\nGET /notes/{id}")
	f.Fuzz(func(t *testing.T, text string) {
		src, saved, err := describe(t, strings.ToValidUTF8(text, ""))
		if err != nil {
			if _, refused := errors.AsType[*refusal.Error](err); !refused {
				t.Fatalf("the error is no refusal: %v", err)
			}
			return
		}
		checkLines(t, saved, src.GetRequirements())
		for _, requirement := range src.GetRequirements() {
			if requirement.GetConfidence() != pb.Confidence_CONFIDENCE_LOW || requirement.GetRepeatedId() {
				t.Errorf("%v is repeated, or not marked as a guess", requirement)
			}
		}
	})
}
