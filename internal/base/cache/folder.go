package cache

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/specreferee/referee/internal/base/version"
)

const (
	// FolderVariable names another folder than the user's, or is Off.
	FolderVariable = "REFEREE_CACHE"
	// Off is the value of FolderVariable that does without a cache.
	Off = "off"
	// LimitVariable gives the size limit in MiB.
	LimitVariable = "REFEREE_CACHE_MB"

	defaultLimit = 256 << 20
	secretFile   = "secret"
	secretBytes  = 32
)

// Open makes or mends the folder if need be. It gives nil if there is to be no cache, or none can be had.
func Open() *Store {
	folder, build := findFolder(), thisBuild()
	if folder == "" || build == "" || makePrivate(folder) != nil {
		return nil
	}
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil
	}
	secret := readPlain(filepath.Join(folder, secretFile), secretBytes)
	if len(secret) != secretBytes {
		// Of two runs that do this at once, one loses its entries, which are evicted in their turn.
		secret = make([]byte, secretBytes)
		if _, err := rand.Read(secret); err != nil || replace(filepath.Join(folder, secretFile), secret) != nil {
			return nil
		}
	}
	s := &Store{Folder: folder, secret: append(secret, build...), limit: defaultLimit}
	if mebibytes, err := strconv.ParseUint(os.Getenv(LimitVariable), 10, 32); err == nil {
		s.limit = int64(mebibytes) << 20
	}
	return s
}

// findFolder goes one level down, since the folder that a user names may hold other files, which must not be evicted.
func findFolder() string {
	named := os.Getenv(FolderVariable)
	own, err := os.UserCacheDir()
	if named == Off || named == "" && err != nil {
		return ""
	}
	folder, _ := filepath.Abs(filepath.Join(cmp.Or(named, filepath.Join(own, "referee")), "referee-results")) // It is empty on an error.
	return folder
}

// thisBuild tells the running program from any other, even from one that has since taken its path.
func thisBuild() string {
	path, _ := os.Executable() // Without it, no stamp can be had.
	for _, program := range []string{"/proc/self/exe", path} {
		if stamp, err := StampOf(program); err == nil {
			return Digest(version.Number, stamp)
		}
	}
	return ""
}

func makePrivate(folder string) error {
	if os.MkdirAll(folder, 0o700) != nil {
		_ = os.Remove(folder) // It is a file or a dangling link, if anything.
		return os.MkdirAll(folder, 0o700)
	}
	info, err := os.Stat(folder)
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		// Others may have read the secret, or chosen it.
		return errors.Join(os.Chmod(folder, 0o700), os.RemoveAll(filepath.Join(folder, secretFile)))
	}
	return err
}

// readPlain gives nothing for what is no plain file, since a pipe would never end.
func readPlain(file string, limit int64) []byte {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	content, _ := os.ReadFile(file)
	return content
}

// replace lets a file appear whole or not at all, for its owner alone.
func replace(file string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(file), "draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if info, err := os.Lstat(file); err == nil && info.IsDir() {
		_ = os.RemoveAll(file) // The next step fails if this does.
	}
	return os.Rename(draft.Name(), file)
}

// evict removes what was used longest ago, until the rest is within the limit. The drafts of killed runs go the same way.
func (s *Store) evict() {
	const block = 4 << 10
	entries, _ := os.ReadDir(s.Folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != secretFile {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := s.limit
	for _, file := range files {
		size := (file.Size() + block - 1) / block * block
		if size <= s.limit { // One that could never fit must not push out the others.
			room -= size
		}
		if room < 0 || size > s.limit {
			_ = os.RemoveAll(filepath.Join(s.Folder, file.Name()))
		}
	}
}
