package python

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// poetryInterpreters holds the last answer for each folder, since Poetry takes a second to give one.
var poetryInterpreters sync.Map

// poetryInterpreter gives that of the environment which Poetry keeps outside the project, or nothing.
func (p *project) poetryInterpreter(ctx context.Context) string {
	folders := toolchain.Upward(p.Dir)
	at := slices.IndexFunc(folders, func(dir string) bool { return p.Code.Exists(path.Join(dir, "poetry.lock")) })
	if at < 0 || !proc.Installed("poetry") {
		return ""
	}
	// The environment is named for the project's path, which a fork does not have.
	folder := filepath.Join(cmp.Or(p.Code.Origin, p.Code.Dir), folders[at])
	if known, isKnown := poetryInterpreters.Load(folder); isKnown && p.Trial != nil {
		return firstProgram(known.(string))
	}
	command := proc.Command{Args: []string{"poetry", "--no-plugins", "--directory", folder, "env", "info", "--executable"}}
	result, _ := proc.Run(ctx, p.Command(command)) // With no answer, the machine's interpreter says what it lacks.
	interpreter := firstProgram(strings.TrimSpace(result.Stdout))
	poetryInterpreters.Store(folder, interpreter)
	return interpreter
}
