package python

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

type files = map[string]string

// needs ends the test unless python3 has the modules.
func needs(t *testing.T, modules string) {
	t.Helper()
	result, err := proc.Run(t.Context(), proc.Command{Args: []string{testenv.Tool(t, "python3"), "-c", "import " + modules}})
	if err != nil || result.ExitCode != 0 {
		testenv.Lacks(t, "python3 with "+modules)
	}
}

func TestSample(t *testing.T) {
	t.Parallel()
	needs(t, "pytest, coverage, mypy, ruff")
	plant := func(file, old, text string) tooltest.Plant {
		return tooltest.Plant{Edits: []tooltest.Edit{{File: file, Old: old, New: text}}, At: text}
	}
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "python", Caches: []string{".mypy_cache"},
		BuildError:  plant("src/lending/fees.py", "return 0", "return = 0"),
		FailingTest: plant("tests/test_fees.py", `"50\n"`, `"51\n"`),
		LintError:   plant("src/lending/cli.py", "import argparse", "import argparse, os"),
		CoverageGap: tooltest.Plant{At: "return days", Edits: []tooltest.Edit{{
			File: "src/lending/holds/queue.py", New: "def hold_days(queue: int) -> int:\n    days = queue * 7\n    return days + 1\n",
		}}},
	}.Run(t)
}

func TestTypeError(t *testing.T) {
	t.Parallel()
	needs(t, "mypy, ruff")
	project := tooltest.Sample(t, "python", tooltest.Edit{File: "src/lending/fees.py", Old: "return 0", New: `return "0"`})
	tooltest.FailsAt(t, Toolchain{}.Lint(t.Context(), project), "src/lending/fees.py", 10)
}

func TestCoverageSettingsThatNameNoCodeAreSetAside(t *testing.T) {
	t.Parallel()
	needs(t, "pytest, coverage")
	outcome := Toolchain{}.Test(t.Context(), tooltest.Files(t, files{
		"pyproject.toml": "[tool.coverage.run]\nsource = ['another_project', 'tests']\n",
		"shop.py":        "TAX = 2\n", "new.py": "TAX = 3\n", "tests/test_shop.py": "import shop\ndef test_rate():\n    assert shop.TAX == 2\n",
	}))
	if len(outcome.Coverage) != 2 || tooltest.Percent(outcome.Coverage) != 50 {
		t.Errorf("got %+v", outcome)
	}
}

func TestOwnCoverageSettings(t *testing.T) {
	t.Parallel()
	needs(t, "pytest, pytest_cov")
	project := tooltest.Files(t, files{
		"pyproject.toml": "[tool.pytest.ini_options]\n" +
			"addopts = '--cov=shop --cov-report=html --cov-fail-under=100'\nfilterwarnings = ['error']\n" +
			"[tool.coverage.run]\nparallel = true\nbranch = true\nrelative_files = true\n" +
			"source = ['shop']\nomit = ['shop/old.py', 'shop/tests.py']\n",
		"shop/__init__.py": "TAX = 2\n", "shop/old.py": "TAX = 1\n", "shop/new.py": "TAX = 3\n", "other.py": "TAX = 4\n",
		"shop/tests.py": "import unittest\nimport shop\nclass Tax(unittest.TestCase):\n" +
			"    def test_rate(self):\n        self.assertEqual(shop.TAX, 2)\n",
	})
	outcome := Toolchain{}.Test(t.Context(), project)
	tooltest.Says(t, outcome, "FAIL pytest exited with 1*Required test coverage of 100% not reached*")
	if len(outcome.Tests) != 1 || len(outcome.Coverage) != 2 || tooltest.Percent(outcome.Coverage) != 50 || project.Code.Exists("htmlcov") {
		t.Errorf("got %+v", outcome)
	}
}

func TestCollection(t *testing.T) {
	t.Parallel()
	needs(t, "pytest")
	test := func(tree files) toolchain.Outcome { return Toolchain{}.Test(t.Context(), tooltest.Files(t, tree)) }
	if none := tooltest.Passes(t, test(files{"pyproject.toml": "", "shop.py": "TAX = 2\n"})); len(none.Tests) > 0 {
		t.Errorf("got %+v", none)
	}
	const importing = "\nimport not_installed_here\n"
	tests := test(files{"test_shop.py": importing}).Tests
	if len(tests) != 1 || tests[0].FailurePath != "test_shop.py" ||
		tests[0].FailureLine != 2 || !strings.Contains(tests[0].Message, "No module named") {
		t.Errorf("got %+v", tests)
	}
	declared := test(files{"test_shop.py": importing, "requirements.txt": "not-installed-here==1.0\n"})
	if !strings.Contains(declared.Blocked, "pip install -r requirements.txt") || declared.HasFailure() {
		t.Errorf("got %+v", declared)
	}
	tooltest.FailsAt(t, test(files{"test_shop.py": "", "conftest.py": "\n1 / 0\n"}), "conftest.py", 2)
}

func TestServers(t *testing.T) {
	t.Parallel()
	needs(t, "flask, fastapi, uvicorn")
	for source, passes := range map[string]bool{
		"from fastapi import FastAPI\napp = FastAPI()\nopen('shop.db', 'w').close()\n@app.get('/health')\ndef health():\n    return {}\n": true,
		"from flask import Flask\ndef create_app():\n    app = Flask(__name__)\n    app.get('/health')(lambda: 'up')\n    return app\n":   true,
		"from flask import Flask\napp = Flask(__name__)\n@app.get('/health')\ndef health():\n    return 'gone', 404\n":                    false,
	} {
		project := tooltest.Files(t, files{"requirements.txt": "", "shop/main.py": source})
		if outcome := (Toolchain{}).Smoke(t.Context(), project); outcome.HasFailure() == passes ||
			outcome.Blocked != "" || project.Code.Exists("shop.db") {
			t.Errorf("%s: %+v", source, outcome)
		}
	}
}

func TestImportError(t *testing.T) {
	t.Parallel()
	needs(t, "sys")
	project := tooltest.Files(t, files{"pyproject.toml": "", "shop/__init__.py": "from shop import tax\n", "shop/tax.py": "\nRATE = 1 / 0\n"})
	tooltest.FailsAt(t, Toolchain{}.Smoke(t.Context(), project), "shop/tax.py", 2)
}

func TestStyleIsTheProjectsChoice(t *testing.T) {
	t.Parallel()
	needs(t, "ruff")
	outcome := Toolchain{}.Lint(t.Context(), tooltest.Files(t, files{"requirements.txt": "", "shop.py": "RATES = dict(tax=2)\nprint(RATE)\n"}))
	if tooltest.FailsAt(t, outcome, "shop.py", 2); len(outcome.Problems) != 1 {
		t.Errorf("got %+v", outcome.Problems)
	}
}

func TestOwnNamesOfTestFilesAreKept(t *testing.T) {
	t.Parallel()
	needs(t, "pytest")
	const ini, toml = "[pytest]\npython_files = check_*.py\n", "[pytest]\npython_files = ['check_*.py']\n"
	for name, text := range map[string]string{"pytest.toml": toml, ".pytest.toml": toml, ".pytest.ini": ini, "tox.ini": ini} {
		project := tooltest.Files(t, files{
			name: text, "tests.py": "def test_adds():\n    assert True\n", "check_tax.py": "def test_tax():\n    assert False\n",
		})
		tooltest.Says(t, Toolchain{}.Test(t.Context(), project), "FAIL check_tax.py:2 *")
	}
}

func TestWorkspaceSharesItsTests(t *testing.T) {
	t.Parallel()
	needs(t, "pytest, coverage")
	const test = "from tax import RATE\ndef test_rate():\n    assert RATE == 2\n"
	for place, delegates := range map[string]bool{"tests/test_tax.py": false, "libs/tax/tests/test_tax.py": true} {
		outcome := tooltest.Passes(t, Toolchain{}.Test(t.Context(), tooltest.Files(t, files{
			"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']\n", "main.py": "NAME = 1\n",
			"libs/tax/pyproject.toml": "", "libs/tax/src/tax.py": "RATE = 2\n", place: test,
		})))
		testedMember := len(outcome.Tested) == 1 && tooltest.Percent(outcome.Coverage) == 50
		if outcome.Delegates != delegates || testedMember == delegates {
			t.Errorf("with %s: %+v", place, outcome)
		}
	}
}
