package checkout

import (
	"os"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/scratch"
)

// home is the private folder around a checkout. Its paths hold no symbolic link, as those that tools print do not.
type home struct {
	dir, files string
	remove     func()
}

func newHome() (*home, error) {
	folder, err := scratch.New(scratch.Checkout)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(folder.Dir)
	h := &home{dir: dir, files: filepath.Join(dir, "repository"), remove: folder.Remove}
	if err == nil {
		err = os.Mkdir(h.files, 0o700)
	}
	if err != nil {
		h.remove()
		return nil, err
	}
	return h, nil
}
