package wiring_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/hook"
	"github.com/specreferee/referee/internal/door/wiring"
)

const (
	claudeFile = ".claude/settings.json"
	geminiFile = ".gemini/settings.json"
)

func wire(t *testing.T, folder string, names ...string) (string, error) {
	t.Helper()
	wish := wiring.Wish{GitHub: slices.Contains(names, "github")}
	wish.Agents = lists.Filter(hook.Agents, func(agent hook.Agent) bool { return slices.Contains(names, agent.Name) })
	lines, err := wiring.Init(t.Context(), folder, wish)
	return strings.Join(lines, "\n"), err
}

func wantParts(t *testing.T, text string, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err != nil || !strings.Contains(text, part) {
			t.Errorf("%q is missing (%v) from:\n%s", part, err, text)
		}
	}
}

func isSubsequence(short, long string) bool {
	for i := range len(long) {
		short = strings.TrimPrefix(short, long[i:i+1])
	}
	return short == ""
}

func TestSettingsOnlyGainText(t *testing.T) {
	for _, before := range []string{
		"", "{}", `{"z":1e400,"a":"<\u00e9>"}`, "\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"AfterAgent\": []\r\n\t}\r\n}\r\n",
		"// Top\n{\n    \"theme\": \"dark\" // Why\n    /* More */\n} // End", `{"a": [1,], /* , */ }`, `{"a": 1,}`, "{ // Nothing\n}",
		`{"hooks": 1, "hooks": {"AfterAgent": [{"hooks": [{"command": "lint"}]} /* referee hook gemini */]}}`,
	} {
		tree := testenv.NewTree(t, geminiFile, before)
		_, err := wire(t, tree.Dir, "gemini")
		after := tree.Read(geminiFile)
		standard, _ := hujson.Standardize([]byte(strings.TrimPrefix(after, "\ufeff") + "\n"))
		var settings map[string]json.RawMessage
		var events map[string]json.RawMessage
		if err != nil || json.Unmarshal(standard, &settings) != nil || json.Unmarshal(settings["hooks"], &events) != nil ||
			!isSubsequence(before, after) || strings.Contains(before, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n") {
			t.Errorf("%q became this (%v):\n%s", before, err, after)
		}
		wantParts(t, string(events["AfterAgent"]), nil, `"referee hook gemini"`, "600000")
		said, err := wire(t, tree.Dir, "gemini")
		if wantParts(t, said, err, "wired already"); tree.Read(geminiFile) != after {
			t.Errorf("a repeat changed %q", before)
		}
	}
}

func TestAHookThatWasTunedStays(t *testing.T) {
	const tuned = `{"command": "\"/opt/my tools/referee\" hook claude --deadline 1m"}`
	tree := testenv.NewTree(t, claudeFile,
		"{\n\t\"disableAllHooks\": true,\n\t\"hooks\": {\"UserPromptSubmit\": null, \"Stop\": ["+tuned+"]}\n}")
	said, err := wire(t, tree.Dir, "claude")
	wantParts(t, said, err, "added to "+claudeFile, "turns all hooks off")
	wantParts(t, tree.Read(claudeFile), nil, "["+tuned+"]", "\t\t\"command\": \"referee hook claude --start\"")
}

func TestOnlyAHookThatJudgesCountsAsWired(t *testing.T) {
	for command, want := range map[string]int{
		"referee hook --deadline 5m claude": 0, "referee hook --relay Claude && notify --start": 0,
		"referee hook claude --start": 1, "referee hook --start claude": 1, "referee hook codex && claude": 1,
	} {
		tree := testenv.NewTree(t, claudeFile, `{"hooks": {"Stop": [{"command": "`+command+`"}]}}`)
		if _, err := wire(t, tree.Dir, "claude"); err != nil || strings.Count(tree.Read(claudeFile), `"referee hook claude"`) != want {
			t.Errorf("%q became this (%v):\n%s", command, err, tree.Read(claudeFile))
		}
	}
	said, err := wire(t, testenv.NewTree(t, ".kiro/hooks/referee.json", `{"hooks": [{"enabled": false}]}`).Dir, "kiro")
	wantParts(t, said, err, "is not enabled")
}

func TestBadSettingsAreRefusedAndNothingIsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": }": "line 2", "[]": "no JSON object", "{} // Why": "has a comment", `{"hooks": []}`: "hooks must be an object",
		`{"hooks": {"Stop": {}}}`: "hooks.Stop must be a list", strings.Repeat("[", 200_000): "too large",
	} {
		tree := testenv.NewTree(t, ".codex/hooks.json", text)
		_, err := wire(t, tree.Dir, "claude", "codex")
		if wantParts(t, fmt.Sprint(err), nil, ".codex/hooks.json", want); tree.Read(".codex/hooks.json") != text || tree.Read(claudeFile) != "" {
			t.Errorf("something was written beside %.40q", text)
		}
	}
}

func TestLinksAreFollowedOnlyInsideTheTree(t *testing.T) {
	outside := testenv.NewTree(t, "settings.json", "{}")
	for link, target := range map[string]string{
		".claude": outside.Dir, claudeFile: filepath.Join(outside.Dir, "settings.json"), ".codex": ".git", ".github": "nowhere",
		geminiFile: "../shared.json",
	} {
		tree := testenv.NewTree(t, "shared.json", "{}", ".git/description", "", filepath.Dir(link)+"/keep", "")
		if err := os.Symlink(target, filepath.Join(tree.Dir, link)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
		_, err := wire(t, tree.Dir, "claude", "codex", "gemini", "github")
		if link != geminiFile {
			wantParts(t, fmt.Sprint(err), nil, "behind a link")
		} else {
			wantParts(t, tree.Read("shared.json"), err, "referee hook gemini")
		}
		if kept, _ := os.Readlink(filepath.Join(tree.Dir, link)); kept != target || outside.Read("settings.json") != "{}" {
			t.Errorf("the link %s was replaced, or written through", link)
		}
	}
}

func TestTheWorkflowGoesToTheTopOfTheRepository(t *testing.T) {
	const other = "jobs: {a: {steps: [{uses: actions/checkout@v5}]}}"
	tree := testenv.NewTree(t, "apps/my: shop/README.md", "Shop", ".github/workflows/referee.yml", other).Commit("Begin")
	tree.Git("branch", "-m", "trunk")
	project := filepath.Join(tree.Dir, "apps", "my: shop")
	said, err := wire(t, project, "github", "copilot", "kiro")
	wantParts(t, said, err, "wrote .github/hooks/referee.json", "wrote apps/my: shop/.kiro/hooks/referee.json", "--relay")
	wantParts(t, tree.Read(".github/workflows/referee-apps-my-shop.yml"), nil, `directory: "apps/my: shop"`, `branches: ["trunk"]`)
	if said, err = wire(t, project, "github", "copilot", "kiro"); strings.Count(said, "wired already") != 3 {
		t.Errorf("a repeat said this (%v):\n%s", err, said)
	}
	_, err = wire(t, tree.Dir, "github")
	wantParts(t, fmt.Sprint(err)+tree.Read(".github/workflows/referee.yml"), nil, "is another workflow", other)
}

func TestTheSurveySaysWhatIsMissingAndHowEachProgramStarts(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("JAVA_HOME", "")
	t.Setenv("VIRTUAL_ENV", "")
	tree := testenv.NewTree(t,
		"specs/001-a/spec.md", "# A\n\n## Requirements\n\n- **FR-001**: System MUST list orders.\n", "specs/001-a/tasks.md", "- [ ] T001 List\n",
		"specs/002-b/spec.md", "Nothing yet.",
		".referee.yaml", "projects:\n  own:\n    smoke: ./serve\n", "own/go.mod", "module own", "own/main.go", "package main\nfunc main() {}",
		"go/go.mod", "module shop", "go/.golangci.yml", "", "go/tools/main.go", "package main\nfunc main() {}",
		"go/cmd/api/main.go", "package main\nimport \"shop/web\"\nfunc main() { web.Run() }",
		"go/cmd/cli/main.go", "package main\nfunc main() {}",
		"go/web/web.go", "package web\nimport \"net/http\"\nfunc Run() { http.ListenAndServe(\"\", nil) }",
		"js/package.json", `{"bin": "cli.js", "scripts": {"start": "node app.js"}, "dependencies": {"an-absent-one": "1"}}`,
		"js/app.js", "app.listen(1)",
		"py/pyproject.toml", "[tool.mypy]\n[project.scripts]\ntool = 'tool:main'",
		"py/main.py", "app = FastAPI()", "py/tool.py", "import argparse",
		"py/manage.py", "setdefault('DJANGO_SETTINGS_MODULE', 'site')",
		"rs/Cargo.toml", "[package]", "rs/src/main.rs", "fn main() { TcpListener::bind(a) }",
		"java/pom.xml", "<project></project>", "java/src/main/java/Main.java", "class Main { public static void main(String[] a) {} }",
	)
	said, err := wire(t, tree.Dir)
	wantParts(t, said, err, "specs/001-a/spec.md: 1 requirement, 1 task (1 open)",
		"Cannot be read: specs/002-b/spec.md", "Nothing was written",
		"git is not installed", "go is not installed; get it", "golangci-lint is not installed", "node is not installed", "(an-absent-one)",
		"python3 is not installed", "pip install mypy ruff", "cargo is not installed", "java is not installed",
		"go run ./cmd/api, as a server", "go run ./cmd/cli, with --help", "(node app.js), as a server", "cli.js, with --help",
		"uvicorn main:app, as a server", "tool:main, with --help", "rs/src/main.rs, as a server", "java Main, with --help", "in own: ./serve")
	if strings.Contains(said, "./tools") || strings.Contains(said, "Go in own: go run") {
		t.Errorf("a program that is not started is listed:\n%s", said)
	}
	_, err = wire(t, tree.Write(".referee.yaml", "budgte: 1m").Dir)
	wantParts(t, fmt.Sprint(err), nil, "budgte")
}
