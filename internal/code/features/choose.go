package features

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
)

// Choice is the features that are being worked on.
type Choice struct {
	Features []*Feature
	Tasks    []*Task
	// How says what chose them, for people.
	How string
	// IsAll says that nothing chose among them.
	IsAll bool
}

const specKitState = ".specify/feature.json"

// Choose takes the feature that a name, a number or a path means. With none, it takes those that Spec Kit's state, the branch's
// name and the change point to, or else all. The three add up, since an agent writes the first two and could point them elsewhere.
func (s *Set) Choose(ctx context.Context, argument string) (Choice, error) {
	if argument != "" {
		return s.chooseByArgument(argument)
	}
	branch := s.code.Branch(ctx)
	var chosen []*Feature
	var reasons []string
	add := func(why string, found []*Feature) {
		if found = lists.Filter(found, func(f *Feature) bool { return !slices.Contains(chosen, f) }); found != nil {
			chosen, reasons = append(chosen, found...), append(reasons, why)
		}
	}
	add(specKitState+" names it", s.meantBy(s.specKitFolder()))
	add("the branch is called "+branch, s.ofBranch(branch))
	add("the change touches its spec", lists.Filter(s.Features, s.isTouched))
	if chosen == nil {
		return s.All(), nil
	}
	return s.choice(chosen, strings.Join(reasons, ", and ")), nil
}

// All chooses every feature.
func (s *Set) All() Choice {
	return Choice{Features: s.Features, Tasks: s.Tasks, How: "all were taken", IsAll: true}
}

func (s *Set) chooseByArgument(argument string) (Choice, error) {
	if chosen := s.meantBy(argument); chosen != nil {
		return s.choice(chosen, "it was asked for"), nil
	}
	for _, file := range s.Passed {
		if file.Err != nil && isMeant(argument, file.Path, path.Base(path.Dir(file.Path))) {
			return Choice{}, file.Err
		}
	}
	const shown = 12
	names := slices.Compact(slices.Sorted(slices.Values(lists.Map(s.Features, func(f *Feature) string { return f.Name }))))
	if len(names) > shown {
		names = append(names[:shown], "…")
	}
	return Choice{}, refusal.Invalid("there is no feature %.80q; the features are %s", argument, strings.Join(names, ", "))
}

func (s *Set) choice(chosen []*Feature, how string) Choice {
	c := Choice{Features: lists.Filter(s.Features, func(f *Feature) bool { return slices.Contains(chosen, f) }), How: how}
	own := lists.Set(lists.FlatMap(chosen, func(f *Feature) []*Task { return f.Tasks }))
	c.Tasks = lists.Filter(s.Tasks, func(t *Task) bool { return own[t] })
	return c
}

// meantBy gives the features of a name or a path. An OpenSpec capability comes with the open deltas to it.
func (s *Set) meantBy(argument string) []*Feature {
	return lists.Filter(s.Features, func(f *Feature) bool {
		return argument != "" && (isMeant(argument, f.GetPath(), f.Name) ||
			f.Capability != "" && isMeant(argument, f.CapabilityPath(), f.Capability))
	})
}

var numberedName = lazy.Regexp(`^0*(\d+)[-_](.+)`)

// isMeant reports whether an argument is a spec's path, a folder above it, or its name with or without the number.
func isMeant(argument, file, name string) bool {
	argument = path.Clean(strings.ReplaceAll(argument, `\`, "/"))
	if argument == file || isWithin(file, argument) || text.Fold(argument) == text.Fold(name) {
		return true
	}
	parts := numberedName().FindStringSubmatch(name)
	return parts != nil && (strings.TrimLeft(argument, "0") == parts[1] || text.Fold(argument) == text.Fold(parts[2]))
}

// specKitFolder gives the name of the folder that Spec Kit is at work in. It may be written as a path of another machine.
func (s *Set) specKitFolder() string {
	var state struct {
		Folder string `json:"feature_directory"`
	}
	content, _ := s.code.Read(specKitState) // Without it, other signs choose, or else all features are judged.
	if json.Unmarshal([]byte(content), &state) != nil || state.Folder == "" {
		return ""
	}
	return path.Base(strings.ReplaceAll(state.Folder, `\`, "/"))
}

// ofBranch gives the features that a branch such as 001-orders, feature/orders or 001-fix-totals is for.
func (s *Set) ofBranch(branch string) []*Feature {
	last := path.Base(branch)
	if branch == "" || strings.Trim(last, "0123456789") == "" {
		return nil
	}
	if parts := numberedName().FindStringSubmatch(last); s.meantBy(last) == nil && parts != nil && strings.HasPrefix(last, "0") {
		return s.meantBy(parts[1])
	}
	return lists.Filter(s.meantBy(last), func(f *Feature) bool { return !isWithin(f.GetPath(), last) })
}

// isTouched reports whether the change edits a feature's spec, or a file in a folder that is that feature's alone.
func (s *Set) isTouched(f *Feature) bool {
	if s.code.Change == nil {
		return false
	}
	ownsFolder := IsSpecName(path.Base(f.GetPath())) && f.Folder != "."
	return slices.ContainsFunc(s.code.Change.Names(), func(name string) bool {
		return name == f.GetPath() || ownsFolder && isWithin(name, f.Folder) && !s.code.IsSource(name)
	})
}
