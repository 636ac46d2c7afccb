package hook

import (
	"context"
	"slices"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
)

// goals is what a project asks for. A check sees a requirement go only if a commit or an earlier check had it.
type goals struct {
	HasSpec bool `json:"has_spec,omitempty"`
	// Uncommitted holds the requirements of the specs that differ from the base.
	Uncommitted []goal `json:"uncommitted,omitempty"`
	wordings    map[string]bool
}

type goal struct {
	Name    string `json:"name"`
	Wording string `json:"wording"`
}

// goalsOf finds none in a folder that cannot be read, which the check then says.
func goalsOf(ctx context.Context, folder, base string) goals {
	found := goals{wordings: map[string]bool{}}
	code, err := codebase.Open(ctx, folder, codebase.Options{Base: base, All: base == ""})
	if err != nil {
		return found
	}
	defer code.Close()
	set, _ := features.Find(ctx, code)
	found.HasSpec = len(set.Features)+len(set.Unread()) > 0
	for _, f := range set.Features {
		for _, r := range slices.Concat(f.Requirements, f.Qualities) {
			if found.wordings[r.Wording()] = true; code.InScope(f.GetPath()) {
				found.Uncommitted = append(found.Uncommitted, goal{r.GetId() + " of " + f.GetPath(), r.Wording()})
			}
		}
	}
	return found
}

// lost names the uncommitted requirements that no spec now has in the same words.
func (t turn) lost(ctx context.Context) (names []string) {
	if t.Goals.Uncommitted == nil {
		return nil
	}
	now := goalsOf(ctx, t.folder, "")
	for _, old := range t.Goals.Uncommitted {
		if !now.wordings[old.Wording] {
			names = append(names, old.Name)
		}
	}
	return names
}
