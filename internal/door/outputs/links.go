package outputs

import (
	"context"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/pins"
)

// SaveLinks adds suggested links to the pins of the project in a folder, and gives the files that it changed.
func SaveLinks(ctx context.Context, dir string, links []*pb.SuggestedLink, allow func(paths ...string) error) (saved []string, err error) {
	entries := map[string][]string{}
	for _, link := range links {
		if name := link.GetPinsPath(); !filepath.IsLocal(name) || filepath.Base(name) != pins.FileName {
			return nil, refusal.Invalid("the report names %.80q, which is no pins file of the project", name)
		}
		path := filepath.Join(dir, link.GetPinsPath())
		if entries[path] = append(entries[path], link.GetPin()); len(entries[path]) == 1 {
			saved = append(saved, path)
		}
	}
	if allow != nil {
		if err := allow(saved...); err != nil {
			return nil, err
		}
	}
	for _, path := range saved {
		existing, err := workspace.ReadOptional(path)
		if err != nil {
			return nil, err
		}
		text, err := pins.WithEntries(ctx, existing, entries[path])
		if err == nil {
			err = workspace.Write(path, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return saved, nil
}
