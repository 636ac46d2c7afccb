//go:build unix

package javascript

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func nodeTestOf(name, condition string) string {
	return "require('node:test')('" + name + "', () => require('node:assert').ok(" + condition + "));\n"
}

// scripted makes a package with scripts and further files.
func scripted(t *testing.T, scripts, more files) *toolchain.Project {
	t.Helper()
	testenv.Tool(t, "npm")
	manifest, err := json.Marshal(map[string]any{"name": "shop", "version": "1.2.3", "scripts": scripts})
	if err != nil {
		t.Fatal(err)
	}
	tree := files{"package.json": string(manifest), "lib/sum.js": sumSource}
	maps.Copy(tree, more)
	return tooltest.Files(t, tree)
}

func TestTheScriptIsRunAsItIs(t *testing.T) {
	t.Parallel()
	tests := files{
		"test/good.js": nodeTestOf("good", "process.env.npm_package_version === '1.2.3' && !/hook/.test(process.env.NODE_OPTIONS)"),
		"test/bad.js":  nodeTestOf("bad", "false"), "run.sh": "node --test test/good.js\n",
	}
	const good, bad = "node --test test/good.js", "node --test test/bad.js"
	for name, c := range map[string]struct {
		scripts files
		want    string
	}{
		"posttest":         {files{"test": good, "posttest": bad}, "FAIL test/bad.js:1 bad*"},
		"a later step":     {files{"test": good + " && exit 4"}, "FAIL npm test* exited with 4*"},
		"an inner pre":     {files{"test": "npm run unit", "unit": good, "preunit": "exit 5"}, "FAIL npm test exited with 5*"},
		"a hidden failure": {files{"test": bad + " | cat || true"}, "FAIL test/bad.js:1 bad*"},
		"cd":               {files{"test": "cd test && node --test --watch good.js"}, "PASS npm test (node --test)"},
		"own options":      {files{"test": "NODE_OPTIONS=--no-warnings sh run.sh"}, "PASS npm test (node --test)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tooltest.Says(t, Toolchain{}.Test(t.Context(), scripted(t, c.scripts, tests)), c.want)
		})
	}
}

func TestARootRunsItsMembersOnce(t *testing.T) {
	t.Parallel()
	project := scripted(t, nil, files{
		"package.json":     `{"workspaces": ["p/*"], "scripts": {"test": "npm test --workspace p/a"}}`,
		"p/a/package.json": `{"name": "a", "scripts": {"test": "node --test"}}`, "p/a/sum.js": sumSource,
		"p/a/a.test.js":    nodeTestOf("adds", "require('./sum').sum(1, 2) === 3"),
		"p/b/package.json": `{"name": "b", "scripts": {"test": "node --test"}}`, "p/b/b.test.js": nodeTestOf("other", "true"),
	})
	outcome := Toolchain{}.Test(t.Context(), project)
	wantTests(t, outcome, "/adds passed")
	wantCoverage(t, outcome, "lib/sum.js 0/4, p/a/sum.js 3/4")
	if !slices.Equal(outcome.Tested, []string{"p/a"}) {
		t.Errorf("tested %q", outcome.Tested)
	}
}

func TestThresholdsHoldWhereTheProjectMeasures(t *testing.T) {
	t.Parallel()
	project := scripted(t, files{"test": "jest --coverage"}, files{
		"jest.config.json": `{"coverageThreshold": {"global": {"lines": 100}}}`,
		"sum.test.js":      "it('adds', () => expect(require('./lib/sum').sum(1, 2)).toBe(3));\n",
	})
	link(t, project.Code.Dir, "jest")
	tooltest.Says(t, Toolchain{}.Test(t.Context(), project), "FAIL * exited with 1*threshold*")
}

func TestLintScriptFixesNothingAndItsExitCodeCounts(t *testing.T) {
	t.Parallel()
	const source = "let a = 1;\nmodule.exports = a;\n"
	project := scripted(t, files{"lint": "eslint --fix --max-warnings 0 a.js"}, files{
		"eslint.config.js": `module.exports = [{rules: {"prefer-const": "warn"}}];`, "a.js": source,
	})
	link(t, project.Code.Dir, "eslint")
	tooltest.Says(t, Toolchain{}.Lint(t.Context(), project), "FAIL a.js:1 * | npm run lint exited with 1*")
	if text, _ := tooltest.Open(t, project.Code.Dir).Code.Read("a.js"); text != source {
		t.Errorf("the source became %q", text)
	}
}

func TestBuildScriptRunsBesideTheTypeCheck(t *testing.T) {
	t.Parallel()
	project := scripted(t, files{"build": "true", "postbuild": "exit 6"}, files{
		"tsconfig.json": `{"compilerOptions": {"types": [], "lib": ["es5"], "skipLibCheck": true}}`, "a.ts": "export const a = 1;\n",
	})
	link(t, project.Code.Dir, "tsc")
	tooltest.Says(t, Toolchain{}.Build(t.Context(), project), "FAIL npm run build exited with 6*")
}
