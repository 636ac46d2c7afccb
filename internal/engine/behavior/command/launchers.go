package command

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// What the driver keeps in the private folder.
const (
	homeFolder = ".referee/home"
	tempFolder = ".referee/tmp"
	builtFile  = ".referee/program"
)

// starter gives the words that start the program from the private folder, as shell text.
func (d *driver) starter(ctx context.Context) (text string, err error) {
	if d.program.start == nil {
		d.program.start, err = d.adapt(ctx)
	}
	return quoteAll(d.program.start), err
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// adapt tells a launcher where the project is, since it would look in the working folder.
func (d *driver) adapt(ctx context.Context) ([]string, error) {
	p := d.program
	start, err := p.locate()
	if err != nil {
		return nil, err
	}
	variables, runs := p.variables, len(start) > 1 && start[1] == "run"
	switch tool := toolName(start[0]); {
	case tool == "go" && runs:
		start, err = d.build(ctx)
	case tool == "cargo" && runs:
		start = append(slices.Insert(start, 2, "--quiet", "--manifest-path", within(p.home, "Cargo.toml")), "--")
	case tool == "npm" && len(start) > 1:
		start = append(slices.Insert(start, 1, "--silent", "--prefix", p.home), "--")
	case tool == "npx":
		start = slices.Insert(start, 1, "--prefix", p.home)
	case isOneOf(tool, "uv poetry") && runs:
		start = slices.Insert(start, 1, "--project", p.home)
	case isOneOf(tool, "pnpm yarn") && len(start) > 1:
		start = slices.Insert(start, 1, "--silent", map[string]string{"pnpm": "--dir", "yarn": "--cwd"}[tool], p.home)
	}
	if slices.Contains(start, "-m") {
		variables = append(slices.Clone(variables), "PYTHONPATH="+p.home+string(os.PathListSeparator)+within(p.home, "src"))
	}
	if err != nil || variables == nil {
		return start, err
	}
	return slices.Concat([]string{"env"}, variables, start), nil
}

// build stands in for `go run`, which works only inside its module and hides the program's exit code.
func (d *driver) build(ctx context.Context) ([]string, error) {
	const buildTime = 5 * time.Minute
	p, binary := d.program, filepath.Join(d.setting.Folder, builtFile)
	result, err := proc.Run(ctx, proc.Command{
		Args: slices.Concat([]string{p.head[0], "build", "-buildvcs=false", "-o", binary}, p.head[2:]),
		Dir:  p.home, Env: slices.Concat(toolHomes(ctx, "go"), p.variables), Isolated: true, Timeout: buildTime,
	})
	if err != nil || result.ExitCode != 0 {
		return nil, cmp.Or(ctx.Err(), step.Block("the program does not build: %s", d.setting.Excerpt(result.Output(), excerptSize)))
	}
	return []string{binary}, nil
}

// launcherHomes lists what launchers keep below the user's home, and the variable that tells them so.
var launcherHomes = []struct{ tools, variable, folder string }{
	{"python", "PYENV_ROOT", ".pyenv"},
	{"python", "PYTHONUSERBASE", ".local"},
	{"uv", "UV_CACHE_DIR", ".cache/uv"},
	{"uv", "UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"},
	{"poetry", "POETRY_CACHE_DIR", ".cache/pypoetry"},
	{"cargo rustc", "CARGO_HOME", ".cargo"},
	{"cargo rustc", "RUSTUP_HOME", ".rustup"},
	{"go", "GOPATH", "go"},
	{"go", "GOMODCACHE", "go/pkg/mod"},
	{"go", "GOCACHE", ".cache/go-build"},
	{"go", "GOENV", ".config/go/env"},
	{"node npm npx", "VOLTA_HOME", ".volta"},
	{"ruby", "RBENV_ROOT", ".rbenv"},
	{interpreters, "ASDF_DATA_DIR", ".asdf"},
	{interpreters, "MISE_DATA_DIR", ".local/share/mise"},
}

// toolHomes lets the named tools find their own files although HOME is private.
func toolHomes(ctx context.Context, tools ...string) (entries []string) {
	home, _ := os.UserHomeDir() // Without one, there is nothing to find in it.
	for _, known := range launcherHomes {
		place := cmp.Or(os.Getenv(known.variable), filepath.Join(home, known.folder))
		// What pip installed for the user is a Python script under any name.
		needs := func(tool string) bool {
			return isOneOf(tool, known.tools) || known.tools == "python" && exists(filepath.Join(place, "bin", tool))
		}
		if slices.ContainsFunc(tools, needs) && exists(place) && !contain.Sets(ctx, known.variable) {
			entries = append(entries, known.variable+"="+place)
		}
	}
	return entries
}

// environment gives the variables of a command that uses some tools.
func (d *driver) environment(ctx context.Context, tools []string) ([]string, error) {
	root, err := os.OpenRoot(d.setting.Folder)
	if err == nil {
		defer root.Close()
		err = errors.Join(root.MkdirAll(homeFolder, 0o700), root.MkdirAll(tempFolder, 0o700))
	}
	if err != nil {
		return nil, step.Block("the private folder cannot be used: %v", err)
	}
	entries := append(toolHomes(ctx, tools...), "HOME="+filepath.Join(d.setting.Folder, homeFolder),
		"TMPDIR="+filepath.Join(d.setting.Folder, tempFolder))
	if slices.Contains(tools, "python") {
		entries = append(entries, "PYTHONDONTWRITEBYTECODE=1")
	}
	if slices.Contains(tools, "git") {
		entries = append(entries, "GIT_CEILING_DIRECTORIES="+filepath.Dir(d.setting.Folder)) // No repository around the folder is seen.
	}
	return append(entries, d.setting.Environ()...), nil
}
