package acceptance

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// countsAfter reports whether anything counts for the last criterion, once a change has rewritten the criteria and a file.
func countsAfter(t *testing.T, criteria, name, before, after string) bool {
	t.Helper()
	tree := testenv.NewTree(t, ours, "- [ ] AC-01: Pays 5.\n", name, before).Commit("first").Write(ours, criteria, name, after)
	code, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{IsRead: IsCriteriaFile})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	loaded, in := prepare(t, code, Choice{})
	in.Before = func() []*edits.Version { return edits.Read(t.Context(), code, nil).Before }
	j, s := &judge{Input: in, linker: loaded.linker, catalogue: newCatalogue(in.Tests)}, loaded.chosen[0]
	j.fresh = j.freshIn(t.Context(), s)
	last := s.criteria[len(s.criteria)-1]
	claims := j.claimsFor(last)
	if len(claims) == 0 {
		t.Fatal("nothing is marked in", after)
	}
	return !j.onlyLabels(claims[0], last)
}

func TestANewCriterionNeedsMoreThanALabel(t *testing.T) {
	const rewritten, ticked = "- [ ] AC-01: Pays 6.\n", "- [x] **AC-01**: Pays 5\n"
	for _, c := range [][3]string{
		{"a_test.go", "package a\nfunc TestPay(t *testing.T) { check(t, 5) }\n", "package a\n\n" +
			"func TestAC01(t *testing.T) {\n\tcheck(t, 5)\n}\n"},
		{"a.go", "package a\nfunc pay() int { return 5 }\n", "package a\n// pay implements AC-01.\nfunc pay() int { return 5 }\n"},
		{"test_a.py", "def test_a():\n  assert f(5)\n", "@mark.ac('AC-01')\ndef test_b():\n  '''Pays.'''\n  assert f(5)\n"},
		{"a.test.ts", "it('pays', () => { expect(f(5)).ok() })\n", "it(\"AC-01 pays\", () => {\n  expect(f(5)).ok();\n})\n"},
		{"a.rs", "#[test]\nfn pays() { assert!(f(5)); }\n", "/// AC-01\n#[test]\nfn pays() { assert!(f(5)); }\n"},
		{"ATest.java", "class ATest { @Test void a() { assertTrue(f(5)); } }", "class ATest " +
			"{ @Test @Tag(\"AC-01\") void a() { assertTrue(f(5)); } }"},
	} {
		name, before, marked := c[0], c[1], c[2]
		if countsAfter(t, rewritten, name, before, marked) {
			t.Errorf("%s: a label counts", name)
		}
		if !countsAfter(t, rewritten, name, before, strings.Replace(marked, "5", "6", 1)) {
			t.Errorf("%s: edited code does not count", name)
		}
		if !countsAfter(t, ticked, name, before, marked) {
			t.Errorf("%s: a label for an old criterion does not count", name)
		}
		if !countsAfter(t, rewritten, name, marked, marked+"\n") {
			t.Errorf("%s: an old label does not count", name)
		}
	}
}

func TestACriterionThatNamesAnOldTest(t *testing.T) {
	const test = "def test_pays():\n  assert f(5)\n"
	if countsAfter(t, "- AC-02: Refunds, as `test_pays` shows.\n", "test_a.py", test, test) {
		t.Error("it counts for a new criterion")
	}
	if !countsAfter(t, "- AC-01: Pays 5, as `test_pays` shows.\n", "test_a.py", test, test) {
		t.Error("it does not count for an old criterion")
	}
}
