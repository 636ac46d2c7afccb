package features

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/ids"
)

var (
	// openSpecPath captures the folder of a change, if the file is a delta, and the capability.
	openSpecPath = lazy.Regexp(`^(?:((?:.*/)?openspec/changes/(?:archive/)?[^/]+)|(?:.*/)?openspec)/specs/(.+)/[^/]+$`)
	deltaSection = lazy.Regexp(`(?i)^#+\s*(ADDED|MODIFIED|REMOVED|RENAMED)\s+Requirements`)
	// deltaHeader captures the FROM or TO of a renaming, and the header.
	deltaHeader = lazy.Regexp("(?i)^\\s*(?:[-*]\\s*)?(?:(FROM|TO):\\s*)?`?#+\\s*Requirement\\s?[:：]\\s*([^`]+)")
)

// IsDelta reports whether it is a part of an open OpenSpec change.
func (f *Feature) IsDelta() bool { return f.Capability != "" && f.Folder != path.Dir(f.GetPath()) }

// placeInOpenSpec finds the capability that a file is of, and what a delta takes away or renames.
func (f *Feature) placeInOpenSpec(name, text string) {
	place := openSpecPath().FindStringSubmatch(name)
	if place == nil {
		return
	}
	if f.Capability = place[2]; place[1] == "" {
		return
	}
	f.Folder, f.renamed = place[1], map[string]string{}
	section, from := "", ""
	for line := range strings.Lines(text) {
		if match := deltaSection().FindStringSubmatch(line); match != nil {
			section = strings.ToUpper(match[1])
		}
		match := deltaHeader().FindStringSubmatch(line)
		switch {
		case match == nil:
		case section == "REMOVED":
			f.Retired = append(f.Retired, strings.TrimSpace(match[2]))
		case section == "RENAMED" && strings.EqualFold(match[1], "TO"):
			f.renamed[ids.Key(from)] = strings.TrimSpace(match[2])
		case section == "RENAMED":
			from = match[2]
		}
	}
}

// applyDeltas takes from each main spec what an open change removes or restates, so that a requirement stands in one place.
func (s *Set) applyDeltas() {
	mains := map[string]*Feature{}
	for _, f := range s.Features {
		if f.Capability != "" && !f.IsDelta() {
			mains[f.CapabilityPath()] = f
		}
	}
	for _, delta := range s.Features {
		main := mains[delta.CapabilityPath()]
		if main == nil || main == delta {
			continue
		}
		replaced := map[string]bool{}
		for _, header := range delta.Retired {
			replaced[ids.Key(header)] = true
		}
		for _, r := range delta.Requirements {
			replaced[ids.Key(r.Name)] = true
		}
		main.Requirements = slices.DeleteFunc(main.Requirements, func(r *Requirement) bool {
			if header := delta.renamed[ids.Key(r.Name)]; header != "" {
				r.Names, r.Name = append(r.Names, "Requirement: "+r.Name), header
			}
			if replaced[ids.Key(r.Name)] {
				s.Replaced = append(s.Replaced, r)
				delete(main.byKey, ids.Key(r.GetId()))
			}
			return replaced[ids.Key(r.Name)]
		})
	}
}

// CapabilityPath is the same for an OpenSpec main spec and the deltas to it. For any other spec it is that file's path.
func (f *Feature) CapabilityPath() string {
	if f.Capability == "" {
		return f.GetPath()
	}
	project, _, _ := strings.Cut(f.GetPath(), "openspec/")
	return project + "openspec/specs/" + f.Capability
}
