package trace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/fields"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var enumDiffers = rules.Error("trace.enum-differs", "The spec and the contract list different values for a field.",
	"One side will refuse values that the other allows. Make the lists the same.")

func checkEnums(_ context.Context, pass *check.Pass, j *job) error {
	compared, unpaired := 0, ""
	for _, s := range j.sources {
		if len(s.contracts) == 0 {
			continue
		}
		all := fields.OfEntities(s.Source, s.Readings)
		for _, entity := range s.GetEntities() {
			for _, field := range all[entity].All {
				for _, c := range s.contracts {
					if listed := c.enumOf(entity, field); listed.Len() > 0 {
						compared++
						if !s.compareEnum(pass, entity, field, listed) {
							unpaired = entity.GetName() + "." + field.Key
						}
					}
				}
			}
		}
	}
	switch {
	case unpaired != "":
		pass.Block("%s has no value that is in both the spec and the contract", unpaired)
	case compared == 0:
		pass.Skip("no field has its values listed in both a spec and its contract")
	default:
		pass.Evidence("%s compared", check.Count(compared, "enum"))
	}
	return nil
}

// enumOf finds the values that a contract lists for a field that has some in the spec.
func (c *contract) enumOf(entity *pb.Entity, field *fields.Field) (listed openapi.Value) {
	if len(field.Enum) == 0 {
		return listed
	}
	own := text.Fold(infer.SchemaName(entity.GetName()))
	for _, wanted := range []string{own, own + "response", own + "dto", own + "read"} {
		for _, schema := range c.schemas[wanted] {
			if !listed.Exists() {
				listed = c.enumIn(c.propertyOf(schema, text.Fold(field.Key), 0), 0)
			}
		}
	}
	return listed
}

const deepest = 4

func (c *contract) propertyOf(schema openapi.Value, folded string, depth int) (found openapi.Value) {
	for name, property := range c.Lookup(schema, "properties").Pairs() {
		if text.Fold(name.Text()) == folded {
			return property
		}
	}
	for _, part := range c.Lookup(schema, "allOf").Items() {
		if !found.Exists() && depth < deepest {
			found = c.propertyOf(part, folded, depth+1)
		}
	}
	return found
}

func (c *contract) enumIn(schema openapi.Value, depth int) openapi.Value {
	listed := c.Lookup(schema, "enum")
	parts := []openapi.Value{c.Lookup(schema, "items")}
	for _, keyword := range []string{"allOf", "anyOf"} {
		for _, part := range c.Lookup(schema, keyword).Items() {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		if !listed.Exists() && part.Exists() && depth < deepest {
			listed = c.enumIn(part, depth+1)
		}
	}
	return listed
}

func (s *source) compareEnum(pass *check.Pass, entity *pb.Entity, field *fields.Field, listed openapi.Value) (isPaired bool) {
	inSpec, inContract := map[string]string{}, map[string]string{}
	for _, member := range field.Enum {
		inSpec[letters(member)] = member
	}
	for _, member := range listed.Items() {
		if !member.IsNull() {
			inContract[letters(member.Text())] = member.Text()
		}
	}
	union := maps.Clone(inSpec)
	maps.Copy(union, inContract)
	if len(union) == len(inSpec) && len(union) == len(inContract) {
		return true
	}
	r, at := s.rowAbout(entity, field)
	// Lists with nothing in common may be names and their codes.
	if len(union) == len(inSpec)+len(inContract) {
		note(r.Operation, notChecked, listed.Location(), "the values of %s.%s could not be paired with the contract's",
			entity.GetName(), field.Key)
		return false
	}
	for _, key := range slices.Sorted(maps.Keys(union)) {
		if inContract[key] != "" && (inSpec[key] != "" || s.tabulates(key, inSpec)) {
			continue
		}
		where := "the contract and not in the spec"
		if inSpec[key] != "" {
			where = "the spec and not in the contract"
		}
		what := fmt.Sprintf("%s.%s has the value %q in %s", entity.GetName(), field.Key, union[key], where)
		note(r.Operation, broken, listed.Location(), "%s", what)
		finding := r.finding(listed.Location(), fmt.Sprintf("%s (%s:%d).", what, at.GetPath(), at.GetLine()),
			"Make the two lists agree.", union[key], entity.GetName()+"."+field.Key)
		finding.RelatedLocations = []*pb.Location{at}
		pass.Report(enumDiffers, finding)
	}
	return true
}

// tabulates reports whether the data model has a table or list of all a field's values that has one more, folded.
func (s *source) tabulates(member string, others map[string]string) bool {
	model, _ := workspace.Text(s.DataModel) // It has been read before, or there is none.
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

// rowAbout gives the requirement that a field concerns most, and where the spec lists its values.
func (s *source) rowAbout(entity *pb.Entity, field *fields.Field) (best *row, at *pb.Location) {
	most := -1
	for _, r := range s.rows {
		prose, score := letters(r.GetText()+strings.Join(r.reading.GetDetails(), " ")), 0
		listsValues := !slices.ContainsFunc(field.Enum, func(member string) bool { return !strings.Contains(prose, letters(member)) })
		for weight, applies := range []bool{
			strings.Contains(prose, letters(field.Key)), slices.Contains(r.reading.Entities, entity), listsValues,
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
