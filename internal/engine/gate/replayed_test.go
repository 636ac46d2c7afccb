package gate_test

import (
	"testing"

	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func versionOf(t *testing.T, path, text string) *edits.Version {
	t.Helper()
	return edits.ReadVersion(syntax.Parse(path, text))
}

func TestWhichEditsCallForAKnockOut(t *testing.T) {
	const (
		python = "def fee(days):\n    if days:\n        charge(days)\n        notify(days)\n"
		script = "function fee(days) {\n  var cents = days * 25\n  return cents\n}\n"
	)
	for _, c := range []struct {
		path, text, old, now string
		want                 bool
	}{
		{"a.py", python, "        notify", "    notify", true},
		{"a.py", python, "charge(days)", "charge(\n            days,\n        )  # In cents.", false},
		{"a.py", python, "    if", "    \"\"\"Charge.\"\"\"\n    # Not for none.\n    if", false},
		{"a.js", script, "var", "const", false},
		{"a.js", script, "var cents = days *", "const cents = days +", true},
	} {
		function := versionOf(t, c.path, edited(c.text, c.old, c.now)).Functions[0]
		if function.Before = versionOf(t, c.path, c.text).Functions[0]; function.IsChanged() != c.want {
			t.Errorf("%q to %q: IsChanged = %v", c.old, c.now, !c.want)
		}
	}
}

func TestASignatureWithNoWorkIsNotKnockedOut(t *testing.T) {
	for method, want := range map[string]int{
		"@abc.abstractmethod\n    def fee(self):\n        \"\"\"Give cents.\"\"\"\n        raise NotImplementedError": 0,
		"@overload\n    def fee(self, days: int) -> int: ...":                                                         0,
		"@abstractmethod\n    def fee(self):\n        return self.days * 25":                                          1,
		"def fee(self):\n        raise NotImplementedError":                                                           1,
	} {
		if got := len(versionOf(t, "a.py", "class Loan:\n    "+method+"\n").Functions); got != want {
			t.Errorf("%q has %d functions to knock out, want %d", method, got, want)
		}
	}
}

func TestAnUntestedInlineHealthCheckIsOnlyADoubt(t *testing.T) {
	t.Parallel()
	const routes = `package sums

import "net/http"

var mux = http.NewServeMux()

func init() {
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
}
`
	tree := goProject(t).Commit("first")
	expect(t, judge(t, tree.Write("routes.go", routes), "knock-outs"), "CONDITIONAL_PASS knock-outs=WARN")
	expectIn(t, judge(t, tree.Write("routes.go", edited(routes, "/health", "/sums")), "knock-outs"), "knock-outs",
		"knockout.missed@routes.go:8")
}

func TestADoctestNoticesItsFunction(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "pytest")
	const (
		settings = "[project]\nname = \"fees\"\n\n[tool.pytest.ini_options]\naddopts = \"--doctest-modules\"\n"
		label    = "def label(cents):\n    \"\"\"\n    >>> label(5)\n    '5 cents'\n    \"\"\"\n    return f\"{cents} cents\"\n"
	)
	tree := testenv.NewTree(t, "pyproject.toml", settings, "old.py", label).Commit("first")
	expect(t, judge(t, tree.Write("fees.py", edited(label, "f\"{cents} cents\"", "str(cents) + \" cents\"")), "knock-outs"), "PASS")
}

func TestALintErrorIsOldThoughTheLinterRefusesTheBasesSettings(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "ruff")
	tree := testenv.NewTree(t, "pyproject.toml", "[project]\nname = \"fees\"\n", "ruff.toml", "retired-option = true\n",
		"old.py", "import os\n").Commit("first")
	tree.Write("ruff.toml", "lint.select = [\"F401\"]\n", "old.py", "import os\nimport sys\n")
	expectIn(t, judge(t, tree, "lint"), "lint", "lint.error@old.py:2")
}

func TestAFolderOfScriptsIsOldDebtUntilTheChangeEditsIt(t *testing.T) {
	t.Parallel()
	const reads = "package main\n\nimport \"os\"\n\nfunc main() {\n\there, _ := os.Getwd()\n\tpanic(here)\n}\n"
	tree := goProject(t).Write("profiler/go.mod", "module profiler\n\ngo 1.22\n", "profiler/main.go", reads).Commit("first")
	expect(t, judge(t, tree.Write("sums.go", edited(sums, "a + b", "b + a")), "tests", "smoke"), "PASS")
	expectIn(t, judge(t, tree.Write("profiler/main.go", reads+double), "tests"), "tests", "tests.none@profiler/go.mod:0")
}
