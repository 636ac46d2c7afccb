package codebase

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

// Each deleted file is compared with each added one, so past this many pairs only files of the same name are.
const maxMovePairs = 40_000

// findMoves ties each added file to a deleted one that shares over half of its lines. git finds no move to an untracked file.
func (c *Codebase) findMoves(ctx context.Context, change *Change) {
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(change.Files)), func(name string) bool { return !change.Files[name].Added })
	texts := map[string]string{}
	for _, deleted := range change.Deleted {
		candidates := slices.DeleteFunc(slices.Clone(added), func(name string) bool {
			isNear := len(added)*len(change.Deleted) <= maxMovePairs || path.Base(name) == path.Base(deleted)
			return change.Files[name].From != "" || !isNear || !c.IsSource(name) && path.Ext(name) != path.Ext(deleted)
		})
		if len(candidates) == 0 || ctx.Err() != nil {
			continue
		}
		before, _ := change.ReadBase(ctx, deleted) // What is not text moves nowhere.
		best, bestShare := "", 0.5
		for _, name := range candidates {
			if _, isRead := texts[name]; !isRead {
				texts[name], _ = c.Read(name)
			}
			if _, share := newLines(before, texts[name]); share > bestShare {
				best, bestShare = name, share
			}
		}
		if file := change.Files[best]; file != nil {
			file.From = deleted
			file.spans, _ = newLines(before, texts[best])
		}
	}
}

// newLines gives the lines of a text that an earlier one lacks, and the share of the longer text that the two have in common.
func newLines(before, after string) (spans [][2]int, share float64) {
	left, shared, number := map[string]int{}, 0, 0
	for line := range strings.Lines(before) {
		left[line]++
	}
	for line := range strings.Lines(after) {
		number++
		if left[line]--; left[line] >= 0 {
			shared += len(line)
		} else {
			spans = append(spans, [2]int{number, number})
		}
	}
	return spans, float64(shared) / float64(max(len(before), len(after), 1))
}

// BaseName gives the path that a file has in the base, which is empty for a new one.
func (c *Change) BaseName(name string) string {
	if file := c.Files[name]; file != nil && file.Added {
		return file.From
	}
	return name
}

// Names gives the paths that the change adds, modifies or deletes, in order. Installed packages are none of them.
func (c *Change) Names() []string {
	written := slices.DeleteFunc(slices.Collect(maps.Keys(c.Files)), func(name string) bool { return c.Files[name].isInstalled })
	return slices.Sorted(slices.Values(append(written, c.Deleted...)))
}
