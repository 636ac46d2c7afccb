//go:build !unix

package cache

import "os"

// StampOf follows links.
func StampOf(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return Stamp{Mode: info.Mode(), Size: info.Size(), Modified: modified, Changed: modified}, nil
}
