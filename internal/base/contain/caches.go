package contain

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The caches that a run may borrow, by their folders in its home.
const (
	MavenCache = ".m2/repository"
	CargoIndex = ".cargo/registry/index"
	CargoCache = ".cargo/registry/cache"
	// GoBuilds is large, so in a view it is a layer above the operator's, and needs no links.
	GoBuilds = ".cache/go-build"
)

var cachesByManifest = map[string][]string{"pom.xml": {MavenCache}, "Cargo.toml": {CargoIndex, CargoCache}, "go.mod": {GoBuilds}}

// trimFile says when Go last dropped old builds. Without a fresh one, it would drop what the operator has not used for some days.
const trimFile = "trim.txt"

func trimmedNow() []byte { return strconv.AppendInt(nil, time.Now().Unix(), 10) }

// LendCaches fills the run's caches for a project's folder with links to the operator's, since its tools cannot read a second cache.
// They make again what is missing, so an error only costs time.
func LendCaches(ctx context.Context, folder string) {
	c := cellOf(ctx)
	if c == nil {
		return
	}
	for manifest, caches := range cachesByManifest {
		if _, err := os.Lstat(filepath.Join(folder, manifest)); err != nil {
			continue
		}
		for _, cache := range caches {
			isNew := false
			c.change(func() { isNew, c.lent[cache] = !c.lent[cache], true })
			if isNew && c.rules.isWorthLinking(cache) && c.open() == nil {
				c.lend(ctx, cache)
			}
		}
	}
}

func (r *Rules) isWorthLinking(cache string) bool {
	if cache != GoBuilds || r.Caches[cache] == "" {
		return r.Caches[cache] != ""
	}
	// Go spreads its files evenly over its folders. To link many more takes longer than to compile.
	const folders, mostFiles = 256, 20_000
	sample, _ := os.ReadDir(filepath.Join(r.Caches[cache], "00")) // An empty cache has none.
	return !r.HasOwnView && len(sample)*folders <= mostFiles
}

func (c *cell) lend(ctx context.Context, cache string) {
	home, err := os.OpenRoot(c.home())
	if err != nil {
		return
	}
	defer home.Close()
	from, isWithheld := realPath(c.rules.Caches[cache]), Withheld(ctx)
	_ = filepath.WalkDir(from, func(name string, entry fs.DirEntry, err error) error {
		switch own := filepath.Join(cache, name[len(from):]); {
		case err != nil, isWithheld(name):
		case entry.IsDir():
			_ = home.MkdirAll(own, 0o700)
		case entry.Name() == trimFile:
			_ = home.WriteFile(own, trimmedNow(), 0o600)
		case !isRewritten(name):
			_ = home.Symlink(name, own)
		case entry.Type().IsRegular():
			if content, err := os.ReadFile(name); err == nil {
				_ = home.WriteFile(own, content, 0o600)
			}
		}
		return ctx.Err()
	})
}

// isRewritten tells the files that a tool writes again, which a link to a read-only one would not let it do.
func isRewritten(name string) bool {
	base := filepath.Base(name)
	return strings.Contains(base, "-SNAPSHOT") || strings.HasPrefix(base, "maven-metadata") || base == "testexpire.txt" ||
		slices.Contains([]string{".repositories", ".properties", ".lastUpdated", ".lock"}, filepath.Ext(base))
}
