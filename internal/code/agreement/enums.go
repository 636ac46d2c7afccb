package agreement

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// enum is a field whose values the spec or its data model lists.
type enum struct {
	*fields.Field
	feature *features.Feature
	entity  *pb.Entity
}

func enumsOf(f *features.Feature, src *pb.Source, readings []infer.Reading) (all []enum) {
	sets := fields.OfEntities(src, readings)
	for _, entity := range src.GetEntities() {
		for _, field := range sets[entity].All {
			if len(field.Enum) > 0 {
				all = append(all, enum{field, f, entity})
			}
		}
	}
	return all
}

func (e enum) name() string { return e.entity.GetName() + "." + e.Key }

func (e enum) difference(at *pb.Location, what string, subjects ...string) Difference {
	requirement, stated := requirementAbout(e.feature, e.entity, e.Field)
	return Difference{What: what, Requirement: requirement, At: at, Stated: stated, Subjects: append(subjects, e.name())}
}

// Enums compares the values that a spec lists for a field with those of its data model and its contracts.
func Enums(f *features.Feature) (found Findings) {
	if f.DataModel != nil {
		found = withDataModel(f)
	}
	if f.Contracts == nil {
		return found
	}
	for _, e := range enumsOf(f, f.Source, f.Readings) {
		for _, c := range f.Contracts {
			listed := contract{c}.enumOf(e.entity, e.Field)
			var values []string
			for _, member := range listed.Items() {
				if !member.IsNull() {
					values = append(values, member.Text())
				}
			}
			if values != nil {
				found.Add(e.compare(values, "the spec", "the contract", listed.Location()))
			}
		}
	}
	return found
}

// withDataModel compares what the spec says by itself with what the data model says by itself.
func withDataModel(f *features.Feature) (found Findings) {
	alone, model := &pb.Source{Kind: f.GetKind(), Requirements: f.GetRequirements()}, &pb.Source{Kind: f.GetKind()}
	for i, entity := range f.GetEntities() {
		own := f.OwnDetails[i]
		alone.Entities = append(alone.Entities, &pb.Entity{
			Name: entity.GetName(), Description: entity.GetDescription(), Details: entity.GetDetails()[:own], Location: entity.GetLocation(),
		})
		model.Entities = append(model.Entities, &pb.Entity{Name: entity.GetName(), Details: entity.GetDetails()[own:]})
	}
	modelled := enumsOf(f, model, nil)
	for _, e := range enumsOf(f, alone, nil) {
		if at := slices.IndexFunc(modelled, func(other enum) bool { return other.name() == e.name() }); at >= 0 {
			place := &pb.Location{Path: f.DataModel.GetPath(), Line: lineListing(f.DataModel, modelled[at].Enum)}
			found.Add(e.compare(modelled[at].Enum, path.Base(f.GetPath()), path.Base(place.GetPath()), place))
		}
	}
	return found
}

// lineListing finds the first line that has the last of some values.
func lineListing(document *pb.Document, values []string) int32 {
	text, _ := workspace.Text(document) // It has been read before.
	return int32(1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.Contains(letters(line), letters(values[len(values)-1]))
	}))
}

func (e enum) compare(values []string, own, other string, at *pb.Location) Findings {
	found, inOwn, inOther := Findings{Compared: 1}, map[string]string{}, map[string]string{}
	for _, member := range e.Enum {
		inOwn[letters(member)] = member
	}
	for _, member := range values {
		inOther[letters(member)] = member
	}
	union := maps.Clone(inOwn)
	maps.Copy(union, inOther)
	// Lists with nothing in common may be names and their codes.
	if len(union) == len(inOwn)+len(inOther) {
		unsure := e.difference(at, fmt.Sprintf("the values of %s could not be paired with %s's", e.name(), other))
		unsure.IsUnsure = true
		return Findings{1, []Difference{unsure}}
	}
	isContract := at.GetPath() != e.feature.DataModel.GetPath()
	for _, key := range slices.Sorted(maps.Keys(union)) {
		has, lacks := other, own
		if inOwn[key] != "" {
			has, lacks = own, other
		}
		if inOther[key] == "" || inOwn[key] == "" && (!isContract || !tabulates(e.feature, key, inOwn)) {
			what := fmt.Sprintf("%s has the value %q in %s and not in %s", e.name(), union[key], has, lacks)
			found.Differences = append(found.Differences, e.difference(at, what, union[key]))
		}
	}
	return found
}

// WithCode finds the values that the code lacks of a list that it otherwise has.
func WithCode(f *features.Feature, code *codebase.Codebase) (found Findings) {
	all := enumsOf(f, f.Source, f.Readings)
	missing := lists.Set(code.Unmentioned(lists.FlatMap(all, func(e enum) []string { return e.Enum }), false))
	for _, e := range all {
		lacking := lists.Filter(e.Enum, func(value string) bool { return missing[value] })
		// Where the code has few of them, it may take them from elsewhere or call them by other names.
		if len(e.Enum)-len(lacking) < max(2, len(lacking)) {
			continue
		}
		found.Compared++
		for _, value := range lacking {
			difference := e.difference(nil, fmt.Sprintf("%s has the value %q in the spec and nowhere in the code", e.name(), value), value)
			difference.At = difference.Stated
			found.Differences = append(found.Differences, difference)
		}
	}
	return found
}

// tabulates reports whether the data model has a table or list of all a field's values that has one more, folded.
func tabulates(f *features.Feature, member string, others map[string]string) bool {
	model, _ := workspace.Text(f.DataModel) // It has been read before, or there is none.
	heads := map[string]bool{}
	for line := range strings.Lines(model + "\n\n") {
		if line = strings.TrimSpace(line); line != "" {
			cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("|:=(", r) })
			heads[letters(append(cells, "")[0])] = true
			continue
		}
		if heads[member] && !slices.ContainsFunc(slices.Collect(maps.Keys(others)), func(other string) bool { return !heads[other] }) {
			return true
		}
		clear(heads)
	}
	return false
}

// requirementAbout gives the requirement that a field concerns most, and where the spec lists its values.
func requirementAbout(f *features.Feature, entity *pb.Entity, field *fields.Field) (best *features.Requirement, at *pb.Location) {
	most := -1
	for _, r := range f.Requirements {
		prose, score := letters(r.Wording()), 0
		listsValues := !slices.ContainsFunc(field.Enum, func(member string) bool { return !strings.Contains(prose, letters(member)) })
		for weight, applies := range []bool{
			strings.Contains(prose, letters(field.Key)), slices.Contains(r.Reading.Entities, entity), listsValues,
		} {
			if applies {
				score += 1 << weight
			}
		}
		if score > most {
			best, most, at = r, score, nil
			if listsValues {
				at = r.GetLocation()
			}
		}
	}
	if strings.Contains(letters(entity.GetDescription()+strings.Join(entity.GetDetails(), " ")), letters(field.Enum[0])) {
		at = nil
	}
	return best, cmp.Or(at, entity.GetLocation())
}
