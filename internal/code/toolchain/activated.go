package toolchain

import (
	"os"
	"path/filepath"
)

// Activated gives the variables that activating a Python environment sets, so that commands find its programs.
// It gives none for a folder of programs that is not an environment's.
func Activated(programs string) []string {
	environment := filepath.Dir(programs)
	if _, err := os.Stat(filepath.Join(environment, "pyvenv.cfg")); err != nil || !filepath.IsAbs(programs) {
		return nil
	}
	return []string{"VIRTUAL_ENV=" + environment, "PATH=" + programs + string(os.PathListSeparator) + os.Getenv("PATH")}
}
