package spec_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

func TestEntityForms(t *testing.T) {
	const heading = "### Key Entities *(if any)*\n"
	checkForms(t, []form{
		{"bullets", heading +
			"**Note**: few\n\n- **Bike**: a\n  - b\n- `Dock` - c\n- Nothing else is stored in this feature.", "Bike=a/b\nDock=c"},
		{"notes that are kept", "- FR-1: Users MUST be able to create a note\n" + heading +
			"**Note**: few\n\n- **Note**: a\n- **Tag**: b\n- Note: c", "Note=a\nTag=b"},
		{"notes under a heading", "- FR-1: Users MUST be able to list notes\n" + heading + "#### Note\na\n#### Notes\nb", "Note=a"},
		{"a remark", "- FR-1: Users MUST be able to create a tag\n" + heading + "- **Tag**: a\n- **Note**: few", "Tag=a"},
		{"table", heading + "| # | Entity | About | Fields |\n|-|-|-|-|\n| 1 | Bike | a | b |", "Bike=a/Fields: b"},
		{"headings", heading + "#### 1. Bike\na\n\n**Fields**:\n- b\n#### Relationships\n- c", "Bike=a/Fields:/b"},
		{"paragraphs", heading + "**Bike**: a\n**Dock**: b\n- **size**: c", "Bike=a\nDock=b/size: c"},
		{"labels", heading + "**Bike**\n- a\n\n**Attributes**:\n- b", "Bike=/a/Attributes:/b"},
		{"groups", heading + "#### New entities\n- **Bike**: a\n#### Billing\n- **Fee**: A charge", "Bike=a\nFee=A charge"},
		{"over a data model", heading + "- **Bike**: a\n## Data Model\n### Bike\nb", "Bike=a"},
		{"data model", "## Data Model\n### Bike\nb", "Bike=b"},
		{"languages", "## 主要エンティティ\n- **自転車**：a\n## Entidades clave\n- **Bici**: b\n## 핵심 엔티티\n- **자전거**: c", "自転車=a\nBici=b\n자전거=c"},
		{"title", "# Data Model Cleanup\n**Status**: Draft\n## Needs\n- FR-1: a", ""},
	}, (*pb.Source).GetEntities, describeEntity)
}

func TestPlacesAndTheRest(t *testing.T) {
	src := read(t, `---
status: draft
work_type: FEATURE
---
# Feature Specification: Bike Hire
## Background
### History
Long.
## Testing
1. **Given** a, **When** b, **Then** c
### Edge Cases
- No bikes?
  - Say so.
#### What if it snows?
Close.
## Requirements
### Locks
**FR-1**: a
**FR-2**: b
### Key Entities
  - **Bike**: c
`)
	var got []string
	add := func(text string, at *pb.Location) { got = append(got, text+" "+refusal.Place(at)) }
	add(src.GetRequirements()[1].GetSection(), src.GetRequirements()[1].GetLocation())
	add(src.GetTitle(), src.GetScenarios()[0].GetLocation())
	add(src.GetKind().String(), src.GetEntities()[0].GetLocation())
	for _, passage := range append(src.GetEdgeCases(), src.GetUnparsedSections()...) {
		add(passage.GetText(), passage.GetLocation())
	}
	const want = `Locks bikes/spec.md:19:1
Bike Hire bikes/spec.md:10:1
SOURCE_KIND_FEATURE_SPEC bikes/spec.md:21:3
No bikes? Say so. bikes/spec.md:12:1
What if it snows? Close. bikes/spec.md:14:1
Background bikes/spec.md:6:1`
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestTitles(t *testing.T) {
	for above, want := range map[string]string{
		"# 機能仕様書: 貸出": "貸出", "# Requirements Document": "spec", "---\ntitle: \"Docks\"\n---": "Docks", "": "spec",
		"# Hire\n\n---\n\nStatus: draft\n\n- FR-2: b\n\n---": "Hire",
	} {
		src := read(t, above+"\n- FR-1: a")
		if src.GetTitle() != want || len(src.GetRequirements()) != 1+strings.Count(above, "FR-") {
			t.Errorf("%q gave %v", above, src)
		}
	}
}

func TestWhatIsNoSource(t *testing.T) {
	for _, c := range []struct {
		text, words string
		reason      pb.RefusalReason
	}{
		{" \n", "empty", refusal.DocumentMissing},
		{"a\x00", "NUL", refusal.DocumentMalformed},
		{"# Notes\nNice day.", "looked for requirements", refusal.SourceInvalid},
		{"openapi: 3.1.0\ninfo:\n  description: Riders must pay.", "an OpenAPI document", refusal.SourceInvalid},
		{`{"swagger": "2.0"}`, "an OpenAPI document", refusal.SourceInvalid},
		{"---\nwork_type: EPIC\n---\n# Notes", `"EPIC"`, refusal.SourceInvalid},
		{strings.Repeat("> ", 300), "200 levels", refusal.LimitExceeded},
	} {
		_, err := spec.Read(t.Context(), workspace.TextDocument("a.md", c.text))
		wantRefusal(t, err, c.reason, c.words)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{"- FR-1: a", useCase} {
		if _, err := spec.Read(ctx, workspace.TextDocument("a.md", text)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}
