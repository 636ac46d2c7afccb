package javascript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

type files = map[string]string

// link gives a folder the node_modules that holds a tool on PATH.
func link(tb testing.TB, dir, tool string) {
	tb.Helper()
	testenv.Tool(tb, "node")
	if err := os.Symlink(filepath.Dir(filepath.Dir(testenv.Tool(tb, tool))), filepath.Join(dir, "node_modules")); err != nil {
		tb.Fatal(err)
	}
}

func TestSample(t *testing.T) {
	t.Parallel()
	plant := func(file, old, text string) tooltest.Plant {
		return tooltest.Plant{Edits: []tooltest.Edit{{File: file, Old: old, New: text}}, At: text}
	}
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "node",
		Prepare:     func(tb testing.TB, dir string) { tb.Helper(); link(tb, dir, "vitest") },
		BuildError:  plant("src/fees.ts", "return 0;", `return "none";`),
		FailingTest: plant("src/lending.test.ts", "toBe(50)", "toBe(51)"),
		LintError:   plant("src/loans.ts", "const mostRenewals", "let mostRenewals"),
		CoverageGap: tooltest.Plant{At: "return days", Edits: []tooltest.Edit{{
			File: "src/holds.ts", New: "export function holdDays(queue: number): number {\n  const days = queue * 7;\n  return days + 1;\n}\n",
		}}},
	}.Run(t)
}

func TestSettingsCannotHaveSnapshotsUpdated(t *testing.T) {
	t.Parallel()
	const test = "import { test, expect } from 'vitest';\ntest('a', () => { expect(3).toMatchInlineSnapshot(`4`) });\n"
	project := scripted(t, files{"test": "vitest run"},
		files{"a.test.mjs": test, "vitest.config.mjs": "export default { test: { update: true } }"})
	link(t, project.Code.Dir, "vitest")
	outcome := Toolchain{}.Test(t.Context(), project)
	if after, _ := project.Code.Read("a.test.mjs"); !outcome.HasFailure() || after != test {
		t.Errorf("got %+v, and the test is now %q", outcome, after)
	}
}

// wantTests compares the tests, each as its suite, name, status and, if it failed, place.
func wantTests(t *testing.T, outcome toolchain.Outcome, want ...string) {
	t.Helper()
	var got []string
	for _, test := range outcome.Tests {
		got = append(got, describe(test))
	}
	if !slices.Equal(got, want) || outcome.Blocked != "" || len(outcome.Problems) > 0 {
		t.Errorf("got %q, want %q in %+v", got, want, outcome)
	}
}

func wantCoverage(t *testing.T, outcome toolchain.Outcome, want string) {
	t.Helper()
	if got := describeCoverage(outcome.Coverage); got != want {
		t.Errorf("coverage is %q, want %q (%s)", got, want, outcome.NoCoverage)
	}
}

const (
	sumSource    = "// Adds.\nexports.sum = (a, b) => {\n  if (a < 0) {\n    return 0;\n  }\n  return a + b;\n};\n"
	unloaded     = "// Nothing loads this.\nexports.twice = (a) => {\n  return a * 2;\n};\n"
	sumsMeasured = "lib/sum.js 3/4, lib/twice.js 0/2"
)

func TestJest(t *testing.T) {
	t.Parallel()
	project := tooltest.Files(t, files{
		"package.json": `{"scripts": {"test": "NODE_ENV=test npx jest -u"}, "jest": {"coverageThreshold": {"global": {"lines": 100}}}}`,
		"lib/sum.js":   sumSource, "lib/twice.js": unloaded,
		"lib/sum.test.js": "const { sum } = require('./sum');\ndescribe('sum', () => {\n  it('adds', () => expect(sum(1, 2)).toBe(3));\n" +
			"  it('errs', () => expect(sum(1, 2)).toBe(4));\n  it.todo('later');\n});\n",
	})
	link(t, project.Code.Dir, "jest")
	outcome := Toolchain{}.Test(t.Context(), project)
	wantTests(t, outcome, "sum/adds passed", "sum/errs failed at lib/sum.test.js:4", "sum/later skipped")
	wantCoverage(t, outcome, sumsMeasured)
	if project.Code.Exists("coverage") {
		t.Error("coverage was written into the tree")
	}
}

func TestOnlyNode(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "node")
	project := tooltest.Files(t, files{
		"package.json": `{"main": "lib/sum.js", "scripts": {"test": "node --test test/*.js"}}`,
		"lib/sum.js":   sumSource, "lib/twice.js": unloaded, "test/empty.js": "", "test/crash.js": "\nmissing();\n",
		"test/sum.js": "const { describe, it } = require('node:test');\n" +
			"const assert = require('node:assert');\nconst { sum } = require('../lib/sum');\n" +
			"describe('sum', () => {\n  it('adds', () => assert.equal(sum(1, 2), 3));\n  it('errs', () => assert.equal(sum(1, 2), 4));\n});\n",
	})
	tooltest.Passes(t, Toolchain{}.Build(t.Context(), project))
	tooltest.Passes(t, Toolchain{}.Smoke(t.Context(), project))
	outcome := Toolchain{}.Test(t.Context(), project)
	wantTests(t, outcome, "/test/crash.js failed at test/crash.js:2", "sum/adds passed", "sum/errs failed at test/sum.js:6")
	wantCoverage(t, outcome, sumsMeasured)
}

func TestSyntaxErrors(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "node")
	outcome := Toolchain{}.Build(t.Context(), tooltest.Files(t, files{
		"package.json": "{}", "script.js": "const a = 1;\nconst a = 2;\n", "module.js": "import a from 'a';\n\nlet = = 1;\n",
		"view.js": "export const view = <b>hello</b>;\n", "command.js": "#!/usr/bin/env node\nawait import('a');\n",
	}))
	tooltest.FailsAt(t, outcome, "script.js", 2)
	tooltest.FailsAt(t, outcome, "module.js", 3)
	if len(outcome.Problems) != 2 {
		t.Errorf("got %+v", outcome.Problems)
	}
}

func TestProjectReferences(t *testing.T) {
	t.Parallel()
	project := tooltest.Files(t, files{
		"package.json":      "{}",
		"tsconfig.json":     "{\n// As in a Vite template.\n\"files\": [], \"references\": [{\"path\": \"./tsconfig.app.json\"}]}",
		"tsconfig.app.json": `{"compilerOptions": {"composite": true, "types": [], "lib": ["es5"], "skipLibCheck": true}, "include": ["src"]}`,
		"src/main.ts":       "\nexport const count: number = 'one';\n",
	})
	link(t, project.Code.Dir, "tsc")
	tooltest.FailsAt(t, Toolchain{}.Build(t.Context(), project), "src/main.ts", 2)
	if left, _ := filepath.Glob(project.Abs("*.tsbuildinfo")); left != nil {
		t.Errorf("left %q", left)
	}
}

func TestServerAndCommand(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "node")
	for status, passes := range map[string]bool{"200": true, "404": false} {
		project := tooltest.Files(t, files{
			"package.json": `{"bin": {"shop": "cli.js"}, "scripts": {"start": "node server.js"}}`,
			"cli.js":       "process.exit(process.argv[2] === '--help' ? 0 : 1);\n",
			"server.js": "require('node:fs').writeFileSync(__dirname + '/shop.db', '');\n" +
				"require('node:http').createServer((request, response) => {\n" +
				"  response.writeHead(request.url === '/health' ? " + status + " : 404).end();\n}).listen(process.env.PORT, '127.0.0.1');\n",
		})
		outcome := Toolchain{}.Smoke(t.Context(), project)
		if outcome.HasFailure() == passes || outcome.Blocked != "" ||
			!strings.Contains(outcome.Tool, "--help") || project.Code.Exists("shop.db") {
			t.Errorf("with %s: %+v", status, outcome)
		}
	}
}

func TestPlainAssertions(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "node")
	outcome := Toolchain{}.Test(t.Context(), tooltest.Files(t, files{
		"package.json": `{"scripts": {"test": "node test/sum.js"}}`, "lib/sum.js": sumSource, "lib/twice.js": unloaded,
		"test/sum.js": "const assert = require('assert');\nassert.equal(require('../lib/sum').sum(1, 2), 3);\n",
	}))
	wantTests(t, outcome, "/test/sum.js passed")
	wantCoverage(t, outcome, sumsMeasured)
}
