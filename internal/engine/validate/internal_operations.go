package validate

import (
	"fmt"
	"strconv"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	entryMissing = rules.Error("contract.entry-missing", "A provider interaction or domain rule is not documented.",
		"Work that has no endpoint is easily left unbuilt. Add an entry to `x-internal-operations` or `x-domain-rules`.")
	entryIncomplete = rules.Error("contract.entry-incomplete",
		"An entry of x-internal-operations or x-domain-rules lacks a field or has a wrong one.",
		"The entry cannot be traced to the source or built from. Add or correct the field that the finding names.")
	noneDocumented = rules.Critical("contract.none-documented", "No provider interaction at all is documented.",
		"All of the system's internal work is absent from the contract. List each provider interaction in `x-internal-operations`.")
)

func checkInternalOperations(pass *check.Pass, j *job) {
	var providers, complete int
	var missing []string
	for _, interaction := range j.source.GetInteractions() {
		if spec.IsConsumer(interaction) {
			continue
		}
		providers++
		entry, ok := j.documented[ids.Key(interaction.GetId())]
		if !ok {
			missing = append(missing, interaction.GetId())
			continue
		}
		described := checkDescription(pass, j, entry, interaction.GetId())
		if checkEntryStep(pass, entry, interaction) && described {
			complete++
		}
	}
	pass.Evidence("%s", share(pass, complete, providers, "provider interactions", "are documented"))
	if providers > 0 && len(missing) == providers {
		pass.Report(noneDocumented, &pb.Finding{
			Message: "None of the provider interactions is documented in x-internal-operations" + listing(": ", missing) + ".",
			Remedy: "Make the top-level x-internal-operations a list with an entry for each: interaction_id, source_step and description." +
				spellingHint(j.contract.Root, j.listKey),
			Subjects: missing, Location: j.keyOrRoot(j.listKey),
		})
		return
	}
	for _, id := range missing {
		interaction := j.interactions[ids.Key(id)]
		pass.Report(entryMissing, &pb.Finding{
			Message: fmt.Sprintf("The provider interaction %s, %s, has no entry in x-internal-operations.",
				id, quote(interaction.GetRequestDescription())),
			Remedy:   fmt.Sprintf("Add an entry with interaction_id: %s, source_step: %d and a description.", id, interaction.GetSourceStep()),
			Subjects: []string{id}, Location: j.keyOrRoot("x-internal-operations"), RelatedLocations: []*pb.Location{interaction.GetLocation()},
		})
	}
}

func checkEntryStep(pass *check.Pass, entry openapi.Value, interaction *pb.Interaction) bool {
	step, wanted := entry.Get("source_step").Text(), strconv.Itoa(int(interaction.GetSourceStep()))
	if step == wanted {
		return true
	}
	problem := "no source_step"
	if step != "" {
		problem = "source_step " + step + ", but the interaction has " + wanted
	}
	pass.Report(entryIncomplete, &pb.Finding{
		Message:  fmt.Sprintf("The x-internal-operations entry of %s has %s.", interaction.GetId(), problem),
		Remedy:   "Set source_step: " + wanted + ".",
		Subjects: []string{interaction.GetId(), "source_step"}, Location: entry.Location(),
	})
	return false
}

func checkDescription(pass *check.Pass, j *job, entry openapi.Value, id string) bool {
	described := entry.Get("description").Text() != ""
	if !described {
		pass.Report(entryIncomplete, &pb.Finding{
			Message:  fmt.Sprintf("The %s entry of %s has no description.", j.listKey, id),
			Remedy:   "Say in description what the system does.",
			Subjects: []string{id, "description"}, Location: entry.Location(),
		})
	}
	return described
}

func checkDomainRules(pass *check.Pass, j *job) {
	var rules, complete int
	for _, reading := range j.readings {
		if j.isEndpoint(reading) || j.webhookIDs[ids.Key(reading.GetId())] {
			continue
		}
		rules++
		id := reading.GetId()
		if entry, ok := j.documented[ids.Key(id)]; !ok {
			pass.Report(entryMissing, &pb.Finding{
				Message: fmt.Sprintf("%s is in neither x-domain-rules nor an x-fr-id: %s", id, quote(reading.GetText())),
				Remedy: "List it under the top-level x-domain-rules, with fr_id and description, or name it in the x-fr-id of an operation." +
					spellingHint(j.contract.Root, "x-domain-rules"),
				Subjects: []string{id}, Location: reading.GetLocation(),
			})
		} else if checkDescription(pass, j, entry, id) {
			complete++
		}
	}
	pass.Evidence("%s", share(pass, complete, rules, "domain rules", "are documented"))
}
