package python

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
)

//go:embed referee_fork.py
var forkPlugin []byte

// importFromFork adds a plugin to a pytest command, without which an editable install would import the user's own tree.
func (p *project) importFromFork(command *proc.Command) error {
	folder := filepath.Join(p.Scratch, "plugin")
	if err := contain.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for i, variable := range command.Env {
		if strings.HasPrefix(variable, "PYTHONPATH=") {
			command.Env[i] += string(os.PathListSeparator) + folder
		}
	}
	command.Args = append(command.Args, "-p", "referee_fork")
	command.Env = append(command.Env, "REFEREE_ORIGIN="+p.Code.Origin, "REFEREE_FORK="+p.Code.Dir)
	return contain.WriteFile(filepath.Join(folder, "referee_fork.py"), forkPlugin, 0o600)
}
