//go:build unix

package javascript

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// replay makes a project whose only tools are shell scripts, which answer as the real ones do.
// In them, `write FLAG TEXT [FILE]` writes to the place that the last such flag names, and
// `ran TOOL EXIT RESULTS [LCOV]` leaves what the hook and a tool would.
func replay(t *testing.T, tree, tools files) *toolchain.Project {
	t.Helper()
	const write = `#!/bin/sh
words=$*
write() { for word in $words; do case $word in $1=*) to=${word#"$1"=};; esac; done; printf '%s\n' "$2" > "$to$3"; }
ran() {
	to=${PATH%%/shims:*}/run-1; mkdir -p "$to/coverage"
	echo "{\"tool\": \"$1\", \"package\": \".\", \"exit\": $2, \"scoped\": ${scoped:-false}}" > "$to/run.json"
	printf '%s\n' "$3" > "$to/results.json"; [ -z "$4" ] || printf '%s\n' "$4" > "$to/coverage/lcov.info"; exit "$2"
}
`
	bin := t.TempDir()
	for _, name := range []string{"sh", "mkdir"} {
		if err := os.Symlink(testenv.Tool(t, name), filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	scripts := files{"node": ""}
	maps.Copy(scripts, tools)
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(write+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	return tooltest.Files(t, tree)
}

func tested(script string) files {
	return files{"package.json": `{"scripts": {"test": "` + script +
		`"}}`, "lib/sum.js": sumSource, "lib/twice.js": unloaded, "a.test.js": "require('node:test')"}
}

const sumLCOV = "'SF:lib/sum.js\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\nDA:6,1\nend_of_record'"

func TestJestReport(t *testing.T) {
	outcome := Toolchain{}.Test(t.Context(), replay(t, tested("jest"), files{"npm": `scoped=true; ran jest 1 '{"testResults": [
		{"name": "lib/sum.js", "status": "failed", "message": "Cannot parse", "assertionResults": []},
		{"name": "a.test.js", "status": "failed", "assertionResults": [{"title": "adds", "ancestorTitles": ["a", "b"], "status": "passed"},
			{"title": "errs", "status": "failed", "failureMessages": ["Error: no\n    at f (lib/sum.js:3:1)\n    at a.test.js:7:2"]}]}]}' ` +
		sumLCOV}))
	wantTests(t, outcome, "a > b/adds passed", "/errs failed at a.test.js:7", "/lib/sum.js failed at lib/sum.js:0")
	wantCoverage(t, outcome, "lib/sum.js 4/5")
}

func TestNodeReport(t *testing.T) {
	outcome := Toolchain{}.Test(t.Context(),
		replay(t, tested("node a.test.js"), files{"npm": `ran 'node --test' 1 '{"type": "test:start", "name": "sum"}
		{"type": "test:pass", "name": "adds", "nesting": 1}
		{"type": "test:fail", "name": "later", "nesting": 1, "skipped": true}
		{"type": "test:pass", "name": "sum", "suite": true}
		{"type": "test:stderr", "file": "a.test.js", "message": "a.test.js:9"}
		{"type": "test:pass", "name": "lib/sum.js", "file": "lib/sum.js"}
		{"type": "test:fail", "name": "a.test.js", "file": "a.test.js"}' ` + sumLCOV}))
	wantTests(t, outcome, "sum/adds passed", "sum/later skipped", "/a.test.js failed at a.test.js:9")
	wantCoverage(t, outcome, sumsMeasured)
}

func TestMochaReport(t *testing.T) {
	outcome := Toolchain{}.Test(t.Context(), replay(t, tested("mocha -R dot"), files{
		"npm": `ran mocha 1 '{
		"passes": [{"title": "adds", "fullTitle": "sum adds"}],
		"failures": [{"title": "errs", "err": {"stack": "Error\n    at a.test.js:2:1"}}]}'`,
	}))
	wantTests(t, outcome, "sum/adds passed", "/errs failed at a.test.js:2")
	if !strings.Contains(outcome.NoCoverage, "c8") {
		t.Errorf("got %q", outcome.NoCoverage)
	}
}

func TestBuildReports(t *testing.T) {
	const typeError = `echo "a.ts(4,2): error TS2322: Type 'string' is wrong."; exit 2`
	for name, c := range map[string]struct{ tree, tools files }{
		"tsc": {
			files{"package.json": "{}", "tsconfig.json": `{"references": []}`},
			files{"tsc": `case $* in *showConfig*) echo '{"references": [{"path": "app"}]}';; *app/tsconfig.json*) ` + typeError + ";; esac"},
		},
		"script": {files{"package.json": `{"scripts": {"build": "bundle"}}`}, files{"npm": "echo a.ts:4:1: no; exit 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.tree["a.ts"] = ""
			tooltest.FailsAt(t, Toolchain{}.Build(t.Context(), replay(t, c.tree, c.tools)), "a.ts", 4)
		})
	}
	t.Run("member's syntax", func(t *testing.T) {
		tree := files{"package.json": `{"workspaces": ["p"], "scripts": {"test": "jest"}}`, "p/package.json": `{"name": "p"}`, "p/a.js": "("}
		project := replay(t, tree, files{"node": `read name; [ -z "$name" ] || echo '{"path": "a.js", "line": 1, "message": "no"}'`})
		tooltest.FailsAt(t, Toolchain{}.Build(t.Context(), project), "p/a.js", 1)
	})
}

func TestLintReports(t *testing.T) {
	outcome := Toolchain{}.Lint(t.Context(), replay(t, files{"package.json": "{}", ".eslintrc": "", "biome.json": "", "a.js": ""}, files{
		"eslint": `write --output-file '[{"filePath": "dist/a.js", "messages": [{"severity": 2}]},
			{"filePath": "a.js", "messages": [{"severity": 1, "line": 2, "ruleId": "eqeqeq"}]}]'; exit 1`,
		"biome": "echo '::error title=lint/noDebugger,file=a.js,line=3,col=1::No debugger.'; echo Checked; exit 1",
	}))
	tooltest.FailsAt(t, outcome, "a.js", 3)
	if len(outcome.Problems) != 2 || !outcome.Problems[0].Warning {
		t.Errorf("got %+v", outcome.Problems)
	}
}

func TestSmokeBuildsACopy(t *testing.T) {
	for _, entry := range []string{`"bin": "out.js"`, `"exports": {".": {"import": "./out.js"}}`} {
		t.Run(entry, func(t *testing.T) {
			project := replay(t, files{"p/package.json": `{` + entry + `, "scripts": {"build": "bundle"}}`, "p/a.ts": "", "node_modules/a": ""},
				files{"npm": "[ -f ../node_modules/a ] && echo > out.js", "node": "[ -f out.js ]"})
			project.Dir = "p"
			if tooltest.Passes(t, Toolchain{}.Smoke(t.Context(), project)); project.Code.Exists("p/out.js") {
				t.Error("the build wrote into the tree")
			}
		})
	}
}

func TestWhatCannotBeChecked(t *testing.T) {
	needsZod := tested("jest")
	needsZod["package.json"] = `{"devDependencies": {"jest": "29", "zod": "3"}}`
	for want, c := range map[string]struct{ tree, tools files }{
		"npm is not installed":                       {tested("vitest"), nil},
		"a program is not installed":                 {tested("ava"), files{"npm": "exit 127"}},
		"its results cannot be read":                 {tested("ava"), files{"npm": ""}},
		"vitest wrote no results":                    {tested("vitest"), files{"npm": "ran vitest 0 ''"}},
		"dependencies are not installed (jest, zod)": {needsZod, files{"jest": "echo Cannot find module zod; exit 1"}},
	} {
		t.Run(want, func(t *testing.T) {
			if outcome := (Toolchain{}).Test(t.Context(), replay(t, c.tree, c.tools)); !strings.Contains(outcome.Blocked, want) ||
				outcome.HasFailure() {
				t.Errorf("got %+v", outcome)
			}
		})
	}
}

func TestSilentFailureFails(t *testing.T) {
	project := replay(t, tested("prepare && jest"), files{"npm": "exit 3"})
	if outcome := (Toolchain{}).Test(t.Context(), project); !outcome.HasFailure() {
		t.Errorf("got %+v", outcome)
	}
}

func TestNodeIsMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if outcome := (Toolchain{}).Build(t.Context(), tooltest.Sample(t, "node")); !strings.Contains(outcome.Blocked, "install Node.js") {
		t.Errorf("got %+v", outcome)
	}
}

func TestLintScript(t *testing.T) {
	tree := files{"package.json": `{"scripts": {"lint": "prettier --write . && standard --fix"}}`, "a.js": ""}
	tooltest.FailsAt(t, Toolchain{}.Lint(t.Context(), replay(t, tree, files{"npm": `echo '  a.js:2:7: Unused.'; exit 1`})), "a.js", 2)
}

func TestLintScriptWithoutItsLinter(t *testing.T) {
	project := replay(t, files{"package.json": `{"scripts": {"lint": "standard"}}`, "a.js": ""}, files{"npm": "exit 127"})
	if outcome := (Toolchain{}).Lint(t.Context(), project); !strings.Contains(outcome.Blocked, "npm ci") || outcome.HasFailure() {
		t.Errorf("got %+v", outcome)
	}
}
