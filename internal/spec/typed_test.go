package spec_test

import (
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

func replacing(expression, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile("(?m)"+expression).ReplaceAllString(text, with) }
}

func checkReadAlike(t *testing.T, clean string, forms map[string]func(string) string) {
	t.Helper()
	withoutPlaces := func(src *pb.Source) string {
		return replacing(`"(line|column)": +\d+`, "")(protojson.Format(src))
	}
	want := withoutPlaces(read(t, clean))
	for name, retype := range forms {
		t.Run(name, func(t *testing.T) {
			if got := withoutPlaces(read(t, retype(clean))); got != want || retype(clean) == clean {
				t.Errorf("%s\ngave %s\nwant %s", retype(clean), got, want)
			}
		})
	}
}

func TestFeatureSpecsAsPeopleTypeThem(t *testing.T) {
	const clean = "# Bikes\n\n### User Story 1 - Hire (Priority: P1)\n\n" +
		"**Acceptance Scenarios**:\n1. A rider hires a bike (FR-001)\n2. A rider docks it\n\n" +
		"## Requirements\n\n- **FR-001**: Riders MUST hire a bike.\n  - At any dock.\n- **FR-002**: Docks MUST lock.\n\n" +
		"## Key Entities\n\n- **Bike**: Has a number.\n- **Dock**: Has a name.\n"
	checkReadAlike(t, clean, map[string]func(string) string{
		"round bullets":       replacing(`^( *)- `, "$1•\t"),
		"dashes":              replacing(`^( *)- `, "$1– "),
		"Japanese bullets":    replacing(`^( *)- `, "$1・"),
		"full-width numbers":  replacing(`^(\d)\. `, "$1．"),
		"no space in markers": replacing(`^(#+) |^(-) `, "$1$2"),
		"tabs after markers":  replacing(`^(#+|-|\d\.) `, "$1\t"),
		"indented lists":      replacing(`^( *-|\d\.) `, "\t$1 "),
		"other spaces":        replacing(` `, "\u2009"),
		"unseen spaces":       replacing(`^`, "\u200b"),
		"dashes in ids":       replacing(`\*FR-`, "*FR–"),
		"lower-case priority": replacing(`Priority: P1`, "priority: p1"),
		"a line like a key":   replacing(`^# Bikes\n`, "# Bikes\n\n---\nInteractions: many\n\n---\n"),
	})
}

func TestUseCasesAsPeopleTypeThem(t *testing.T) {
	keys := func(change func(string) string) func(string) string {
		return func(text string) string {
			return regexp.MustCompile(`(?m)(^[ -]*|\{|, )[a-z_]+:`).ReplaceAllStringFunc(text, change)
		}
	}
	wrapped := func(above, below string) func(string) string {
		return func(text string) string { return above + text + below }
	}
	checkReadAlike(t, useCase, map[string]func(string) string{
		"fenced":            wrapped("Here it is:\n\n```yaml\n", "```\nEnjoy."),
		"tildes":            wrapped("~~~\n", "~~~"),
		"long preamble":     wrapped("Acme\nDraft 2\nBy us\n\n---\n", "---\nText"),
		"underlined title":  wrapped("Hire\n----\n\n---\n", "---\n"),
		"long dashes":       wrapped("\u200b—\n", "—\nText"),
		"indented":          replacing(`^(.)`, "  $1"),
		"tabs":              replacing(`^  `, "\t"),
		"no-break spaces":   replacing(` `, "\u00a0"),
		"full-width colons": replacing(`^(work_type|title|- id): `, "$1："),
		"capital keys":      keys(strings.ToUpper),
		"spaced keys":       keys(replacing(`_`, " ")),
		"joined keys":       keys(replacing(`_`, "")),
		"one capital key":   replacing(`^extensions`, "Extensions"),
	})
	if got := read(t, useCase+"preconditions:\n  • A is so\n  • B is so\n").GetPreconditions(); strings.Join(got, "|") != "A is so|B is so" {
		t.Errorf("bullets gave %q", got)
	}
}

func TestAmbiguousUseCasesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		useCase + "Extensions: []\n":                     "has the field extensions twice",
		strings.Replace(useCase, "step: 7", "step：7", 1): `full-width colon in "step：7"`,
	} {
		_, err := spec.Read(t.Context(), workspace.TextDocument("a.yaml", text))
		wantRefusal(t, err, refusal.SourceInvalid, want)
	}
}

func TestIdentifyParsesOnlyAUseCase(t *testing.T) {
	for text, want := range map[string]*pb.Source{
		useCase:                   {Kind: pb.SourceKind_SOURCE_KIND_USE_CASE, Id: "UC-BIKE-001"},
		strings.Repeat("> ", 500): {Kind: pb.SourceKind_SOURCE_KIND_FEATURE_SPEC},
	} {
		src, err := spec.Identify(t.Context(), workspace.TextDocument("a.md", text))
		if err != nil || src.GetKind() != want.GetKind() || src.GetId() != want.GetId() {
			t.Errorf("%.20q gave %v, %v", text, src, err)
		}
	}
}
