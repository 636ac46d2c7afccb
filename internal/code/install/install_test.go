package install_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/install"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// withTools leaves only some programs on PATH. Each notes its folder and arguments, and then runs a script.
func withTools(t *testing.T, script string, names ...string) (noted func() string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		testenv.Lacks(t, "sh")
	}
	folder := t.TempDir()
	program := "#!/bin/sh\nPATH=/usr/bin:/bin\necho \"$(basename \"$PWD\"): $(basename \"$0\") $*\" >>" + folder + "/log\n" +
		"[ \"$2\" != venv ] || { mkdir -p .venv/bin; cp \"$0\" .venv/bin/python; }\n" + script
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(program), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", folder)
	return func() string {
		log, _ := os.ReadFile(folder + "/log") // There is none if nothing ran.
		return string(log)
	}
}

func project(t *testing.T, dir string, timeout time.Duration, files ...string) *toolchain.Project {
	t.Helper()
	tree := testenv.NewTree(t)
	for i := 0; i < len(files); i += 2 {
		tree.Write("top/"+files[i], files[i+1])
	}
	code, err := codebase.Open(t.Context(), filepath.Join(tree.Dir, "top"), codebase.Options{All: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { code.Close() })
	if timeout > 0 {
		t.Cleanup(install.Into(code.Dir, timeout))
	}
	return &toolchain.Project{Code: code, Dir: dir}
}

const needsOne = `{"dependencies": {"a": "1"}}`

func TestEachProjectIsInstalledOnceByItsOwnTool(t *testing.T) {
	for _, c := range []struct {
		dir, want string
		files     []string
	}{
		{".", "top: npm ci", []string{"package.json", needsOne, "package-lock.json", "", "bun.lock", ""}},
		{".", "top: npm install --no-package-lock", []string{"package.json", needsOne}},
		{".", "", []string{"package.json", "{}", "pyproject.toml", "[tool.ruff]", "Cargo.toml", "", "go.mod", "module a", "pom.xml", ""}},
		{".", "top: yarn install", []string{
			"package.json", `{"packageManager": "yarn@4", "workspaces": ["a"]}`, "yarn.lock", "", "pnpm-lock.yaml", "",
		}},
		{"p/a", "top: pnpm install --frozen", []string{"pnpm-workspace.yaml", "packages: [p/*]", "pnpm-lock.yaml", "", "p/a/package.json", "{}"}},
		{"p/a", "top: npm ci", []string{
			"package.json", `{"workspaces": {"packages": ["./p/*"]}}`, "package-lock.json", "", "p/a/package.json", "{}",
		}},
		{"p/a", "a: npm install", []string{"package.json", `{"workspaces": ["p/*", "!p/a"]}`, "p/a/package.json", needsOne}},
		{"a", "top: uv sync --all-packages --extra=test --group=lint --locked\ntop: uv pip install", []string{
			"pyproject.toml",
			"project.optional-dependencies = {test = [], gpu = []}\ndependency-groups.lint = []\ntool.uv.workspace.members = ['a']",
			"uv.lock", "", "a/pyproject.toml", "",
		}},
		{".", "top: poetry install --no-interaction\ntop: python -m pip install pytest coverage\n", []string{"poetry.lock", ""}},
		{".", "pip install -r requirements.txt -r requirements/test.txt\ntop: python -m pip install pytest coverage pytest-django", []string{
			"requirements.txt", "a", "requirements/test.txt", "b", "requirements/docs.txt", "c", "manage.py", "",
		}},
		{".", "pip install -r requirements.txt\n", []string{"requirements.txt", "a==1 --hash=sha256:0", "setup.py", ""}},
		{".", "lint] a b c\n", []string{"pyproject.toml", "[build-system]\n[project]\ndependencies = ['a', '--target=/']\n" +
			"optional-dependencies.dev = ['b']\n[dependency-groups]\ntest = [{include-group = 'more'}]\nmore = ['c']"}},
		{".", "venv .venv\ntop: python -m pip install --no-deps --editable .\n", []string{"pyproject.toml", "[build-system]"}},
		{".", "top: go mod download", []string{"go.mod", "module a\nrequire b v1.0.0"}},
		{"a", "top: cargo fetch --locked", []string{"Cargo.lock", "", "a/Cargo.toml", ""}},
		{"a", "top: bundle install", []string{"Gemfile", "", "a/spec/a_spec.rb", ""}},
		{"docs", "", []string{"docs/Gemfile", ""}},
		{".", "top: composer install", []string{"composer.json", "{}"}},
	} {
		t.Run(strings.Join(strings.Fields(c.want), " "), func(t *testing.T) {
			p := project(t, c.dir, time.Minute, c.files...)
			noted := withTools(t, `[ "$1" != check ]`, "npm", "pnpm", "yarn", "uv", "poetry", "python3", "go", "cargo", "bundle", "composer")
			blocked, first := install.Ensure(t.Context(), p), noted()
			if install.Ensure(t.Context(), p); blocked != "" || !strings.Contains(first, c.want) || c.want == "" && first != "" || noted() != first {
				t.Errorf("blocked %q after\n%s", blocked, noted())
			}
		})
	}
}

func TestAFailedInstallSaysWhyEachTime(t *testing.T) {
	for _, c := range []struct {
		tool, script, want string
		timeout            time.Duration
	}{
		{"pnpm", "", "npm is not installed on the server", time.Minute},
		{"npm", "printf 'npm error Missing: a@1\\nnpm error A complete log\\n' >&2; exit 1", "exited with 1: Missing: a@1", time.Minute},
		{"npm", "sleep 60", "passed the server's --install-timeout of 50ms", 50 * time.Millisecond},
	} {
		t.Run(c.want, func(t *testing.T) {
			p := project(t, ".", c.timeout, "package.json", needsOne, "package-lock.json", "")
			withTools(t, c.script, c.tool)
			if first := install.Ensure(t.Context(), p); !strings.HasSuffix(first, c.want) || install.Ensure(t.Context(), p) != first {
				t.Errorf("got %q", first)
			}
		})
	}
}

func TestNothingIsInstalledIntoAUsersFolder(t *testing.T) {
	p := project(t, ".", 0, "package.json", needsOne)
	if noted := withTools(t, "", "npm"); install.Ensure(t.Context(), p) != "" || noted() != "" {
		t.Errorf("ran %s", noted())
	}
}

func TestOnlyACheckoutsEnvironmentIsActivated(t *testing.T) {
	for timeout, want := range map[time.Duration]bool{0: false, time.Minute: true} {
		p := project(t, "api", timeout, ".venv/pyvenv.cfg", "", "api/a.py", "")
		got := strings.Join(install.Variables(p), " ")
		if strings.Contains(got, "PATH="+filepath.Join(p.Code.Dir, ".venv")) != want {
			t.Errorf("with a time limit of %s, got %q", timeout, got)
		}
	}
}
