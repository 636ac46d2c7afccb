package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// checkOutputFolder does the same for a flag's folder.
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
		probe, err := os.CreateTemp(at, ".referee-")
		if err == nil {
			return errors.Join(probe.Close(), os.Remove(probe.Name()))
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
