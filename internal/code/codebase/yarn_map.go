package codebase

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// isYarnMap reports whether a file says where packages lie, in a project of Yarn that has no node_modules.
func isYarnMap(name string) bool { return name == ".pnp.cjs" || name == ".pnp.data.json" }

// yarnLocation matches a package's relative path. A virtual one gives the number of folders to climb from .yarn.
var yarnLocation = lazy.Regexp(`("packageLocation": ")(?:(\./\.yarn/__virtual__/[^/"]+/)(\d+)/)?([^"]*)`)

// copyYarnMap keeps the paths right that lead out of the copied folder, as to Yarn's shared cache.
func (c copier) copyYarnMap(name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	from, to := filepath.Dir(name), filepath.Dir(c.target(name))
	moved := yarnLocation().ReplaceAllStringFunc(string(content), func(written string) string {
		match := yarnLocation().FindStringSubmatch(written)
		key, virtual, location := match[1], match[2], match[4]
		if climbs, err := strconv.Atoi(match[3]); err == nil {
			location = path.Join(".yarn", strings.Repeat("../", climbs), location)
		}
		target := filepath.Join(from, location)
		fromCopy, err := filepath.Rel(to, target)
		if inside, _ := filepath.Rel(c.from, target); err != nil || filepath.IsLocal(inside) {
			return written
		}
		if fromCopy = filepath.ToSlash(fromCopy) + "/"; virtual == "" {
			return key + fromCopy
		}
		return key + virtual + strconv.Itoa(strings.Count(fromCopy, "../")+1) + "/" + strings.ReplaceAll(fromCopy, "../", "")
	})
	return os.WriteFile(c.target(name), []byte(moved), 0o600)
}
