package codebase

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
)

func isEnvFile(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || name == ".flaskenv" || name == ".dev.vars"
}

// HideEnvFiles takes out of a fork the env files that git does not track, but for some, until restore is called.
// Those often lead to a real database. It does nothing to a code base that is no fork.
func (c *Codebase) HideEnvFiles(ctx context.Context, allowed []string) (restore func(), err error) {
	var hidden []string
	aside := func(name string) string {
		return filepath.Join(filepath.Dir(name), "hidden-"+hex.EncodeToString([]byte(filepath.Base(name))))
	}
	restore = func() {
		for _, name := range hidden {
			if contain.Own(ctx, filepath.Dir(name)) == nil {
				_ = os.Rename(aside(name), name) // A test that needs it then fails, and says so.
			}
		}
	}
	if c.Origin == "" {
		return restore, nil
	}
	top := filepath.Join(c.Dir, strings.Repeat("../", strings.Count(c.Prefix(ctx), "/")))
	if err := contain.Own(ctx, top); err != nil {
		return restore, err
	}
	tracked, _ := repository{top}.list(ctx, "ls-files", "-z") // Outside git, nothing is tracked.
	kept := lists.Set(lists.Map(slices.Concat(lists.Prefixed(top+"/", tracked), lists.Prefixed(c.Dir+"/", allowed)), filepath.Clean))
	err = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || !isEnvFile(entry.Name()) || isInstalled(name) || kept[name]:
			return nil
		}
		hidden = append(hidden, name)
		return os.Rename(name, aside(name))
	})
	return restore, errors.Join(err, ctx.Err())
}
