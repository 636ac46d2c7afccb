package generate_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func TestAContractPassesWhateverTheFilesAndTheCodeHold(t *testing.T) {
	requirement := rapid.SampledFrom([]string{
		"Potters MUST be able to create a kiln.", "Potters MUST be able to manage glazes.", "Potters can fire a kiln, and get 409 if it is hot.",
		"Potters MUST be able to update a kiln.", "Potters can delete a kiln.", "The API MUST expose POST /kilns/{k}/fire, which returns 202.",
		"The API MUST expose GET /api/kilns/{kilnId}.", "Kiln names MUST be unique.", "Users can log in.", "Potters can search kilns by fuel.",
		"All requests MUST carry a bearer token, or get 401.",
	})
	route := rapid.Custom(func(t *rapid.T) string {
		segment := rapid.SampledFrom([]string{"api", "kilns", "kiln", "{id}", ":name", "42", "glazes", "fire", "login", "a.{ext}", "{x}-{x}"})
		return rapid.SampledFrom([]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}).Draw(t, "method") + " /" +
			strings.Join(rapid.SliceOfN(segment, 0, 4).Draw(t, "path"), "/")
	})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"### ", "- [ ] Add ", "See "}).Draw(t, "before") + route.Draw(t, "route") +
			rapid.SampledFrom([]string{"", "?id=1&q=2", " (FR-001)", " FR-002 returns 204", " returns 202 or 302", " → 200, 404"}).Draw(t, "after")
	})
	rapid.Check(t, func(t *rapid.T) {
		source := featureSpec("- **Kiln**: Attributes: name, fuel.\n- **Glaze**: Attributes: name.",
			rapid.SliceOfN(requirement, 1, 10).Draw(t, "requirements")...)
		req := with(source, "design.md", strings.Join(rapid.SliceOfN(line, 0, 6).Draw(t, "lines"), "\n"))
		req.Code = &pb.CodeRoutes{Routes: rapid.SliceOfN(route, 0, 4).Draw(t, "code")}
		if report := run(t, req); report.GetVerdict() == pb.Verdict_VERDICT_BLOCKED {
			t.Fatalf("generation broke: %v", report.GetChecks())
		} else if file(report, "openapi.yaml") != nil {
			mustPass(t, source, report)
		}
	})
}
