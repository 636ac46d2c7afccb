package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
)

// checkOutputFile refuses, before the work, a flag's file that could not be written after it.
func checkOutputFile(flag, path string) error {
	if path == "" {
		return nil
	}
	if isFolder(path) {
		return refuse("--%s takes a file, and %s is a folder", flag, path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil // A device or a pipe needs no folder.
	}
	return checkWritable(filepath.Dir(path))
}

// checkReplaceable refuses a flag's file if it holds anything but an earlier result, unless --force is given.
func (f *commonFlags) checkReplaceable(flag, path string) error {
	if f.force || holdsOnly(path, check.IsReport) {
		return nil
	}
	return refuse("--%s would overwrite %s, which is no report of Referee's; choose another file, or replace it with --force", flag, path)
}

// holdsOnly reports whether writing to a path would replace nothing, or only a text that isOurs accepts.
func holdsOnly(path string, isOurs func(text string) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// A report may be larger than a document, and is then known by its start.
	data, err := io.ReadAll(io.LimitReader(file, workspace.MaxDocumentBytes))
	if err != nil {
		return false
	}
	text, err := workspace.Text(&pb.Document{Content: &pb.Document_Data{Data: data}})
	return err == nil && isOurs(text)
}

// checkOutputFolder refuses, before the work, a flag's folder that could not be written after it.
func checkOutputFolder(flag, path string) error {
	if path == "" {
		return nil
	}
	if isFile(path) {
		return refuse("--%s takes a folder, and %s is a file", flag, path)
	}
	return checkWritable(path)
}

// checkWritable tries the folder, or the nearest one above it if it is yet to be made.
func checkWritable(folder string) error {
	for at := folder; ; at = filepath.Dir(at) {
		err := workspace.TryWriting(at)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || at == filepath.Dir(at) {
			return refuse("%s: cannot be written: %v", folder, errors.Unwrap(err))
		}
	}
}

// isFolder holds for a path that only ends as a folder's does, too.
func isFolder(path string) bool {
	if path == "" {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
