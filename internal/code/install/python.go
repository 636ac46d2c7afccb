package install

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
)

type pyproject struct {
	Project struct {
		Dependencies []string
		Dynamic      []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV struct {
			Workspace struct{ Members, Exclude []string }
		}
		Poetry map[string]any
	}
}

func readPyproject(at folder) (file pyproject) {
	_ = toml.Unmarshal([]byte(at.text("pyproject.toml")), &file) // The installer or the build reports a file that is broken.
	return file
}

// testNames are those of the extras, groups and files of requirements that a project's tests and linters need.
// All of them together may conflict, or bring what only its documents or a graphics card need.
var testNames = []string{"dev", "develop", "development", "test", "tests", "testing", "lint"}

func forTests[T any](named map[string]T) []string {
	return lists.Filter(testNames, func(name string) bool {
		_, found := named[name]
		return found
	})
}

func pythonRecipe(at folder) *recipe {
	if at.has("pyproject.toml") {
		for _, top := range at.upward()[1:] {
			members := readPyproject(top).Tool.UV.Workspace
			if top.includes(at, append(members.Members, lists.Prefixed("!", members.Exclude)...)) {
				at = top
			}
		}
	}
	file, environment, python := readPyproject(at), filepath.Join(at.dir, ".venv"), pythonIn(at)
	r := &recipe{in: at, tool: "python", env: []string{"VIRTUAL_ENV=" + environment, "UV_PROJECT_ENVIRONMENT=" + environment}}
	add, create := []string{python, "-m", "pip", "install"}, []string{systemPython(), "-m", "venv", ".venv"}
	extras := lists.Prefixed("--extra=", forTests(file.Project.Extras))
	switch wanted := requirements(at, file); {
	case at.has("uv.lock"), len(file.Tool.UV.Workspace.Members) > 0:
		sync := slices.Concat([]string{"uv", "sync", "--all-packages"}, extras, lists.Prefixed("--group=", forTests(file.Groups)))
		if at.has("uv.lock") {
			sync = append(sync, "--locked")
		}
		r.steps, add = [][]string{sync}, []string{"uv", "pip", "install", "--python", python}
	case at.has("poetry.lock"), file.Tool.Poetry["dependencies"] != nil:
		install := slices.Concat([]string{"poetry", "install", "--no-interaction"}, lists.Prefixed("--extras=", forTests(file.Project.Extras)))
		r.steps = [][]string{create, install}
	case wanted != nil, isPackage(at):
		if r.steps = [][]string{create}; wanted != nil {
			r.steps = append(r.steps, slices.Concat(add, wanted))
		}
		// A package may read its own version, or its tests start its scripts.
		if isPackage(at) && !slices.Contains(wanted, "--editable") {
			r.extras = [][]string{slices.Concat(add, []string{"--no-deps", "--editable", "."})}
		}
	default:
		return nil
	}
	// The new environment hides the server's own. What the project has installed stays at its version.
	tools := []string{"pytest", "coverage"}
	if at.has("manage.py") {
		tools = append(tools, "pytest-django")
	}
	r.extras = append(r.extras, slices.Concat(add, tools))
	return r
}

func pythonIn(at folder) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(at.dir, ".venv", "Scripts", "python.exe")
	}
	return filepath.Join(at.dir, ".venv", "bin", "python")
}

func isPackage(at folder) bool {
	return at.has("setup.py") || strings.Contains(at.text("pyproject.toml"), "[build-system]")
}

func systemPython() string {
	if proc.Installed("python3") {
		return "python3"
	}
	return "python"
}

// requirements gives pip's arguments for a project that has no lock file of uv or Poetry.
func requirements(at folder, file pyproject) (arguments []string) {
	names := []string{"requirements.txt"}
	for _, name := range testNames {
		names = append(names, "requirements-"+name+".txt", "requirements_"+name+".txt", name+"-requirements.txt", "requirements/"+name+".txt")
	}
	for _, name := range names {
		if at.has(name) {
			arguments = append(arguments, "-r", name)
		}
	}
	extras := forTests(file.Project.Extras)
	listed := slices.Clone(file.Project.Dependencies)
	for _, name := range extras {
		listed = append(listed, file.Project.Extras[name]...)
	}
	for _, name := range forTests(file.Groups) {
		listed = append(listed, groupMembers(file, name, 4)...)
	}
	// Pinned requirements may have hashes, beside which pip takes nothing else.
	if strings.Contains(at.text("requirements.txt"), "--hash=") {
		return arguments
	}
	if isPackage(at) && (at.has("setup.py", "setup.cfg") || listed != nil || file.Project.Dynamic != nil) {
		// An extra that a package lacks is only a warning.
		arguments = append(arguments, "--editable", ".["+strings.Join(testNames, ",")+"]")
	}
	return append(arguments, lists.Filter(listed, func(requirement string) bool { return !strings.HasPrefix(requirement, "-") })...)
}

// groupMembers follows the groups that one includes, to a depth that ends a cycle.
func groupMembers(file pyproject, group string, depth int) (members []string) {
	for _, entry := range file.Groups[group] {
		switch entry := entry.(type) {
		case string:
			members = append(members, entry)
		case map[string]any:
			if included, _ := entry["include-group"].(string); depth > 0 {
				members = append(members, groupMembers(file, included, depth-1)...)
			}
		}
	}
	return members
}
