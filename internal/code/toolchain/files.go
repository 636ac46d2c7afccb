package toolchain

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
)

// Text gives a file of the project. It is empty for one that cannot be read, which the tools or the static checks name.
func (p *Project) Text(name string) string {
	text, _ := p.Code.Read(p.File(name))
	return text
}

// First gives the first of some files that the project has, or nothing.
func (p *Project) First(names ...string) string {
	return lists.Find(names, func(name string) bool { return p.Code.Exists(p.File(name)) })
}

// Nearest gives the path in the code base of a file in the project's folder or in one above it, or nothing.
func (p *Project) Nearest(names ...string) string {
	return lists.Find(lists.FlatMap(Upward(p.Dir), func(folder string) []string {
		return lists.Map(names, func(name string) string { return path.Join(folder, name) })
	}), p.Code.Exists)
}

// Edited keeps those of the project's files that a fork has changed.
func (p *Project) Edited(names []string) []string {
	return lists.Filter(names, func(name string) bool {
		original, err := contain.ReadFile(filepath.Join(p.Code.Origin, p.Dir, name))
		return p.Code.Origin != "" && (err != nil || string(original) != p.Text(name))
	})
}

// Fresh gives a folder in Scratch that holds only some scripts, so that no report in it is an earlier run's.
func (p *Project) Fresh(name string, scripts fs.FS) (folder, blocked string) {
	folder = filepath.Join(p.Scratch, name)
	err := errors.Join(contain.RemoveAll(folder), contain.MkdirAll(folder, 0o700))
	if scripts != nil {
		err = errors.Join(err, fs.WalkDir(scripts, ".", func(script string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(scripts, script)
			return errors.Join(err, contain.WriteFile(filepath.Join(folder, entry.Name()), content, 0o600))
		}))
	}
	if err != nil {
		return "", "the scratch folder cannot be written: " + err.Error()
	}
	return folder, ""
}

// Written gives the regular files below a folder whose names end so. It follows no link.
func Written(folder, ending string) (files []string) {
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error { // A missing folder has none.
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, ending) {
			files = append(files, name)
		}
		return nil
	})
	return files
}

// Events reads a file with a JSON value on each line. It ends at the first that is cut short, so a caller must look for a last one.
func Events[T any](file string) (events []T) {
	content, _ := contain.ReadFile(file) // A tool that never started has written none.
	for line := range strings.Lines(string(content)) {
		var event T
		if json.Unmarshal([]byte(line), &event) != nil {
			break
		}
		events = append(events, event)
	}
	return events
}

// HideOutput keeps a folder that a tool is about to make out of git's sight, whatever the project ignores.
func HideOutput(folder string) {
	if os.Mkdir(folder, 0o750) == nil {
		_ = contain.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o600) // The tool reports a folder that takes no files.
	}
}

// LoadsOriginal says why the tests of a fork prove nothing, when they have loaded a file from the user's own tree.
func LoadsOriginal(file string) string {
	return "the tests of the copy load " + file + " from the original folder; load the project's code by relative paths"
}
