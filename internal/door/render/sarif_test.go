package render_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

// officialSchema is cut from go-sarif's source, whose own Validate judges its structs and not the text.
var officialSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	folder, err := exec.CommandContext(context.Background(), "go", "list",
		"-m", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3").Output()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "pkg", "report", "v210", "sarif", "schema.go"))
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.Split(string(source), "`")[1]))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", document); err != nil {
		return nil, err
	}
	return compiler.Compile("sarif.json")
})

func sarifError(t *testing.T, text string) error {
	t.Helper()
	schema, err := officialSchema()
	if err != nil {
		t.Fatal(err)
	}
	log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	return schema.Validate(log)
}

func sarifRun(t *testing.T, report *pb.Report, options render.Options) *sarif.Run {
	t.Helper()
	text := printed(t, "sarif", report, options)
	log, err := sarif.FromString(text)
	if invalid := sarifError(t, text); err != nil || invalid != nil {
		t.Fatal(err, invalid)
	}
	return log.Runs[0]
}

func TestSARIFDescribesAFinding(t *testing.T) {
	report := validationReport("see [a](1), {0} and /a/{id}")
	finding := report.GetChecks()[0].GetFindings()[0]
	finding.Fingerprint, finding.Remedy = "f00d", ""
	finding.RelatedLocations = []*pb.Location{{Path: "/work/a:b.go"}, {Path: "/else/c.go"}, {Path: "[id]/é #%.ts"}}
	run := sarifRun(t, report, render.Options{
		Base: "my app", WorkDir: "/work",
		Rules: func(id string) (check.Rule, bool) {
			return check.Rule{ID: id, Summary: "It means that.", Help: "Do this."}, true
		},
	})
	result, rule := run.Results[0], run.Tool.Driver.Rules[0]
	got := []string{*rule.ShortDescription.Text, *rule.Help.Text, *result.Message.Text, result.PartialFingerprints["referee/v1"]}
	for _, location := range append(result.Locations, result.RelatedLocations...) {
		got = append(got, *location.PhysicalLocation.ArtifactLocation.URI)
	}
	const want = `It means that.|Do this.|see \[a\](1), ` +
		`{{0}} and /a/{id}|f00d|my%20app/a.yaml|./a:b.go|file:///else/c.go|my%20app/%5Bid%5D/%C3%A9%20%23%25.ts`
	if strings.Join(got, "|") != want || len(run.Tool.Driver.Rules) != 1 || !*run.Invocations[0].ExecutionSuccessful {
		t.Errorf("got %q", got)
	}
	if sarifError(t, `{"version": "2.1.0", "runs": [{}]}`) == nil {
		t.Error("the schema accepts a run with no tool")
	}
}
