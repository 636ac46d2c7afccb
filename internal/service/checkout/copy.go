package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/code/codebase"
)

// Copy makes a checkout of a folder on the server as it stands, for a contained run. The caller must Close it.
func Copy(ctx context.Context, folder string, roots []string) (*Checkout, error) {
	home, err := newHome()
	if err != nil {
		return nil, fmt.Errorf("making a folder for a copy: %w", err)
	}
	c := &Checkout{home: home}
	if c.original, home.files, err = codebase.CopyForRun(ctx, folder, home.dir, roots); err != nil {
		c.Close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, refusal.Invalid("the folder cannot be copied for its run: %v", err)
	}
	c.Dir = filepath.Join(home.files, strings.TrimPrefix(folder, c.original))
	return c, nil
}
