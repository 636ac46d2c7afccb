package spec

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/ids"
)

// BasicFlow is the id of a use case's main flow.
const BasicFlow = "basic_flow"

// Carriers gives, for every extension, the interactions that answer for it:
// the consumers at its anchor step, else the nearest earlier consumer of the
// same flow, else the providers at that step. The list is empty where no
// interaction is at the anchor. Extensions with one anchor share one slice.
func Carriers(src *pb.Source) map[*pb.Extension][]*pb.Interaction {
	atStep := map[int32][]*pb.Interaction{}
	consumers := map[string][]*pb.Interaction{}
	for _, interaction := range src.GetInteractions() {
		atStep[interaction.GetSourceStep()] = append(atStep[interaction.GetSourceStep()], interaction)
		if IsConsumer(interaction) {
			flow := ids.Key(interaction.GetSourceFlow())
			consumers[flow] = append(consumers[flow], interaction)
		}
	}
	for _, flow := range consumers {
		slices.SortStableFunc(flow, func(a, b *pb.Interaction) int { return cmp.Compare(a.GetSourceStep(), b.GetSourceStep()) })
	}
	for step, matched := range atStep {
		atStep[step] = slices.Clip(carriersAmong(matched, consumers))
	}
	carriers := make(map[*pb.Extension][]*pb.Interaction, len(src.GetExtensions()))
	for _, extension := range src.GetExtensions() {
		carriers[extension] = atStep[extension.GetAnchorStep()]
	}
	return carriers
}

// carriersAmong takes the interactions of one step, and each flow's consumers in step order.
func carriersAmong(matched []*pb.Interaction, consumers map[string][]*pb.Interaction) []*pb.Interaction {
	if basic := lists.Filter(matched, inBasicFlow); len(basic) > 0 {
		matched = basic
	}
	if direct := lists.Filter(matched, IsConsumer); len(direct) > 0 {
		return direct
	}
	var waiting []*pb.Interaction
	seen := map[string]bool{}
	for _, provider := range matched {
		id := ids.Key(provider.GetSourceFlow())
		flow := consumers[id]
		earlier := sort.Search(len(flow), func(i int) bool { return flow[i].GetSourceStep() >= provider.GetSourceStep() })
		if earlier > 0 && !seen[id] {
			seen[id] = true
			waiting = append(waiting, flow[earlier-1])
		}
	}
	if len(waiting) > 0 {
		return waiting
	}
	return matched
}

// IsConsumer reports whether an actor calls the system in an interaction, which then needs an operation.
func IsConsumer(interaction *pb.Interaction) bool {
	return interaction.GetActorRole() == pb.ActorRole_ACTOR_ROLE_CONSUMER
}

func inBasicFlow(interaction *pb.Interaction) bool {
	return strings.EqualFold(interaction.GetSourceFlow(), BasicFlow)
}
