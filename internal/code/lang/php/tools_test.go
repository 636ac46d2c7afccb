package php

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

type texts = map[string]string

func inCart(old, text, at string) tooltest.Plant {
	return tooltest.Plant{Edits: []tooltest.Edit{{File: "src/Cart.php", Old: old, New: text}}, At: at}
}

func TestSample(t *testing.T) {
	testenv.Tool(t, "phpcs")
	failing := inCart("$sum, 10)", "$sum, 5)", "assertSame(18_000")
	failing.File = "tests/CartTest.php"
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "php", Prepare: tooltest.WithComposer, FailingTest: failing,
		BuildError: inCart("$this->prices[] = $price;", "return 1;", "return 1"),
		LintError:  inCart("if ($price", "if($price", "if($price"),
		CoverageGap: inCart("    public function total",
			"    public function tax(int $n): int\n    {\n        $n *= 2;\n        return $n;\n    }\n\n    public function total", "$n *= 2"),
	}.Run(t)
}

func TestDetect(t *testing.T) {
	project := tooltest.Files(t, texts{
		"api/composer.json": "", "api/src/A.php": "", "api/tests/ATest.php": "", "api/tests/app/composer.json": "", "api/tests/app/A.php": "",
		"api/packages/a/composer.json": "", "api/packages/a/src/A.php": "",
		"tools/composer.json": "", "kata/tests/ATest.php": "", "site/a.php": "",
	})
	if found := (Toolchain{}).Detect(project.Code); !slices.Equal(found, []string{"api", "kata"}) {
		t.Errorf("detected %q", found)
	}
}

func testCase(body string) texts {
	return texts{
		"tests/ATest.php": "<?php\nclass ATest extends PHPUnit\\Framework\\TestCase {\n  " + body + "\n}\n",
		"src/a.php":       "<?php\nfunction a() {\n  return 1;\n}\n",
	}
}

func TestRuns(t *testing.T) {
	testenv.Tool(t, "phpunit")
	for body, want := range (texts{
		"function testEnds() { exit(0); }":             "BLOCKED phpunit wrote no results*",
		"function testCrashes() { absent(); }":         "FAIL tests/ATest.php:3 testCrashes: Error: Call to undefined function absent()",
		"function testA() {} function testA() {}":      "FAIL tests/ATest.php:3 *Cannot redeclare*",
		"/** @dataProvider no */ function testA() { }": "FAIL *data provider*",
		"function testAssertsNothing() {}":             "PASS phpunit",
	}) {
		tooltest.Says(t, Toolchain{}.Test(t.Context(), tooltest.Files(t, testCase(body))), want)
	}
	none := Toolchain{}.Test(t.Context(), tooltest.Files(t, testCase("")))
	if slices.ContainsFunc(none.Tests, func(test toolchain.TestResult) bool { return test.Status == toolchain.Passed }) {
		t.Errorf("a class with no test gave %+v", none.Tests)
	}
	if len(none.Coverage) != 1 || none.Coverage[0].Covered != 0 {
		t.Errorf("a file that no test loads gave %+v", none)
	}
}

func TestForksNoticeNothingThatTheyDidNotRun(t *testing.T) {
	dir := tooltest.Copy(t, "php")
	tooltest.WithComposer(t, dir)
	project := tooltest.Open(t, dir)
	for _, code := range []string{"(;", "return 1;", "eval('no instance;');"} {
		broken := Toolchain{}.Test(t.Context(), tooltest.Fork(t, project, inCart("$this->prices[] = $price;", code, "").Edits...))
		if !broken.DoesNotBuild || broken.Tests != nil {
			t.Errorf("%s: got %+v", code, broken)
		}
	}
	chosen := tooltest.Fork(t, project)
	chosen.Trial.Tests = []toolchain.TestResult{{Name: "testRefusesAFreeItem[#1]"}}
	names := lists.Map(Toolchain{}.Test(t.Context(), chosen).Tests,
		func(test toolchain.TestResult) string { return test.Suite + " " + test.Name })
	if !slices.Equal(names, []string{"Shop.Tests.CartTest testRefusesAFreeItem[#0]", "Shop.Tests.CartTest testRefusesAFreeItem[#1]"}) {
		t.Errorf("ran %q", names)
	}
	if os.RemoveAll(chosen.Abs("vendor")) != nil || os.Symlink(project.Abs("vendor"), chosen.Abs("vendor")) != nil {
		testenv.Lacks(t, "links")
	}
	tooltest.Says(t, Toolchain{}.Test(t.Context(), chosen), "BLOCKED *src/Cart.php from the original folder*")
}

func TestBuildAndSmoke(t *testing.T) {
	testenv.Tool(t, "php")
	project := tooltest.Files(t, texts{
		"composer.json": `{"bin": ["bin/tool"]}`, "bin/tool": "#!/usr/bin/env php\n<?php exit(3);", "src/A.php": "<?php\n(;",
		"public/index.php": "<?php if ($_SERVER['REQUEST_URI'] === '/health') { absent(); }",
	})
	tooltest.Says(t, Toolchain{}.Build(t.Context(), project), "FAIL src/A.php:2 syntax error*")
	tooltest.Says(t, Toolchain{}.Lint(t.Context(), project), "SKIP *no linter")
	tooltest.Says(t, Toolchain{}.Smoke(t.Context(), project), "FAIL public/index.php:1 *GET /health answered 500 | bin/tool:1 *exited with 3")
	if survey := (Toolchain{}).Survey(t.Context(), project); len(survey.Starts) != 2 {
		t.Errorf("got %+v", survey)
	}
	tooltest.Says(t, Toolchain{}.Build(t.Context(), tooltest.Files(t, texts{"composer.json": "{"})), "FAIL composer.json:0 *")
}

func TestMissingToolsAreNamed(t *testing.T) {
	project := tooltest.Sample(t, "php")
	tooltest.OnlyScripts(t, nil)
	tooltest.LacksTools(t, Toolchain{}, project)
	tooltest.Says(t, Toolchain{}.Lint(t.Context(), project), "BLOCKED phpcs is not installed*")
}

// Pest and PHPStan cannot be installed from a system's packages, so these are their documented formats.
func TestOtherTools(t *testing.T) {
	project := tooltest.Files(t, texts{"composer.json": "{}", "phpstan.neon": "", "src/A.php": "", "tests/ATest.php": ""})
	tests, err := open(project).results([]byte(`<testsuites><testsuite><testcase name="it adds" file="tests/ATest.php::it adds" ` +
		`class="Tests\ATest"><failure>it addsFailed asserting that 1 is 2.` +
		"\nat tests/ATest.php:4</failure></testcase></testsuite></testsuites>"))
	if err != nil || len(tests) != 1 || tests[0].Path != "tests/ATest.php" ||
		tests[0].FailureLine != 4 || strings.Contains(tests[0].Message, ":4") {
		t.Errorf("got %+v, %v", tests, err)
	}
	for script, want := range (texts{
		`echo '<checkstyle><file name="src/A.php"><error line="3" severity="error" ` +
			`message="bad"/></file></checkstyle>'; exit 1`: "FAIL src/A.php:3 bad",
		"echo 'Invalid configuration'": "BLOCKED phpstan printed no report*",
	}) {
		tooltest.OnlyScripts(t, texts{"phpstan": script})
		tooltest.Says(t, Toolchain{}.Lint(t.Context(), project), want)
	}
}
