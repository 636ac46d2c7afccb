//go:build unix

package python

import (
	"os"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

// replay makes a project whose only tools are shell scripts in its .venv, which answer as the real ones do.
func replay(t *testing.T, tree, tools files) *toolchain.Project {
	t.Helper()
	t.Setenv("PATH", t.TempDir())
	t.Setenv("VIRTUAL_ENV", "")
	for name, script := range tools {
		tree[".venv/bin/"+name] = "#!/bin/sh\n" + script
	}
	project := tooltest.Files(t, tree)
	for name := range tools {
		if err := os.Chmod(project.Abs(".venv/bin/"+name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return project
}

// interpreter says which distributions are missing, and has pytest write the cases given.
func interpreter(missing, cases, ending string) files {
	return files{"python": `case $2 in
		missing) echo '[` + missing + `]'; exit;;
		measure) echo '[{"path": "shop.py", "covered": 1, "total": 2, "lines": {"1": true, "2": false}}, {"path": "empty.py"}]'; exit;;
		esac
		for word; do case $word in --junitxml=*) echo '<testsuites><testsuite>` + cases + `</testsuite></testsuites>' > "${word#*=}";; esac; done
		` + ending}
}

func shop() files { return files{"shop.py": "", "test_shop.py": "", "requirements.txt": "attrs"} }

func TestBuildReport(t *testing.T) {
	outcome := Toolchain{}.Build(t.Context(), replay(t, files{"pyproject.toml": "\n[project", "shop.py": ""},
		files{"python": `echo '[{"path": "shop.py", "line": 3, "message": "invalid syntax"}]'`}))
	tooltest.FailsAt(t, outcome, "shop.py", 3)
	tooltest.FailsAt(t, outcome, "pyproject.toml", 2)
}

func TestPytestReport(t *testing.T) {
	const cases = `<testcase name="test_shop" file="test_shop.py"><error message="collection failure">test_shop.py:4: in module
E   NameError: tax</error></testcase>`
	outcome := Toolchain{}.Test(t.Context(), replay(t, shop(), interpreter("", cases, "exit 1")))
	if len(outcome.Tests) != 1 || outcome.Tests[0].FailureLine != 4 || outcome.Tests[0].Message != "collection failure: NameError: tax" ||
		len(outcome.Coverage) != 1 || tooltest.Percent(outcome.Coverage) != 50 {
		t.Errorf("got %+v", outcome)
	}
}

func TestPytestExitCodes(t *testing.T) {
	for ending, fails := range map[string]bool{"exit 5": false, "exit 3": true} {
		outcome := Toolchain{}.Test(t.Context(), replay(t, shop(), interpreter(`"coverage"`, "", ending)))
		if outcome.HasFailure() != fails || len(outcome.Tests) > 0 ||
			!strings.Contains(outcome.NoCoverage, ".venv/bin/python -m pip install coverage") {
			t.Errorf("%s: %+v", ending, outcome)
		}
	}
}

func TestWhatCannotBeChecked(t *testing.T) {
	for want, tools := range map[string]files{
		"python3 is not installed":               nil,
		"pytest is not installed":                interpreter(`"pytest"`, "", ""),
		"dependencies are not installed (attrs)": interpreter(`"attrs"`, "", `echo "No module named 'attr'"; exit 1`),
		"pytest wrote no results":                {"python": "echo []"},
	} {
		if outcome := (Toolchain{}).Test(t.Context(), replay(t, shop(), tools)); !strings.Contains(outcome.Blocked, want) ||
			outcome.HasFailure() {
			t.Errorf("want %q, got %+v", want, outcome)
		}
	}
	if outcome := (Toolchain{}).Lint(t.Context(), replay(t, shop(), nil)); !strings.Contains(outcome.Blocked, "pip install ruff") {
		t.Errorf("got %+v", outcome)
	}
}

func TestLintReports(t *testing.T) {
	for _, c := range []struct{ config, tool, output string }{
		{"ruff.toml", "ruff", `[{"code": "F401", "message": "unused", ` +
			`"filename": "shop.py", "location": {"row": 3}}, {"filename": ".venv/a.py"}]`},
		{".flake8", "flake8", "./shop.py:3:1: F401 unused"},
		{"mypy.ini", "mypy", "shop.py:3:1: error: Wrong type  [assignment]\nshop.py:3:1: note: See the manual"},
		{"pyrightconfig.json", "pyright", `{"generalDiagnostics": [{"file": "shop.py", ` +
			`"severity": "error", "message": "no", "range": {"start": {"line": 2}}}]}`},
	} {
		tree, tools := shop(), files{"python": "", "ruff": "echo []"}
		tree[c.config], tools[c.tool] = "[flake8]", "echo '"+c.output+"'; exit 1"
		outcome := Toolchain{}.Lint(t.Context(), replay(t, tree, tools))
		if tooltest.FailsAt(t, outcome, "shop.py", 3); len(outcome.Problems) != 1 {
			t.Errorf("%s: %+v", c.tool, outcome)
		}
	}
}

func TestEntryPoints(t *testing.T) {
	for want, tree := range map[string]files{
		"call shop:main --help": {"pyproject.toml": "[project.scripts]\nshop = 'shop:main'", "src/shop/__init__.py": ""},
		"-m shop --help":        {"setup.py": "", "shop/__main__.py": ""},
		"-m tool --help":        {"setup.py": "", "tool.py": "if __name__ == '__main__':\n    parser.parse_args()"},
		"import shop\n":         {"setup.py": "", "shop/__init__.py": "", "shop/tax.py": ""},
		"-m uvicorn main:api":   {"setup.py": "", "main.py": "api: FastAPI = FastAPI()"},
	} {
		outcome := Toolchain{}.Smoke(t.Context(), replay(t, tree, interpreter("", "", `echo "$*"; echo crashed; exit 1`)))
		if !outcome.HasFailure() || !strings.Contains(outcome.Output, want) {
			t.Errorf("want %q, got %+v", want, outcome)
		}
	}
}

func TestDjangoSettings(t *testing.T) {
	t.Setenv(settingsVariable, "")
	site := func() files {
		return files{"manage.py": `os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")`, "shop/tests.py": ""}
	}
	tooltest.Passes(t, Toolchain{}.Test(t.Context(), replay(t, site(), interpreter("", "", `[ "$DJANGO_SETTINGS_MODULE" = shop.settings ]`))))
	if outcome := (Toolchain{}).Test(t.Context(),
		replay(t, site(), interpreter(`"pytest-django"`, "", ""))); !strings.Contains(outcome.Blocked, "pip install pytest-django") {
		t.Errorf("got %+v", outcome)
	}
}
