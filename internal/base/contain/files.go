package contain

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// writable holds the folders in which any run's commands may write, and so may have left a link to a secret.
// The functions here are those of package os, but that within such a folder they follow no link out of it.
var writable sync.Map

func guarded[T any](path string, plain func() (T, error), within func(root *os.Root, name string) (T, error)) (none T, err error) {
	path = filepath.Clean(path)
	for folder := path; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, found := writable.Load(folder); !found {
			continue
		}
		root, err := os.OpenRoot(folder)
		if err != nil {
			return none, err
		}
		defer root.Close()
		return within(root, filepath.Join(".", path[len(folder):]))
	}
	return plain()
}

func guardedChange(path string, plain func() error, within func(root *os.Root, name string) error) error {
	_, err := guarded(path,
		func() (any, error) { return nil, plain() },
		func(root *os.Root, name string) (any, error) { return nil, within(root, name) })
	return err
}

// Open is os.Open for a file that a command may have replaced.
func Open(path string) (*os.File, error) {
	return guarded(path, func() (*os.File, error) { return os.Open(path) }, (*os.Root).Open)
}

// ReadFile is os.ReadFile for a file that a command may have replaced.
func ReadFile(path string) ([]byte, error) {
	return guarded(path, func() ([]byte, error) { return os.ReadFile(path) }, (*os.Root).ReadFile)
}

// WriteFile is os.WriteFile in a folder where commands write.
func WriteFile(path string, content []byte, mode fs.FileMode) error {
	return guardedChange(path,
		func() error { return os.WriteFile(path, content, mode) },
		func(root *os.Root, name string) error { return root.WriteFile(name, content, mode) })
}

// MkdirAll is os.MkdirAll in a folder where commands write.
func MkdirAll(path string, mode fs.FileMode) error {
	return guardedChange(path,
		func() error { return os.MkdirAll(path, mode) },
		func(root *os.Root, name string) error { return root.MkdirAll(name, mode) })
}

// Remove is os.Remove in a folder where commands write.
func Remove(path string) error {
	return guardedChange(path, func() error { return os.Remove(path) }, (*os.Root).Remove)
}

// RemoveAll is os.RemoveAll in a folder where commands write.
func RemoveAll(path string) error {
	return guardedChange(path, func() error { return os.RemoveAll(path) }, (*os.Root).RemoveAll)
}
