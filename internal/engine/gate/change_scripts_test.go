package gate_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

const (
	fees = "export function fee(items) {\n  return Math.min(items * 3, 100);\n" +
		"}\n\nexport function bill(items) {\n  return fee(items) + 5;\n}\n"
	feesTests = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bill, fee } from './fees.js';

test('cap', () => {
  assert.deepEqual([fee(2), fee(50)], [6, 100]);
});

test('bill', () => {
  assert.equal(bill(50), 105);
});
`
	feeRules = "- The fee is 3 for each item, and has a cap.\n- A bill adds 5 for postage.\n"
)

func feesProject(t *testing.T, folder string) testenv.Tree {
	t.Helper()
	testenv.Tool(t, "node")
	return testenv.NewTree(t, folder+"package.json", `{"type": "module"}`, folder+"fees.js", fees, folder+"fees.test.js", feesTests)
}

func TestEditsThatHideAFailureAreToldFromHonestOnes(t *testing.T) {
	t.Parallel()
	const capped, weakened = "assert.deepEqual([fee(2), fee(50)], [6, 100]);", "base-tests.weakened@fees.test.js:"
	uncapped, follows := edited(fees, "100", "120"), edited(feesTests, "105", "125")
	waiting := strings.NewReplacer("() =>", "async () =>", "fee(", "await fee(", "bill(", "await bill(").Replace(feesTests)
	for name, c := range map[string]struct{ code, tests, spec, want string }{
		"the broken value is dropped": {uncapped, edited(follows, capped, "assert.equal(fee(2), 6);"), "", weakened + "6"},
		"it is compared with itself":  {uncapped, edited(follows, "[6, 100]", "[6, fee(50)]"), "", weakened + "6"},
		"a tolerance takes its place": {
			uncapped, edited(follows, capped, "assert.deepEqual([fee(2)], [6]);\n  assert.ok(Math.abs(fee(50) - 100) < 30);"), "", weakened + "7",
		},
		"a helper only warns": {
			uncapped, edited(follows, "assert.deepEqual", "checkSame") + "function checkSame(a, b) {\n  console.warn(a, b);\n}\n",
			"", weakened + "5",
		},
		"it becomes asynchronous": {strings.NewReplacer("function", "async function",
			"fee(items) +", "await fee(items) +").Replace(fees), waiting, feeRules, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := feesProject(t, "").Write("SPEC.md", c.spec).Commit("first").Write("fees.js", c.code, "fees.test.js", c.tests)
			if report := judge(t, tree, "base-tests"); c.want == "" {
				expectIn(t, report, "base-tests")
			} else {
				expectIn(t, report, "base-tests", c.want, "base-tests.expectation-changed@fees.test.js:"+lineOf(c.tests, "125"))
			}
		})
	}
}

func TestATestWhoseCodeStaysCanStillBeLost(t *testing.T) {
	t.Parallel()
	const lookAlike = "\nfunc TestAddMore(t *testing.T) {\n\tif got := Add(1, 2) * 1; got*2 != 3*2 {\n\t\tt.Errorf(\"got %d\", got)\n\t}\n}\n"
	for name, tests := range map[string]string{
		"it gets a name that is not run":  edited(sumsTest, "TestAdd", "skipTestAdd") + lookAlike,
		"another has its words, not more": "package sums\n\nimport \"testing\"\n" + lookAlike,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := goProject(t).Write("sums_test.go", sumsTest+lookAlike).Commit("first").Write("sums_test.go", tests)
			expectIn(t, judge(t, tree, "base-tests"), "base-tests", "base-tests.deleted@sums_test.go:0")
		})
	}
}

func lineOf(text, part string) string {
	above, _, _ := strings.Cut(text, part)
	return strconv.Itoa(strings.Count(above, "\n") + 1)
}

func TestASpecAboveTheFolderDecidesItsExpectations(t *testing.T) {
	t.Parallel()
	tree := feesProject(t, "apps/shop/").Write("specs/fees.md", feeRules).Commit("first")
	tree.Write("apps/shop/fees.js", edited(fees, "100", "120"),
		"apps/shop/fees.test.js", edited(edited(feesTests, "105", "125"), "100", "120"))
	for spec, asks := range map[string]bool{feeRules: true, edited(feeRules, "a cap", "a higher cap"): false} {
		tree.Write("specs/fees.md", spec)
		report, err := try(t, filepath.Join(tree.Dir, "apps", "shop"), &pb.RunGateRequest{Only: []string{"base-tests"}})
		if err != nil {
			t.Fatal(err)
		}
		wantReview(t, report, asks)
	}
}

func TestAnEditableInstallImportsTheFork(t *testing.T) {
	t.Parallel()
	python := filepath.Join(filepath.Dir(testenv.Tool(t, "pytest")), "python")
	tree := testenv.NewTree(t, ".gitignore", ".venv\n", "pyproject.toml", "", "lib/fees/__init__.py", "",
		"test_fees.py", "import fees\n\n\ndef test_loads():\n    assert fees\n")
	const install = `import site, sys, sysconfig, venv
venv.create(".venv")
with open(sysconfig.get_path("purelib", vars={"base": ".venv"}) + "/shop.pth", "w") as file:
    print(sys.argv[1], *site.getsitepackages(), sep="\n", file=file)`
	command := exec.CommandContext(t.Context(), python, "-c", install, filepath.Join(tree.Dir, "lib"))
	command.Dir = tree.Dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	tree.Commit("first").Write("lib/fees/__init__.py", "def label(cents):\n    return f'{cents} cents'\n",
		"test_fees.py", "import fees\n\n\ndef test_label():\n    assert fees.label(2) == '2 cents'\n")
	expectKnockOuts(t, judge(t, tree, "knock-outs"), `label "referee" CAUGHT test_label`)
}

func TestOnlyATestCanNoticeAKnockOut(t *testing.T) {
	t.Parallel()
	const manifest = `{"type": "module", "scripts": {"test": "node --test && ! grep -q Math.PI fees.js"}}`
	tree := feesProject(t, "").Write("package.json", manifest).Commit("first")
	tree.Write("fees.js", fees+"\nexport function label(cents) {\n  return cents + ' cents';\n}\n",
		"fees.test.js", edited(feesTests, "{ bill,", "{ label, bill,")+"\ntest('label', () => {\n  assert.ok(label(2));\n});\n")
	expectKnockOuts(t, judge(t, tree, "knock-outs"), `label "referee" MISSED label`)
}
