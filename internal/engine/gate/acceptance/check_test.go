package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const (
	ours   = ".autopus/specs/SPEC-1/acceptance.md"
	theirs = ".autopus/specs/SPEC-2/acceptance.md"
)

func open(t *testing.T, files map[string]string) *codebase.Codebase {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	code, err := codebase.Open(t.Context(), dir, codebase.Options{All: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { code.Close() })
	return code
}

// prepare scans the code. Each test ends as its name says, and each function on line 3 is a stub.
func prepare(t *testing.T, code *codebase.Codebase, choice Choice) (*Criteria, Input) {
	t.Helper()
	criteria, err := Load(t.Context(), code, choice)
	if err != nil {
		t.Fatal(err)
	}
	in := Input{Code: code, IsStub: func(_ string, line int) bool { return line == 3 }}
	var results []toolchain.TestResult
	var marks []*links.Marks
	for _, name := range slices.DeleteFunc(slices.Clone(code.Files), func(name string) bool { return syntax.LanguageOf(name) == "" }) {
		file := code.Parse(name)
		if found := criteria.Linker().Scan(file); found != nil {
			marks = append(marks, found)
		}
		if tests := testcases.Scan(file); tests != nil {
			in.Tests, results = append(in.Tests, tests), append(results, resultsOf(tests)...)
		}
	}
	in.Links = links.Gather(marks)
	in.Results = func() ([]toolchain.TestResult, string) { return results, "" }
	return criteria, in
}

func resultsOf(file *testcases.Facts) []toolchain.TestResult {
	var results []toolchain.TestResult
	for _, test := range file.Tests {
		result := toolchain.TestResult{Name: test.Name, Suite: strings.Join(test.Titles(), " > "), Path: file.Path, Status: toolchain.Passed}
		if file.Language == syntax.Go {
			result.Name = strings.ReplaceAll(test.FullName(), " ", "_")
		}
		switch {
		case test.IsGroup || strings.Contains(test.Name, "Absent"):
			continue
		case strings.Contains(test.Name, "Fails"):
			result.Status = toolchain.Failed
		case strings.Contains(test.Name, "Skips"):
			result.Status = toolchain.Skipped
		}
		results = append(results, result)
	}
	return results
}

func judged(t *testing.T, criteria *Criteria, in Input) *pb.CheckResult {
	t.Helper()
	result, err := check.Try(t.Context(), func(pass *check.Pass) error { return criteria.Check(t.Context(), pass, in) })
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestWhatCoversACriterion(t *testing.T) {
	const body, java = "(t *testing.T) { f(t) }\n", "src/test/java/ATest.java"
	for _, c := range []struct{ path, text, want string }{
		{"a_test.go", "func TestAC01_Lends" + body, "AC-01"},
		{"a_test.go", "// AC-01, AC-010\n\nfunc TestA" + body, "AC-01"},
		{"a_test.go", "func TestAC01Fails" + body + "func TestAC01" + body, ""},
		{"a_test.go", "func TestAC01Skips" + body + "func TestAC01Absent" + body, ""},
		{"a_test.go", "func TestAC01(t *testing.T) {}", ""},
		{"a_test.go", "func TestA(t *testing.T) {\n// AC-01\nt.Run(`Skips`, f)\nt.Run(`b`, f) }", ""},
		{"a_test.go", "func TestA(t *testing.T) { for _, c := range []k{\n{name: `AC-01 b`},\n} { t.Run(c.name, f) } }", "AC-01"},
		{"a_test.go", "// TODO: AC-01\nfunc TestA" + body + "// func TestAC01(t *testing.T) {}\nfunc TestB" + body, ""},
		{"a_test.go", "func TestReturnsABook" + body, "AC-02"},
		{"b_test.go", "func TestReturnsABook" + body, ""},
		{"a_test.go", "// S1\nfunc TestA" + body, ""},
		{"a_test.go", "// SPEC-1\nvar x int\n// S1\nfunc TestA" + body, "S1"},
		{"a_test.go", "func TestSPEC1_S1" + body, "S1"},
		{"a_test.go", "// SPEC-1\nvar x int\n// SPEC-2 S1, AC-01\nfunc TestA" + body, ""},
		{"a_test.go", "// S2 (SPEC-1), S1 (SPEC-2)\nfunc TestA" + body, ""},
		{"a_test.go", "// SPEC-99\nvar x int\nfunc TestAC01" + body, ""},
		{"a.go", "\n// Lend implements AC-01.\nfunc Lend() { f() }", "AC-01"},
		{"a.go", "// AC-01\nfunc Stub() {}", ""},
		{"a.go", "\n// Lend uploads to S3.\nfunc Lend() { f() }", ""},
		{"a.go", "\n// S3: lends.\nfunc Lend() { f() }", "S3"},
		{"a.py", "def lend() -> None:\n    \"\"\"AC-01.\"\"\"\n    f()", "AC-01"},
		{"test_a.py", "'''SPEC-1'''\n@pytest.mark.ac('AC-01')\ndef test_s1_a() -> None:\n    assert f()", "AC-01 S1"},
		{"a.test.js", "describe('AC-01', () => { it('a', f) }); it.skip('S3', f)", "AC-01"},
		{"a.test.js", "describe('d', () => { it('a', f)\n// AC-01\n})", ""},
		{"src/lib.rs", "/// AC-01\n#[test]\nfn a() { assert!(f()); }", "AC-01"},
		{java, `class ATest { @Test @Tag("AC-01") void a() { fail(); } }`, "AC-01"},
	} {
		if strings.HasSuffix(c.path, ".go") {
			c.text = "package a\n" + c.text
		}
		code := open(t, map[string]string{
			ours: "## AC-01: Lends\n## AC-02: Returns\n`a_test.go::TestReturnsABook`\n## S1: a\n## S3: b", theirs: "## S1: c", c.path: c.text,
		})
		criteria, in := prepare(t, code, Choice{Spec: "SPEC-1"})
		got := []string{"AC-01", "AC-02", "S1", "S3"}
		for _, finding := range judged(t, criteria, in).GetFindings() {
			got = slices.DeleteFunc(got, func(id string) bool { return id == finding.GetSubjects()[0] })
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: covers %q, want %q", c.text, got, c.want)
		}
	}
}

func TestStatusAndEvidence(t *testing.T) {
	code := open(t, map[string]string{
		ours:        "## AC-1: a\n## AC-2: Overdue loans are refused",
		"a_test.go": "package a\nfunc TestAC1(t *testing.T) { f(t) }\nfunc TestRefusedOverdueLoan(t *testing.T) { f(t) }",
		"a.go":      "package a\n// AC-2\nfunc Stub() {}",
	})
	criteria, in := prepare(t, code, Choice{})
	if cite := criteria.Cite(in.Links); cite("a.go", 3) != "SPEC-1 AC-2" || cite("a.go", 2) != "" {
		t.Errorf("cited %q", cite("a.go", 3))
	}
	code.Exclude("the test", []string{"a.go"})
	criteria, in = prepare(t, code, Choice{})
	result := judged(t, criteria, in)
	gap, match := result.GetFindings()[0], result.GetFindings()[1]
	if result.GetStatus() != pb.Status_STATUS_FAIL || result.GetEvidence() != "1/2 = 50%; uncovered: AC-2" ||
		gap.GetRule() != uncovered.ID || gap.GetLocation().GetLine() != 2 || !strings.Contains(gap.GetRemedy(), "TestRefusedOverdueLoan") ||
		match.GetRule() != covered.ID || match.GetLocation().GetPath() != "a_test.go" {
		t.Errorf("got %v", result)
	}
	in.Threshold = 50
	if result := judged(t, criteria, in); result.GetStatus() != pb.Status_STATUS_WARN {
		t.Errorf("at the threshold: %v", result)
	}
	in.Results = func() ([]toolchain.TestResult, string) { return nil, "the build failed" }
	if result := judged(t, criteria, in); result.GetStatus() != pb.Status_STATUS_BLOCKED {
		t.Errorf("without a run: %v", result)
	}
	in.Links, in.Results = nil, nil
	if result := judged(t, criteria, in); result.GetStatus() != pb.Status_STATUS_FAIL {
		t.Errorf("with no test to run: %v", result)
	}
}
