package contain

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/scratch"
)

// HomeEntry is a file of a run's home folder or, with Link, a link to something that the run may only read.
type HomeEntry struct {
	Name    string
	Content []byte
	Link    string
}

func (c *cell) home() string { return filepath.Join(c.folder.Dir, "home") }
func (c *cell) temp() string { return filepath.Join(c.folder.Dir, "tmp") }

func (c *cell) furnish() (err error) {
	if c.folder, err = scratch.New(scratch.Run); err != nil {
		return err
	}
	err = errors.Join(os.Mkdir(c.home(), 0o700), os.Mkdir(c.temp(), 0o700))
	for _, entry := range c.rules.Home {
		name := filepath.Join(c.home(), entry.Name)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o700)); entry.Link == "" {
			err = errors.Join(err, os.WriteFile(name, entry.Content, 0o600))
		} else {
			err = errors.Join(err, os.Symlink(entry.Link, name))
		}
	}
	c.change(func() {
		withheld := c.rules.withheld(c.rules.Private)
		for _, path := range c.rules.Readable {
			c.plan.allowRead(path, withheld)
		}
		c.plan.Write = append(c.plan.Write, c.plan.follow(c.home()), c.plan.follow(c.temp()))
		if c.rules.HasOwnView {
			err = errors.Join(err, c.furnishView())
		} else if !withheld.liesBelow(sharedMemory) && !slices.Contains(withheld.private, sharedMemory) {
			c.plan.Write = append(c.plan.Write, sharedMemory)
		}
	})
	return err
}

// layerFolder holds what a run has written to its layer.
const layerFolder = "layer"

func (c *cell) furnishView() (err error) {
	c.plan.View = filepath.Join(realPath(c.folder.Dir), "view")
	for _, name := range append([]string{layerFolder}, sharedFolders...) {
		err = errors.Join(err, os.MkdirAll(filepath.Join(c.plan.View, name), 0o700))
	}
	c.plan.Layer.At, c.plan.Layer.Beneath = filepath.Join(realPath(c.home()), GoBuilds), c.rules.Caches[GoBuilds]
	return errors.Join(err, os.WriteFile(filepath.Join(c.plan.View, layerFolder, trimFile), trimmedNow(), 0o600))
}

// toolFolders are where tools write. They are named outright, since a behavior step has yet another home.
var toolFolders = [][2]string{
	{"GOPATH", "go"},
	{"GOMODCACHE", "go/pkg/mod"},
	{"GOCACHE", GoBuilds},
	{"GOENV", ".config/go/env"},
	{"CARGO_HOME", ".cargo"},
	{"GRADLE_USER_HOME", ".gradle"},
	{"UV_CACHE_DIR", ".cache/uv"},
	{"POETRY_CACHE_DIR", ".cache/pypoetry"},
}

// outwardVariables would send a tool to a folder or a daemon outside the run.
var outwardVariables = []string{
	"XDG_*", "*CACHE", "*CACHE_DIR", "*CACHE_FOLDER", "*CACHE_HOME", "*STORE_DIR", "GOBIN", "GOTMPDIR", "GOCACHEPROG", "CARGO_TARGET_DIR",
	"CARGO_BUILD_TARGET_DIR", "RUSTC_WRAPPER", "UV_PROJECT_ENVIRONMENT", "PYTHONPYCACHEPREFIX", "MAVEN_USER_HOME", "DBUS_*", "TEMP", "TMP",
	"NUGET_PACKAGES", "NUGET_*_PATH", "DOTNET_CLI_HOME", "COMPOSER_HOME", "BUNDLE_USER_*",
}

// Sets reports whether the run has its own folder for a tool's variable.
func Sets(ctx context.Context, variable string) bool {
	return IsConfined(ctx) && slices.ContainsFunc(toolFolders, func(tool [2]string) bool { return tool[0] == variable })
}

const javaVariable = "JAVA_TOOL_OPTIONS"

// Environment turns the variables that a command inherits to the run's own folders.
func Environment(ctx context.Context, inherited []string) []string {
	c := cellOf(ctx)
	if c == nil || c.open() != nil { // Start gives the error.
		return inherited
	}
	// Java heeds neither HOME nor TMPDIR.
	java := `"-Duser.home=` + c.home() + `" "-Djava.io.tmpdir=` + c.temp() + `" -XX:-UsePerfData`
	entries := lists.Filter(inherited, func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		if name == javaVariable {
			java = value + " " + java
		}
		return !slices.ContainsFunc(outwardVariables, func(pattern string) bool {
			matches, _ := path.Match(pattern, strings.ToUpper(name)) // The patterns are sound.
			return matches
		})
	})
	for _, tool := range toolFolders {
		entries = append(entries, tool[0]+"="+filepath.Join(c.home(), tool[1]))
	}
	return slices.Concat(entries, []string{"HOME=" + c.home(), "TMPDIR=" + c.temp(), javaVariable + "=" + java}, c.rules.Env)
}

// WithoutNotices takes out of a command's standard error what it says only because it is contained.
func WithoutNotices(ctx context.Context, stderr string) string {
	const notice = "Picked up " + javaVariable + ": "
	if !IsConfined(ctx) || !strings.Contains(stderr, notice) {
		return stderr
	}
	isNotice := func(line string) bool { return strings.HasPrefix(line, notice) }
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(stderr)), isNotice), "")
}
