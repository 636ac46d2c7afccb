package testcases

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

func TestDeclaredTests(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/declared.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		source, want := archive.Files[i], string(archive.Files[i+1].Data)
		var got strings.Builder
		for _, test := range Scan(syntax.Parse(source.Name, string(source.Data))).Runnable() {
			fmt.Fprintf(&got, "%d %s%s", test.Line, test.FullName(), []string{"", " conditional", " skipped"}[test.Skip])
			if !test.Asserts {
				got.WriteString(" idle")
			}
			got.WriteString("\n")
		}
		if got.String() != want {
			t.Errorf("%s: got\n%swant\n%s", source.Name, got.String(), want)
		}
	}
}

// Each result is "path|suite|name", and starts with "+" if it belongs to the file's last test.
func TestResultsOfATest(t *testing.T) {
	for _, c := range []struct {
		path, text string
		results    []string
	}{
		{"a/x_test.go", `package a; func TestX(t *testing.T) { t.Run("one day", f) }`, []string{
			"a|m/a|TestX", "+a|m/a|TestX/one_day", "+|m/a|TestX/one_day#01", "b|m/b|TestX/one_day", "a|m/a|TestX/one_days",
		}},
		{"a/x_test.go", `package a; func TestX(t *testing.T) {}`, []string{"a|m/a|TestX", "+a|m/a|TestX/case", "a|m/a|TestXY"}},
		{"a/x_test.go", `package a; func (s *S) TestX() {}`, []string{"+a|m/a|TestS/TestX", "a|m/a|TestX"}},
		{"a.test.js", `it("x", f); describe("d", () => { it("x", f) })`, []string{"a.test.js||x", "+a.test.js|d|x", "b.test.js|d|x"}},
		{"a.test.js", `it("day one", f); it.each(r)("day %s", f)`, []string{"a.test.js||day one", "+a.test.js||day 2", "a.test.js||week 2"}},
		{"a.test.js", `describe("d", () => { it("x", f) })`, []string{"+|a.test.js|d > x", "|b.test.js|d > x", "+|d x|d x"}},
		{"a.test.js", `function shared() { it("x (y)", f) }`, []string{"+a.test.js|d|x (y)", "a.test.js|d|x (z)"}},
		{"tests/test_a.py", "def test_x(): ...\nclass TestB:\n  def test_x(self): ...", []string{
			"tests/test_a.py|tests.test_a|test_x", "+|tests.test_a.TestB|test_x[0]", "|tests.test_b.TestB|test_x",
		}},
		{"src/b/mod.rs", "mod tests { #[test] fn x() {} }", []string{"+|b::tests|x", "|tests|x", "|c::tests|x"}},
		{"tests/api.rs", "#[rstest] fn x() {}", []string{"+|x|case_1", "|y|case_1"}},
		{"src/test/java/p/ATest.java", "class ATest { class In { @Test void x() {} } }", []string{
			"+|p.ATest$In|x(int)[1]", "|p.ATest|x", "|q.ATest$In|x",
		}},
	} {
		var results []toolchain.TestResult
		var want, got []string
		for _, text := range c.results {
			parts := strings.Split(strings.TrimPrefix(text, "+"), "|")
			results = append(results, toolchain.TestResult{Path: parts[0], Suite: parts[1], Name: parts[2], Status: toolchain.Passed, Message: text})
			if text[0] == '+' {
				want = append(want, text)
			}
		}
		facts := Scan(syntax.Parse(c.path, c.text))
		for _, result := range NewRun(results).Of(facts.Tests[len(facts.Tests)-1]) {
			got = append(got, result.Message)
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %q, want %q", c.text, got, want)
		}
	}
}

func TestHalfWrittenFilesGiveSoundLines(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/declared.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range archive.Files {
		for end := 0; end < len(source.Data) && source.Name != "want"; end += 3 {
			for _, test := range Scan(syntax.Parse(source.Name, string(source.Data[:end]))).Runnable() {
				if test.FirstLine < 1 || test.FirstLine > test.Line || test.Line > test.EndLine {
					t.Fatalf("%s cut at %d: %+v", source.Name, end, test)
				}
			}
		}
	}
}

func TestAnAssertionThatCannotFailIsNone(t *testing.T) {
	for body, want := range map[string]bool{
		"expect(fare(2)).toBeTruthy":            false,
		"expect(fare(2)).not.toBe":              false,
		"await expect(fare(2)).rejects":         false,
		"await expect(fare(2))":                 false,
		"expect(fare(2)).to.equal":              false,
		"expect(verifyToken(0)).toBeTruthy":     false,
		"expect(fare).toBe(fare)":               false,
		"expect(1).toBeDefined()":               false,
		"expect(1).toBe(fare(2))":               true,
		"expect.assertions(1)":                  false,
		"expect(fare(2)).toBeTruthy()":          true,
		"await expect(fare(2)).rejects.toBe(1)": true,
		"expect(fare(2)).to.be.true":            true,
		"await get('/').expect(200)":            true,
	} {
		facts := Scan(syntax.Parse("a.test.js", "test('a', async () => { "+body+"; })"))
		if facts.Tests[0].Asserts != want {
			t.Errorf("%s: got %v", body, !want)
		}
	}
	for name, text := range map[string]string{
		"test_a.py":  "def test_a():\n    assert (fare(2) > 0, 'no fare')\n    pytest.raises(ValueError)\n",
		"test_b.py":  "def test_b():\n    assert fare(2) or True\n    assert x == x\n    assert 1 + 1 == 2\n",
		"ATest.java": "class ATest { @Test void a() { assertThat(fare(2)); } }",
	} {
		if tests := Scan(syntax.Parse(name, text)).Tests; tests[len(tests)-1].Asserts {
			t.Errorf("%s asserts", name)
		}
	}
}
