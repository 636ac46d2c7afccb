package generate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
)

func kilnSpec(more ...string) *pb.Document {
	return featureSpec("- **Kiln**: Attributes: name, fuel.\n- **Firing Slot**: Attributes: date.", append([]string{
		"Potters MUST be able to create a kiln.", "Potters MUST be able to list kilns.", "Potters MUST be able to delete a firing slot.",
	}, more...)...)
}

// with takes names and texts in turn.
func with(source *pb.Document, namesAndTexts ...string) *pb.GenerateContractsRequest {
	req := request(source)
	for i := 0; i < len(namesAndTexts); i += 2 {
		req.Files = append(req.Files, workspace.TextDocument(namesAndTexts[i], namesAndTexts[i+1]))
	}
	return req
}

func links(report *pb.Report) string {
	return strings.Join(lists.Map(report.GetGeneration().GetContract().GetOperations(), func(op *pb.Operation) string {
		return strings.Join(append([]string{op.GetMethod(), op.GetPath()}, op.GetRequirementIds()...), " ")
	}), ", ")
}

func wantText(t *testing.T, report *pb.Report, name string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := file(report, name).GetText(); !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", name, part, text)
		}
	}
}

func TestWrittenRoutesReplaceInferredOnes(t *testing.T) {
	source := kilnSpec("All requests MUST carry a bearer token.", "Heat MUST be recorded each minute.")
	report := run(t, with(source, "f/contracts/api.md", "## POST /api/kilns\nReturns 200, or 409 Conflict.\n## GET /api/kilns?fuel=gas\n"+
		"## DELETE /api/kilns/{id}\nResponse: 200\n## GET /api/version\n## Out of scope\n- GET /api/glazes",
		"f/tasks.md", "- [ ] T1 Add GET /api/probes (FR-005)\n- [ ] T2 Add PUT /api/keys\n  - Returns 204\n  - FR-004"))
	want := "POST /api/kilns FR-001, GET /api/kilns FR-002, PUT /api/keys FR-004, " +
		"GET /api/probes FR-005, DELETE /api/kilns/{id}, GET /api/version"
	if got := links(report); got != want {
		t.Errorf("got %s", got)
	}
	wantText(t, report, "openapi.yaml", "x-source-file: contracts/api.md:1", "x-source-query: [fuel]", "x-fr-inference: low")
	wantText(t, report, "summary.md", "| GET /api/probes | tasks.md:1 | FR-005 |", "| GET /api/glazes | contracts/api.md:8 |",
		"| FR-003 | DELETE /api/firing-slots/{id} |")
	create := tree(t, report, "openapi.yaml").Get("paths", "/api/kilns", "post")
	if create.Get("responses", "201") != nil || create.Get("responses", "200", "content") == nil || create.Get("responses", "409") == nil ||
		create.Get("security") == nil || create.Get("x-confidence") != nil {
		t.Errorf("POST /api/kilns is not as written:\n%s", file(report, "openapi.yaml").GetText())
	}
	mustPass(t, source, report)
	// The requirement whose guess became a question is not taken for a rule.
	verdict := judge(t, source, file(report, "openapi.yaml"), file(report, ".md"))
	if omissions := verdict.GetAccount().GetOmissions(); len(omissions) != 1 || omissions[0].GetName() != "FR-003" {
		t.Errorf("validation omits %v", omissions)
	}
}

func TestAFewRoutesLeaveTheGuessesAndLendTheirPrefix(t *testing.T) {
	report := run(t, with(kilnSpec(), "plan.md", "We add POST /v1/kilns."))
	if got := routes(report); got != "POST /v1/kilns, GET /v1/kilns, DELETE /v1/firing-slots/{id}" {
		t.Errorf("got %s", got)
	}
	mustPass(t, kilnSpec(), report)
}

func TestPinsAndTheSpecsOwnRoutesAreKept(t *testing.T) {
	source := kilnSpec("The API MUST expose GET /glazes/{id} and GET /api/clays.")
	req := with(source, "plan.md", "- POST /api/kilns\n- GET /api/glazes/:name\n- GET /clays\n- DELETE /api/slots/:id\n- PUT /api/kilns/:id")
	req.Pins = workspace.TextDocument("pins",
		"requirements: {FR-001: POST /kilns, FR-002: rule}\nproposals: {FR-003: 'DELETE /my/slots/{id}'}")
	want := "POST /kilns FR-001, DELETE /api/slots/{id} FR-003, GET /api/glazes/{name} FR-004, GET /api/clays FR-004, PUT /api/kilns/{id}"
	if got := links(run(t, req)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAScenariosRouteOutlivesTheGuessThatItCameWith(t *testing.T) {
	source := workspace.TextDocument("spec.md", kilnSpec().GetText()+"\n## Acceptance Scenarios\n\n"+
		"1. **Given** a slot, **When** a potter sends GET /firing-slots/7, **Then** it is shown (FR-003)\n")
	report := run(t, with(source, "plan.md", "- POST /kilns\n- GET /kilns\n- GET /version"))
	if got := links(report); got != "POST /kilns FR-001, GET /kilns FR-002, GET /version, GET /firing-slots/{id}" {
		t.Errorf("got %s", got)
	}
	mustPass(t, source, report)
}

func TestRoutesAreAdoptedInAnyLanguage(t *testing.T) {
	source := featureSpec("", "利用者は新しい窯を登録できること", "利用者は予約を取り消せること")
	report := run(t, with(source, "design.md", "### POST /kilns\n新しい窯を登録する。\n### DELETE /slots/{id}\n予約を取り消す。"))
	if got := links(report); got != "POST /kilns FR-001, DELETE /slots/{id} FR-002" {
		t.Errorf("got %s", got)
	}
	mustPass(t, source, report)
}

func TestTasksCiteKirosCriteria(t *testing.T) {
	source := workspace.TextDocument("requirements.md", "# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n"+
		"1. WHEN the heat is read THEN the system SHALL round it\n\n### Requirement 2\n\n#### Acceptance Criteria\n\n"+
		"1. WHEN a door is open THEN the system SHALL say so\n")
	report := run(t,
		with(source, "tasks.md", "- [ ] 1. Sensors\n  - Add GET /a\n  - _Requirements: 2.1_\n- [ ] 2. Add GET /b\n  - _Requirements: 1_"))
	if got := links(report); !strings.Contains(got, "GET /a REQ-2.1") || !strings.Contains(got, "GET /b REQ-1") {
		t.Errorf("got %s", got)
	}
	mustPass(t, source, report)
}

func TestAVeryLargeFeatureIsLinkedByIDsAndPurposes(t *testing.T) {
	tasks := "- [ ] Add POST /api/kilns\n- [ ] Add GET /api/heat (FR-004)\n"
	for i := range 450 {
		tasks += fmt.Sprintf("- [ ] Add GET /api/%c%c\n", 'a'+i/26, 'A'+i%26)
	}
	report := run(t, with(kilnSpec(slices.Repeat([]string{"Heat MUST be kept."}, 450)...), "tasks.md", tasks))
	if got := links(report); !strings.HasPrefix(got, "POST /api/kilns FR-001, GET /api/heat FR-004, GET /api/aA, ") {
		t.Errorf("got %.200s", got)
	}
}

func TestRoutesThatAreNotTheSpecsAreLeftOut(t *testing.T) {
	const plan = "- GET /kilns\n- POST /glazes"
	tool := featureSpec("", "The CLI MUST print kilns to stdout.", "The CLI MUST take a --json flag.", "The CLI MUST set an exit code.")
	for cause, req := range map[string]*pb.GenerateContractsRequest{
		"another spec":      with(kilnSpec(), "tasks.md", plan, "b/spec.md", featureSpec("", "Potters can create a glaze.").GetText()),
		"no HTTP interface": with(tool, "tasks.md", plan),
		"no requirement":    with(featureSpec("- **Kiln**: Attributes: name."), "tasks.md", plan),
	} {
		report := run(t, req)
		isNamed := slices.ContainsFunc(report.GetAccount().GetOmissions(), func(o *pb.Omission) bool { return o.GetName() == "POST /glazes" })
		if wantText(t, report, "summary.md", cause); strings.Contains(routes(report), "glazes") || !isNamed {
			t.Errorf("%s: got %s", cause, routes(report))
		}
	}
}

const (
	theirYAML = "openapi: 3.0.3\npaths:\n  /ovens:\n    put: {operationId: putOven, x-fr-id: FR-001}\n  /version:\n    get: {}\n"
	theirJSON = `{"swagger": "2.0", "info": {"title": "K", "version": "1"}, ` +
		`"basePath": "/shop", "paths": {"/kilns": {"get": {"responses": {}}}}}`
)

func TestAPersonsContractIsLinkedAndLeftAlone(t *testing.T) {
	report := run(t, with(kilnSpec("The API MUST expose GET /clays."), "contracts/a.yaml", theirYAML, "contracts/b.json", theirJSON,
		"plan.md", "- GET /shop/kilns\n- POST /glazes", "schema/Kiln.json", "{}"))
	if got := links(report); got != "PUT /ovens FR-001, GET /version, GET /kilns FR-002" {
		t.Errorf("got %s", got)
	}
	if got := lists.Map(report.GetFiles(), (*pb.Document).GetPath); !slices.Equal(got,
		[]string{"schema/FiringSlot.json", "contracts-summary.md"}) {
		t.Errorf("it wrote %v", got)
	}
	wantText(t, report, "summary.md", "| plan.md:2 | POST /glazes | spelled out |", "| FR-004 | GET /clays | spelled out |",
		"| FR-003 | DELETE /firing-slots/{id} | inferred |", "| GET /kilns | contracts/b.json:1 | FR-002 |", "schema/Kiln.json was not written")
	if report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		t.Errorf("the verdict is %v", report.GetVerdict())
	}
}

func TestAContractThatCannotBeReadGetsNoRival(t *testing.T) {
	report := run(t, with(kilnSpec(), "contracts/api.yaml", "openapi: 3.1.0\npaths: [}"))
	wantText(t, report, "summary.md", "contracts/api.yaml was not wholly read")
	if file(report, "openapi.yaml") != nil || report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		t.Errorf("the verdict is %v, of %d files", report.GetVerdict(), len(report.GetFiles()))
	}
	if report := run(t, with(kilnSpec(), "contracts/parts.yaml", "openapi: 3.1.0\ncomponents: {}")); file(report, "openapi.yaml") == nil {
		t.Error("a file of shared parts was taken for the contract")
	}
}

func TestInferredRoutesTakeTheHabitsOfTheCode(t *testing.T) {
	for want, code := range map[string][]string{
		"POST /api/v1/kiln, GET /api/v1/kiln, DELETE /api/v1/firing_slot/{firing_slot_id}": {
			"GET /api/v1/clay_body/:clay_body_id", "POST /api/v1/clay_body", "GET /health", "GET /files/*",
		},
		"POST /api/kilns, GET /v2/kiln, DELETE /api/firingSlots/{id}": {
			"GET /api/clayBodies", "PUT /api/glazes/<int:id>", "GET /v2/kiln", "GET /v3/kilns", "GET /api/clays",
		},
		"POST /shop/api/kilns, GET /shop/api/kilns, DELETE /shop/api/firing-slots/{id}": {
			"GET /shop/api/glazes", "GET /shop/api/_internal", "GET /admin/api/kilns",
		},
		"POST /kilns, GET /kilns, DELETE /firing-slots/{id}": {"GET /glazes", "GET /kilns", "GET /api/admin/kilns"},
	} {
		req := request(kilnSpec())
		req.Code = &pb.CodeRoutes{Routes: code}
		report := run(t, req)
		if got := routes(report); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		mustPass(t, kilnSpec(), report)
		// A run that is not told of the code goes by the record.
		req.Code, req.Files = nil, report.GetFiles()
		for i, again := range run(t, req).GetFiles() {
			if again.GetText() != report.GetFiles()[i].GetText() {
				t.Errorf("%s changed:\n%s", again.GetPath(), again.GetText())
			}
		}
	}
}

func TestInferredRoutesTakeTheCredentialOfTheCode(t *testing.T) {
	for _, test := range []struct {
		rule, want string
		isGuarded  bool
	}{
		{"Heat MUST be kept.", "", false},
		{"Heat MUST be kept.", "cookieAuth", true},
		{"All endpoints MUST require authentication.", "cookieAuth", false},
		{"All requests MUST carry a bearer token.", "bearerAuth", true},
	} {
		req := request(kilnSpec(test.rule))
		req.Code = &pb.CodeRoutes{Security: pb.SecurityScheme_SECURITY_SCHEME_COOKIE, Guarded: test.isGuarded}
		got := ""
		for name := range tree(t, run(t, req), "openapi.yaml").Get("components", "securitySchemes").Pairs() {
			got += name.Text()
		}
		if got != test.want {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}
