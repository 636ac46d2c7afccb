package delta

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

type objectSchema struct {
	Properties map[string]map[string]any `json:"properties"`
	Required   []string                  `json:"required"`
}

// explainSchema names the properties that differ. An entity's schema serves readers and
// writers alike, so only a new optional property, or new wording, is safe for both.
func explainSchema(change *pb.Change, beforeText, afterText string) {
	if change.GetKind() != changed {
		return
	}
	var before, after objectSchema
	if json.Unmarshal([]byte(beforeText), &before) != nil || json.Unmarshal([]byte(afterText), &after) != nil {
		change.Detail = "the earlier schema could not be read, so this may be breaking"
		return
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.Properties)), maps.Keys(after.Properties))
	slices.Sort(names)
	var breaks, others []string
	for _, name := range slices.Compact(names) {
		was, existed := before.Properties[name]
		is, stays := after.Properties[name]
		delete(was, "description")
		delete(is, "description")
		switch required := slices.Contains(after.Required, name); {
		case !stays:
			breaks = append(breaks, "removed "+name)
		case !existed && required:
			breaks = append(breaks, "added the required "+name)
		case !existed:
			others = append(others, "added "+name)
		case !reflect.DeepEqual(was, is):
			breaks = append(breaks, "changed the values of "+name)
		case required != slices.Contains(before.Required, name):
			breaks = append(breaks, "changed whether "+name+" is required")
		}
	}
	change.Detail, change.Breaking = joinDetails(append(breaks, others...)), len(breaks) > 0
}
