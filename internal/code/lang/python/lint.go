package python

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Lint runs ruff, or flake8 where the project chose that, and each type checker that it configures.
func (Toolchain) Lint(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(ctx, base)
	var outcomes []toolchain.Outcome
	hasRuff := p.configured("", "ruff.toml", ".ruff.toml")+p.configured("[tool.ruff", "pyproject.toml") != ""
	hasFlake8 := p.configured("[flake8]", ".flake8", "setup.cfg", "tox.ini")
	if hasFlake8 != "" && p.find("flake8") != "" && (!hasRuff || p.find("ruff") == "") {
		outcomes = append(outcomes, p.lint(ctx, "flake8", flake8Problems, "--config="+filepath.Join(p.Code.Dir, hasFlake8),
			"--format=default", "--extend-exclude=.venv,venv,node_modules", "."))
	} else {
		arguments := []string{"check", "--output-format=json", "--no-fix", "--no-fix-only", "--no-cache", "."}
		if !hasRuff {
			// ruff's defaults change with its version, and hold rules of style that this project never chose.
			arguments = append(arguments, "--select=E4,E7,E9,F")
		}
		outcomes = append(outcomes, p.lint(ctx, "ruff", ruffProblems, arguments...))
	}
	if config := p.mypySettings(); config != "" {
		outcomes = append(outcomes, p.excuse(ctx, p.lint(ctx, "mypy", mypyProblems, p.mypyArguments(config)...)))
	}
	if p.hasPyright() {
		outcomes = append(outcomes, p.excuse(ctx, p.lint(ctx, "pyright", pyrightProblems, "--outputjson", "--pythonpath", p.interpreter)))
	}
	return toolchain.Join(outcomes...)
}

func (p *project) mypySettings() string {
	return cmp.Or(p.configured("", "mypy.ini", ".mypy.ini"), p.configured("[tool.mypy", "pyproject.toml"), p.configured("[mypy]", "setup.cfg"))
}

func (p *project) hasPyright() bool {
	return p.configured("", "pyrightconfig.json")+p.configured("[tool.pyright", "pyproject.toml") != ""
}

// configured gives the nearest of the files, in the project's folder or above, that holds a text.
func (p *project) configured(mark string, names ...string) string {
	for _, dir := range toolchain.Upward(p.Dir) {
		for _, name := range names {
			if text, err := p.Code.Read(path.Join(dir, name)); err == nil && strings.Contains(text, mark) {
				return path.Join(dir, name)
			}
		}
	}
	return ""
}

var mypyTargets = lazy.Regexp(`(?m)^(files|packages|modules)\s*=`)

// mypyArguments names the product code unless the settings say what to check.
func (p *project) mypyArguments(config string) []string {
	arguments := []string{
		"--config-file=" + filepath.Join(p.Code.Dir, config), "--python-executable=" + p.interpreter,
		"--no-pretty", "--show-column-numbers", "--no-install-types",
	}
	text, _ := p.Code.Read(config) // It was read a moment ago.
	_, section, _ := strings.Cut(strings.Replace(text, "[tool.mypy]", "[mypy]", 1), "[mypy]")
	if section, _, _ = strings.Cut(section, "\n["); path.Dir(config) == p.Dir && mypyTargets().MatchString(section) {
		return arguments
	}
	var targets []string
	for _, name := range p.sources() {
		top, _, _ := strings.Cut(name, "/")
		targets = append(targets, "./"+top)
	}
	if len(targets) == 0 {
		targets = []string{"."}
	}
	return append(arguments, distinct(targets)...)
}

// A reader gives the problems in a linter's output, with their paths as printed.
type reader func(output string) ([]toolchain.Problem, error)

func (p *project) lint(ctx context.Context, tool string, read reader, arguments ...string) toolchain.Outcome {
	program := p.find(tool)
	if program == "" {
		return toolchain.Outcome{Tool: tool, Blocked: tool + " is not installed; install it with " + p.install(tool)}
	}
	// With the project on PYTHONPATH, mypy would take it for an installed package and hide its errors.
	r := p.run(ctx, tool,
		proc.Command{Args: append([]string{program}, arguments...), Env: []string{"PYTHONDONTWRITEBYTECODE=1", "npm_config_offline=true"}})
	var err error
	if r.Problems, err = read(r.Result.Stdout); err != nil && r.Result.ExitCode == 0 && r.Blocked == "" {
		r.Blocked = tool + " wrote no report that can be read"
	}
	if r.Result.ExitCode == 1 && len(r.Problems) > 0 {
		r.Result.ExitCode = 0 // The report explains it, even if its errors are all in files that are not judged.
	}
	for i := range r.Problems {
		r.Problems[i].Path = p.Path(r.Problems[i].Path)
	}
	r.Problems = slices.DeleteFunc(r.Problems, func(problem toolchain.Problem) bool {
		return !p.Code.Has(problem.Path) ||
			slices.ContainsFunc(p.nested, func(dir string) bool { return strings.HasPrefix(problem.Path, p.File(dir)+"/") })
	})
	return r.Finish()
}

func ruffProblems(output string) ([]toolchain.Problem, error) {
	var findings []struct {
		Code, Message, Filename, Severity string
		Location                          struct{ Row, Column int }
	}
	err := json.Unmarshal([]byte(output), &findings)
	var problems []toolchain.Problem
	for _, f := range findings {
		problems = append(problems, toolchain.Problem{
			Path: f.Filename, Line: f.Location.Row, Column: f.Location.Column,
			Code: cmp.Or(f.Code, "ruff"), Message: f.Message, Warning: f.Severity == "warning",
		})
	}
	return problems, err
}

func pyrightProblems(output string) ([]toolchain.Problem, error) {
	var report struct {
		GeneralDiagnostics []struct {
			File, Severity, Message, Rule string
			Range                         struct{ Start struct{ Line, Character int } }
		}
	}
	err := json.Unmarshal([]byte(output), &report)
	var problems []toolchain.Problem
	for _, d := range report.GeneralDiagnostics {
		if d.Severity != "information" {
			problems = append(problems, toolchain.Problem{
				Path: d.File, Line: d.Range.Start.Line + 1, Column: d.Range.Start.Character + 1,
				Code: cmp.Or(d.Rule, "pyright"), Message: d.Message, Warning: d.Severity == "warning",
			})
		}
	}
	return problems, err
}

var (
	mypyLine   = lazy.Regexp(`(?m)^(.+?):(\d+):(?:(\d+):)? error: (.*?)(?:  \[([\w-]+)\])?\r?$`)
	flake8Line = lazy.Regexp(`(?m)^(.+?):(\d+):(\d+): (\w+) (.*?)\r?$`)
)

func mypyProblems(output string) ([]toolchain.Problem, error) {
	return lists.Map(mypyLine().FindAllStringSubmatch(output, -1), func(m []string) toolchain.Problem {
		return problemAt(m, cmp.Or(m[5], "mypy"), m[4])
	}), nil
}

func flake8Problems(output string) ([]toolchain.Problem, error) {
	return lists.Map(flake8Line().FindAllStringSubmatch(output, -1),
		func(m []string) toolchain.Problem { return problemAt(m, m[4], m[5]) }), nil
}

// problemAt takes a match whose first groups are a file, a line and a column.
func problemAt(m []string, code, message string) toolchain.Problem {
	return toolchain.Problem{Path: m[1], Line: toolchain.Number(m[2]), Column: toolchain.Number(m[3]), Code: code, Message: message}
}
