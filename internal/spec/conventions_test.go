package spec_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func describeEntity(e *pb.Entity) string {
	return strings.Join(append([]string{e.GetName() + "=" + e.GetDescription()}, e.GetDetails()...), "/")
}

func TestRetiredRequirements(t *testing.T) {
	const live = "\n- FR-9: z"
	checkForms(t, []form{
		{"struck item", "- ~~**FR-1**: a~~\n  - GET /a" + live, "FR-9=z"},
		{"struck statement", "- **FR-1**: ~~a~~ Replaced by FR-9\n- FR-2: ~~a~~\n  - b" + live, "FR-9=z"},
		{"struck id", "- ~~FR-1~~: a" + live, "FR-9=z"},
		{"reworded", "- FR-1: Riders ~~buy~~ hire bikes", "FR-1=Riders hire bikes"},
		{"marked", "- FR-1 (REMOVED): a\n- FR-2: [Withdrawn] a\n- FR-3: Superseded by FR-9" + live, "FR-9=z"},
		{"about removal", "- FR-1: Removed bikes MUST be listed\n" +
			"- FR-2: Deleted in error, a dock returns", "FR-1=Removed bikes MUST be listed\nFR-2=Deleted in error, a dock returns"},
		{"heading", "### ~~FR-1: Tow~~\n- POST /tows\n### FR-2: b", "FR-2=b"},
		{"rows", "| ID | Text | Status |\n|-|-|-|\n| FR-1 | a | Removed |\n| ~~FR-2~~ | b | |\n| FR-3 | c | ~~Draft~~ |", "FR-3=c"},
		{"change", "## RENAMED Requirements\n- FROM: a\n## REMOVED Requirements\n- FR-1: a\n## MODIFIED Requirements" + live, "FR-9=z"},
	}, (*pb.Source).GetRequirements, describeRequirement)
	checkForms(t, []form{
		{"listed", "## Removed Requirements\n- FR-1: a\n## Notes\nb\n## Requirements" + live, "Removed Requirements\nNotes"},
	}, (*pb.Source).GetUnparsedSections, (*pb.Passage).GetText)
}

func TestEndpointsBesideRequirements(t *testing.T) {
	const above = "# Hire\n## Requirements\n- FR-1: a\n"
	checkForms(t, []form{
		{
			"table", above + "## Endpoints\n| Path | Method | For |\n|-|-|-|\n| `/docks` | GET | FR-1 |\n| /hires | POST | Start |",
			"FR-1=a/GET /docks | FR-1\nAPI-001?=POST /hires | Start",
		},
		{"fence", above + "## Design\n```\nGET  /docks\nGET /docks/42\nGET /docks\n```", "FR-1=a\nAPI-001?=GET /docks"},
		{"headings", above + "## API\n### POST /hires\nAnswers 409.", "FR-1=a\nAPI-001?=POST /hires/Answers 409."},
		{"prose", above + "## API\nRiders call `GET /docks`.\n## Notes\nRiders liked GET /bells.", "FR-1=a\nAPI-001?=Riders call `GET /docks`."},
		{"over requirements", "## Requirements\n**Docks (GET /docks)**:\n- FR-1: a\n- FR-2: b", "FR-1=a/Docks (GET /docks):\nFR-2=b"},
		{"known", "- FR-1: GET /docks/{id}\n## API\n- GET /docks/:dock", "FR-1=GET /docks/{id}"},
		{"in details", "### FR-1: a\n| Verb | Path |\n|-|-|\n| GET | /docks |", "FR-1=a: Verb | Path/GET /docks"},
		{"alone", "# Docks\n- GET /docks", "API-001?=GET /docks"},
		{
			"of others", above + "## Out of Scope\n- GET /a\n## Dependencies\n### Bank API\n- GET /b\n## API\n- GET /c (deferred)\n\n" +
				"For example:\n```\nGET /d\n```\n### Examples\n- GET /e", "FR-1=a",
		},
	}, (*pb.Source).GetRequirements, describeRequirement)
}

const kiro = `## Glossary
- **Hire_Service**: What runs hires
- **Rider**: Someone with an account
- **Bike_Hire**: A trip with a start time
- **Map**: The page with the docks
- **GPS**: A way to find a bike
- **Status**: The state of a Bike_Hire; one of open, closed
### Requirement 1
**User Story:** As a rider, I want to start a bike hire, so that I can ride.
#### Acceptance Criteria
1. WHEN a Rider opens the Map, THE Hire_Service SHALL read GPS and call the Hire_Service
`

func TestKiro(t *testing.T) {
	checkForms(t, []form{{"glossary", kiro, "Bike_Hire=A trip with a start time/status: one of open, closed"}},
		(*pb.Source).GetEntities, describeEntity)
	checkForms(t, []form{{"story", kiro, "REQ-1\nREQ-1.1"}}, (*pb.Source).GetRequirements, (*pb.Requirement).GetId)
}

func TestProse(t *testing.T) {
	checkForms(t, []form{
		{
			"abilities", "# Hire\nRiders can hire bikes. It can rain. The app lets staff move them.\n## Background\nUsers cannot pay today.",
			"FR-001?=Riders can hire bikes.\nFR-002?=The app lets staff move them.",
		},
		{
			"stories", "- As a rider, I want to hire a bike so that I can ride.\n- As a clerk, I want a map",
			"FR-001?=The system must allow a rider to hire a bike./" +
				"As a rider, I want to hire a bike so that I can ride.\nFR-002?=As a clerk, I want a map",
		},
		{"German", "Räder sind rot. Das System muss Räder sperren.", "FR-001?=Das System muss Räder sperren."},
		{"Chinese", "车是红的。系统必须锁车。", "FR-001?=系统必须锁车。"},
		{"wide spaces", "##\u3000要件\n-\u3000FR-1：a", "FR-1=a"},
		{"a use case as a sample", "The tool must read:\n```yaml\n" + useCase + "```", "FR-001?=The tool must read:"},
	}, (*pb.Source).GetRequirements, describeRequirement)
}
