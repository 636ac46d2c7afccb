package validate_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/validate"
)

// fixture holds a contract, its source and its mapping document by file name.
type fixture map[string]string

func loadFixture(tb testing.TB, folder string) fixture {
	tb.Helper()
	files := fixture{}
	for _, name := range []string{"contract.yaml", "source.md", "mapping.md"} {
		content, err := os.ReadFile(filepath.Join("testdata", folder, name))
		if err != nil {
			tb.Fatal(err)
		}
		files[name] = string(content)
	}
	return files
}

// edit replaces text in the first file that has it.
func (f fixture) edit(t *testing.T, old, replacement string) {
	t.Helper()
	for _, name := range []string{"contract.yaml", "mapping.md", "source.md"} {
		if strings.Contains(f[name], old) {
			f[name] = strings.Replace(f[name], old, replacement, 1)
			return
		}
	}
	t.Fatalf("no file holds %q", old)
}

func (f fixture) request() *pb.ValidateContractRequest {
	request := &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: workspace.TextDocument("contract.yaml", f["contract.yaml"])},
		SourceInput:   &pb.ValidateContractRequest_Source{Source: workspace.TextDocument("source.md", f["source.md"])},
	}
	request.Pins = workspace.TextDocument("pins.yaml", f["pins.yaml"])
	if text, ok := f["mapping.md"]; ok {
		request.MappingInput = &pb.ValidateContractRequest_Mapping{Mapping: workspace.TextDocument("mapping.md", text)}
	}
	return request
}

func (f fixture) validate(t *testing.T) *pb.Report {
	t.Helper()
	report, err := validate.Run(t.Context(), f.request(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

type editCase struct {
	Name          string
	Edit          [][2]string
	NoMappingFile bool `yaml:"noMappingFile"`
	Pins          string
	Want          []string
	// Verdict is for a case whose findings do not decide it, and Omitted names what its account then lists.
	Verdict, Omitted string
}

func TestEachRuleOnEditedContracts(t *testing.T) {
	var exercised []string
	for _, folder := range []string{"use-case", "feature"} {
		content, err := os.ReadFile(filepath.Join("testdata", folder, "edits.yaml"))
		var cases []editCase
		if err == nil {
			err = yaml.Load(content, &cases, yaml.WithKnownFields())
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			t.Run(folder+"/"+c.Name, func(t *testing.T) { c.run(t, loadFixture(t, folder)) })
			for _, want := range c.Want {
				exercised = append(exercised, "contract."+strings.Fields(want)[1])
			}
		}
	}
	for _, rule := range validate.Rules() {
		if !slices.Contains(exercised, rule.ID) {
			t.Errorf("no case makes %s fire", rule.ID)
		}
	}
}

func (c editCase) run(t *testing.T, files fixture) {
	t.Helper()
	for _, edit := range c.Edit {
		files.edit(t, edit[0], edit[1])
	}
	if files["pins.yaml"] = c.Pins; c.NoMappingFile {
		delete(files, "mapping.md")
	}
	report := files.validate(t)
	wanted := slices.Clone(c.Want)
	for _, result := range append(report.GetChecks(), &pb.CheckResult{Step: "notice", Findings: report.GetNotices()}) {
		for _, finding := range result.GetFindings() {
			head := result.GetStep() + " " + strings.TrimPrefix(finding.GetRule(), "contract.") + " @ "
			line := strings.Split("\n"+files[finding.GetLocation().GetPath()], "\n")[finding.GetLocation().GetLine()]
			at := slices.IndexFunc(wanted, func(want string) bool {
				text, sameRule := strings.CutPrefix(want, head)
				return sameRule && strings.Contains(line, text)
			})
			if at < 0 || finding.GetRemedy() == "" || len(finding.GetSubjects()) == 0 {
				t.Errorf("surplus or incomplete finding %s%q: %v", head, line, finding)
				continue
			}
			wanted = slices.Delete(wanted, at, at+1)
		}
	}
	if len(wanted) > 0 {
		t.Errorf("missing findings: %q", wanted)
	}
	fails := slices.ContainsFunc(c.Want, func(want string) bool { return !strings.HasPrefix(want, "notice") })
	verdict := cmp.Or(c.Verdict, "PASS")
	if fails {
		verdict = "FAIL"
	}
	if report.GetVerdict().String() != "VERDICT_"+verdict || !strings.Contains(report.GetAccount().String(), c.Omitted) {
		t.Errorf("verdict %v, account %v", report.GetVerdict(), report.GetAccount())
	}
	for _, result := range report.GetChecks() {
		if ratio := result.GetRatio(); ratio != nil && ratio.GetTotal() == 0 {
			t.Errorf("step %s gives a share of nothing", result.GetStep())
		}
	}
}
