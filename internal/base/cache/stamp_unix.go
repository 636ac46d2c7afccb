//go:build unix

package cache

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// StampOf follows links.
func StampOf(path string) (Stamp, error) {
	var status unix.Stat_t
	if err := unix.Stat(path, &status); err != nil {
		return Stamp{}, err
	}
	mode := fs.FileMode(status.Mode).Perm()
	if kind := status.Mode & unix.S_IFMT; kind == unix.S_IFDIR {
		mode |= fs.ModeDir
	} else if kind != unix.S_IFREG {
		mode |= fs.ModeIrregular
	}
	return Stamp{Mode: mode, Size: status.Size, Modified: status.Mtim.Nano(), Changed: status.Ctim.Nano(), Inode: status.Ino}, nil
}
