package python

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
)

//go:embed referee_*.py
var plugins embed.FS

// addPlugins lets a test runner import Referee's plugins. Without referee_fork, an editable install would import the user's own tree.
func (p *project) addPlugins(command *proc.Command) error {
	folder := filepath.Join(p.Scratch, "plugin")
	for i, variable := range command.Env {
		if strings.HasPrefix(variable, "PYTHONPATH=") {
			command.Env[i] += string(os.PathListSeparator) + folder
		}
	}
	if p.Code.Origin != "" {
		command.Env = append(command.Env, "REFEREE_ORIGIN="+p.Code.Origin, "REFEREE_FORK="+p.Code.Dir)
	}
	err := contain.MkdirAll(folder, 0o700)
	files, _ := plugins.ReadDir(".") // They are built in.
	for _, file := range files {
		code, _ := plugins.ReadFile(file.Name())
		err = errors.Join(err, contain.WriteFile(filepath.Join(folder, file.Name()), code, 0o600))
	}
	return err
}
