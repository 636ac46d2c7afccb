package cache

import "io/fs"

// Stamp stands for a file's content where reading it would take too long.
type Stamp struct {
	// Mode has the permissions, and says whether it is a folder or else no plain file.
	Mode fs.FileMode
	Size int64
	// Modified and Changed are in nanoseconds. A program can set the first, and not the second, which every write moves on.
	// Windows has only the first.
	Modified, Changed int64
	Inode             uint64
}
