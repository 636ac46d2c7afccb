package lab

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/base/workspace"
)

// keptFor is how long a result of the base is kept. Tools and installed packages change, though the commit does not.
const keptFor = 7 * 24 * time.Hour

// Kept is the place of one result of the base in the user's cache folder. The cache only saves time, so its errors are dropped.
type Kept struct{ file string }

// KeptAs finds the place for a result, by all that it depends on.
func KeptAs(key ...any) Kept {
	own, err := os.UserCacheDir()
	if folder := os.Getenv("REFEREE_CACHE"); folder != "" || err == nil {
		digest := sha256.Sum256(fmt.Appendf(nil, "%s %v", version.Number, key))
		return Kept{filepath.Join(cmp.Or(folder, filepath.Join(own, "referee")), "base", fmt.Sprintf("%.16x.json", digest))}
	}
	return Kept{}
}

// Load reports whether there is a result, and reads it.
func (k Kept) Load(result any) bool {
	content, err := os.ReadFile(k.file)
	return err == nil && !isOld(k.file) && json.Unmarshal(content, result) == nil
}

// Save keeps a result, and removes the old ones.
func (k Kept) Save(result any) {
	content, err := json.Marshal(result)
	if k.file == "" || err != nil || os.MkdirAll(filepath.Dir(k.file), 0o700) != nil {
		return
	}
	others, _ := filepath.Glob(filepath.Join(filepath.Dir(k.file), "*.json"))
	for _, other := range others {
		if isOld(other) {
			_ = os.Remove(other)
		}
	}
	_ = workspace.Write(k.file, string(content))
}

func isOld(file string) bool {
	info, err := os.Stat(file)
	return err == nil && time.Since(info.ModTime()) > keptFor
}
