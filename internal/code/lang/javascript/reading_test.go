package javascript

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func describe(test toolchain.TestResult) string {
	status := map[toolchain.TestStatus]string{
		toolchain.Passed: "passed", toolchain.Skipped: "skipped",
		toolchain.Failed: fmt.Sprintf("failed at %s:%d", test.FailurePath, test.FailureLine),
	}
	return test.Suite + "/" + test.Name + " " + status[test.Status]
}

func describeCoverage(coverage []toolchain.FileCoverage) string {
	var parts []string
	for _, file := range coverage {
		parts = append(parts, fmt.Sprintf("%s %d/%d", file.Path, file.Covered, file.Total))
	}
	return strings.Join(parts, ", ")
}

func TestDetect(t *testing.T) {
	const named, tested = `{"name": "a"}`, `{"name": "a", "scripts": {"test": "vitest"}}`
	for name, c := range map[string]struct {
		files files
		want  []string
	}{
		"only tooling": {files{"package.json": named, "eslint.config.js": "", "scripts/release.js": "", "web/static/a.js": ""}, nil},
		"two packages": {files{"a/package.json": named, "a/a.js": "", "b/package.json": named, "b/src/b.ts": ""}, []string{"a", "b"}},
		"marker, fixture": {files{
			"package.json": named, "esm/package.json": `{"type": "module"}`, "esm/a.js": "",
			"test/fixtures/a/package.json": named, "test/fixtures/a/a.js": "",
		}, []string{"."}},
		"delegating root": {files{
			"package.json": `{"workspaces": ["p/*"], "scripts": {"test": "npm test --workspaces"}}`, "p/a/package.json": named, "p/a/a.js": "",
		}, []string{".", "p/a"}},
		"testing root": {files{
			"package.json": tested, "pnpm-workspace.yaml": "packages: ['p/*', '!p/c']", "p/a/package.json": named, "p/a/a.js": "",
			"p/b/package.json": tested, "p/b/b.js": "", "p/c/package.json": named, "p/c/c.js": "",
		}, []string{".", "p/b", "p/c"}},
		"broken manifest":  {files{"a/package.json": "{", "a/a.js": ""}, []string{"a"}},
		"byte order marks": {files{"a/package.json": "\ufeff" + named, "a/a.js": ""}, []string{"a"}},
	} {
		if got := (Toolchain{}).Detect(tooltest.Files(t, c.files).Code); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestScopeOfCoverage(t *testing.T) {
	for config, isOwn := range map[string]bool{
		`export default {test: {coverage: {include: ["src/a.ts"]}}}`:        true,
		`export default {test: {coverage: {all: true}, include: ["test"]}}`: false,
	} {
		p := open(tooltest.Files(t,
			files{"package.json": "{}", "src/a.ts": "", "vitest.config.ts": config, "node_modules/@vitest/coverage-v8/a": ""}))
		if scope := strings.Join(p.vitest().Scope, " "); strings.Contains(scope, "--coverage.include=src/**") == isOwn {
			t.Errorf("%s: %s", config, scope)
		}
	}
}

func TestNoTests(t *testing.T) {
	outcome := Toolchain{}.Test(t.Context(), tooltest.Files(t, files{
		"package.json": `{"scripts": {"test": "echo fine"}}`, "types.ts": "export interface A { a: string }\n", "twice.js": unloaded,
	}))
	wantTests(t, outcome)
	wantCoverage(t, outcome, "twice.js 0/2")
}

func TestBrokenManifest(t *testing.T) {
	tooltest.FailsAt(t,
		Toolchain{}.Build(t.Context(), tooltest.Files(t, files{"package.json": "{\n\"name\": \"a\",\n}", "a.js": ""})), "package.json", 3)
}

func TestStepsThatDoNotApply(t *testing.T) {
	for _, extra := range []string{"index.html", "README.md"} {
		project := tooltest.Files(t, files{"package.json": `{"scripts": {"start": "vite"}}`, "src/a.js": "", extra: ""})
		if lint, smoke := (Toolchain{}).Lint(t.Context(), project), (Toolchain{}).Smoke(t.Context(), project); lint.Skipped == "" ||
			smoke.Skipped == "" {
			t.Errorf("got %+v and %+v", lint, smoke)
		}
	}
}
