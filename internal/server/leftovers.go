package server

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// SweepLeftovers removes from a folder the engines' scratch folders that a killed process left, now and each
// hour until ctx ends. Nothing marks their owner, so it takes only those far older than any run may be.
func SweepLeftovers(ctx context.Context, folder string) {
	const age = 24 * time.Hour
	scratch := regexp.MustCompile(`^referee-(gate|behavior|web)-\d+$`)
	for {
		entries, _ := os.ReadDir(folder) // What cannot be listed or removed stays.
		for _, entry := range entries {
			if !entry.IsDir() || !scratch.MatchString(entry.Name()) {
				continue
			}
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
				_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
