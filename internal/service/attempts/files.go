package attempts

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
)

// formatVersion changes only with a migration from the earlier ones.
const formatVersion = 1

// Files keeps each task's state in a file in the user's state folder.
type Files struct{}

type stateFile struct {
	Version int    `json:"version"`
	Folder  string `json:"folder"`
	Task    string `json:"task"`
	State
}

func stateFolder() (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		base = filepath.Join(home, ".local", "state")
	}
	folder := filepath.Join(base, "referee", "attempts")
	return folder, os.MkdirAll(folder, 0o700)
}

// Update implements Store.
func (Files) Update(ctx context.Context, folder, task string, change func(*State)) error {
	home, err := stateFolder()
	if err != nil {
		return refusal.At(refusal.RequestInvalid, nil, "attempts cannot be counted (%v); set XDG_STATE_HOME to a folder that can be written", err)
	}
	lock := flock.New(filepath.Join(home, "lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	path := filepath.Join(home, fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(folder+"\x00"+task))))
	file := stateFile{Version: formatVersion, Folder: folder, Task: task}
	saved, err := workspace.Read(path)
	if err != nil && !workspace.IsMissing(err) {
		return err
	}
	if saved != nil && (json.Unmarshal(saved.GetData(), &file) != nil || file.Version != formatVersion) {
		return refusal.In(refusal.RequestInvalid, path, "is damaged or from a newer release; delete it to start the task's count afresh")
	}
	if change(&file.State); file.Failures == 0 {
		return os.RemoveAll(path)
	}
	content, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return workspace.Write(path, string(content)+"\n")
}
