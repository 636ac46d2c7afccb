// Package delta says what differs between two runs of generation, and what of it breaks a client.
package delta

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

const (
	added   = pb.ChangeKind_CHANGE_KIND_ADDED
	removed = pb.ChangeKind_CHANGE_KIND_REMOVED
	changed = pb.ChangeKind_CHANGE_KIND_CHANGED
)

// Digests gives the digest of each thing of a sort, by its name.
type Digests map[string]string

// Digest identifies a text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// Parts is what a run made. It is enough to tell what changed, even when the files are gone.
type Parts struct {
	Requirements Digests `json:"requirements,omitempty"`
	Operations   Digests `json:"operations,omitempty"`
	Schemas      Digests `json:"schemas,omitempty"`
	Scenarios    Digests `json:"scenarios,omitempty"`
}

// Equal reports whether two runs made the same.
func (p Parts) Equal(other Parts) bool {
	return maps.Equal(p.Requirements, other.Requirements) && maps.Equal(p.Operations, other.Operations) &&
		maps.Equal(p.Schemas, other.Schemas) && maps.Equal(p.Scenarios, other.Scenarios)
}

// Run is one side of a comparison. Its texts say how a part changed, and may be absent or broken.
type Run struct {
	Parts
	Contract string
	// SchemaTexts are the entities' JSON Schemas, by name.
	SchemaTexts map[string]string
}

// Between lists the changes by part and name.
func Between(ctx context.Context, before, after Run) ([]*pb.Change, error) {
	operations := compare(pb.ChangedPart_CHANGED_PART_OPERATION, before.Operations, after.Operations)
	operations, err := explainOperations(ctx, operations, before, after)
	schemas := compare(pb.ChangedPart_CHANGED_PART_SCHEMA, before.Schemas, after.Schemas)
	for _, change := range schemas {
		explainSchema(change, before.SchemaTexts[change.GetName()], after.SchemaTexts[change.GetName()])
	}
	changes := slices.Concat(
		compare(pb.ChangedPart_CHANGED_PART_REQUIREMENT, before.Requirements, after.Requirements), operations, schemas,
		compare(pb.ChangedPart_CHANGED_PART_SCENARIO, before.Scenarios, after.Scenarios))
	slices.SortFunc(changes, func(a, b *pb.Change) int {
		return cmp.Or(cmp.Compare(a.GetPart(), b.GetPart()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return changes, err
}

func compare(part pb.ChangedPart, before, after Digests) (changes []*pb.Change) {
	for name, digest := range after {
		if earlier, existed := before[name]; !existed {
			changes = append(changes, &pb.Change{Part: part, Name: name, Kind: added})
		} else if earlier != digest {
			changes = append(changes, &pb.Change{Part: part, Name: name, Kind: changed})
		}
	}
	usedByClients := part == pb.ChangedPart_CHANGED_PART_OPERATION || part == pb.ChangedPart_CHANGED_PART_SCHEMA
	for name := range before {
		if _, stays := after[name]; !stays {
			changes = append(changes, &pb.Change{Part: part, Name: name, Kind: removed, Breaking: usedByClients})
		}
	}
	return changes
}

// Scenarios gives the digests of the scenarios in a feature file that generation wrote.
func Scenarios(feature string) Digests {
	digests := Digests{}
	for block := range strings.SplitSeq(feature, "\n\n") {
		if _, rest, found := strings.Cut("\n"+block, "\n  Scenario"); found {
			_, rest, _ = strings.Cut(rest, ": ")
			name, _, _ := strings.Cut(rest, "\n")
			digests[name] = Digest(strings.TrimSpace(block))
		}
	}
	return digests
}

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
