package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/dev/testenv"
)

// Each script runs the real tools that it names, on a project that it holds.
func TestStackScripts(t *testing.T) {
	for script, tools := range map[string][]string{
		"behave": {"behave"}, "pytest-bdd": {"pytest-bdd"}, "doctest": {"pytest", "coverage", "ruff"},
		"cucumber": {"cucumber-js", "playwright", "c8"}, "ginkgo": nil,
		"pnpm": {"pnpm"}, "yarn": {"yarn"}, "yarn-pnp": {"yarn4"}, "bun": {"bun"}, "uv": {"pytest", "uv"}, "poetry": {"pytest", "poetry"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			variables := map[string]string{"GINKGO": testenv.Root(".ci", "ginkgo"), "GOPROXY": "off"}
			testenv.Tool(t, "git")
			for _, tool := range tools {
				variables["TOOL"] = testenv.Tool(t, tool)
				switch folder := filepath.Dir(variables["TOOL"]); tool {
				case "c8":
					variables["NODE_MODULES"] = filepath.Dir(folder)
				case "pytest": // An environment that is made offline borrows pytest's packages.
					packages, _ := filepath.Glob(filepath.Join(folder, "..", "lib", "*", "site-packages"))
					variables["PYTHON"], variables["PYTHON_PACKAGES"] = filepath.Join(folder, "python3"), strings.Join(packages, ":")
				}
			}
			if script == "ginkgo" {
				needGinkgo(t)
			}
			testscript.Run(t, testscript.Params{
				Files: []string{filepath.Join("testdata", "stacks", script+".txtar")}, RequireExplicitExec: true,
				Setup: func(env *testscript.Env) error {
					asUser(env)
					for name, value := range variables {
						env.Setenv(name, value)
					}
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
			})
		})
	}
}

func needGinkgo(t *testing.T) {
	t.Helper()
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-modfile="+testenv.Root(".ci", "ginkgo.mod"))
	if download.Env = append(os.Environ(), "GOPROXY=off"); download.Run() != nil {
		testenv.Lacks(t, "Ginkgo; run `go mod download -modfile=.ci/ginkgo.mod`")
	}
}
