package validate

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/sourcegraph/conc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

// job is the parsed input of one validation, with the lookups that steps share.
// All maps are keyed by the keys of ids.
type job struct {
	terms
	contractPath string
	contract     *openapi.Document
	source       *pb.Source
	mapping      mapping

	interactions map[string]*pb.Interaction
	// readings holds the first requirement of each id, in the spec's order.
	readings     []infer.Reading
	requirements map[string]infer.Reading
	// guesses are the readings that the contract is not held to.
	guesses []infer.Reading
	// webhookIDs holds the ids that webhooks name.
	webhookIDs map[string]bool
	// operationsOf holds the operations that name an interaction or a requirement.
	operationsOf map[string][]*openapi.Operation
	// documented holds the entries of x-internal-operations or x-domain-rules.
	documented map[string]openapi.Value
	pinNotices []*pb.Finding
	// hints pairs unlinked operations and sources, which only failures need.
	hints func() *hints
}

func load(ctx context.Context, request *pb.ValidateContractRequest) (*job, error) {
	if request.GetContract().GetContent() == nil {
		return nil, refusal.In(refusal.DocumentMissing, request.GetContract().GetPath(),
			"the request has no contract text; `referee generate` makes a contract")
	}
	if request.GetSource().GetContent() == nil {
		return nil, refusal.In(refusal.DocumentMissing, request.GetSource().GetPath(),
			"the request has no source text; validation needs both files, the contract and its source")
	}
	contract := named(request.GetContract(), "openapi.yaml")
	j := &job{contractPath: contract.GetPath()}

	var contractErr, sourceErr error
	var reader conc.WaitGroup
	reader.Go(func() { sourceErr = j.loadSource(ctx, request) })
	j.contract, contractErr = openapi.Load(ctx, contract, request.GetFiles())
	reader.Wait()
	if err := cmp.Or(contractErr, sourceErr); err != nil {
		return nil, err
	}
	j.terms = j.termsOfSource()
	j.indexContract()
	j.dropGuesses()
	j.hints = sync.OnceValue(func() *hints { return newHints(j) })
	return j, nil
}

func (j *job) loadSource(ctx context.Context, request *pb.ValidateContractRequest) (err error) {
	if j.source, err = spec.Read(ctx, named(request.GetSource(), "source.md")); err != nil {
		return err
	}
	if j.pinNotices, err = pins.Apply(ctx, j.source, pins.Choose(request.GetPins(), request.GetFiles())); err != nil {
		return err
	}
	j.interactions = map[string]*pb.Interaction{}
	for _, interaction := range j.source.GetInteractions() {
		j.interactions[ids.Key(interaction.GetId())] = interaction
	}
	j.requirements = map[string]infer.Reading{}
	for _, reading := range infer.ReadRequirements(j.source) {
		if !reading.GetRepeatedId() {
			j.readings = append(j.readings, reading)
			j.requirements[ids.Key(reading.GetId())] = reading
		}
	}
	j.mapping, err = loadMapping(request, openapi.MappingPath(j.contractPath, j.source.GetKind()))
	return err
}

func (j *job) indexContract() {
	j.operationsOf = map[string][]*openapi.Operation{}
	for _, operation := range j.contract.Operations {
		for _, id := range j.sourceIDs(operation) {
			id = ids.Key(id)
			if known := j.operationsOf[id]; len(known) == 0 || known[len(known)-1] != operation {
				j.operationsOf[id] = append(known, operation)
			}
		}
	}
	j.webhookIDs = lists.Set(lists.Map(lists.FlatMap(j.contract.Webhooks, j.sourceIDs), ids.Key))
	j.documented = map[string]openapi.Value{}
	for _, entry := range j.contract.Root.Get(j.listKey).Items() {
		for _, id := range entry.Get(j.entryKey).IDs() {
			if _, repeated := j.documented[ids.Key(id)]; !repeated {
				j.documented[ids.Key(id)] = entry
			}
		}
	}
}

// dropGuesses leaves out what the reader only took for a requirement, in a spec
// that numbers its own, unless the contract or a pin names it. No author could know its id.
func (j *job) dropGuesses() {
	isGuess := func(reading infer.Reading) bool { return reading.GetConfidence() == infer.Low }
	if lists.Count(j.readings, isGuess) == len(j.readings) {
		return
	}
	j.readings = slices.DeleteFunc(j.readings, func(reading infer.Reading) bool {
		id := ids.Key(reading.GetId())
		_, isListed := j.documented[id]
		isDropped := isGuess(reading) && !isListed && j.operationsOf[id] == nil && reading.GetPin() == nil
		if isDropped {
			j.guesses = append(j.guesses, reading)
		}
		return isDropped
	})
}

func (j *job) isUseCase() bool { return j.source.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE }

// terms holds the names in which the two kinds of source differ.
type terms struct {
	item, demand                          string
	sourceKey, linkKey, listKey, entryKey string
}

func (j *job) termsOfSource() terms {
	if j.isUseCase() {
		return terms{
			"interaction", "consumer interaction", "x-source-use-case", "x-source-interaction", "x-internal-operations", "interaction_id",
		}
	}
	return terms{"requirement", "endpoint requirement", "x-source-spec", "x-fr-id", "x-domain-rules", "fr_id"}
}

// sourceIDs gives the interaction or the requirements that an operation names.
func (j *job) sourceIDs(operation *openapi.Operation) []string {
	if !j.isUseCase() {
		return operation.Model.GetRequirementIds()
	}
	if id := operation.Model.GetInteractionId(); id != "" {
		return []string{id}
	}
	return nil
}

func (j *job) operationsNaming(id string) []*openapi.Operation { return j.operationsOf[ids.Key(id)] }

func (j *job) interactionOf(operation *openapi.Operation) *pb.Interaction {
	return j.interactions[ids.Key(operation.Model.GetInteractionId())]
}

func (j *job) readingsOf(operation *openapi.Operation) []infer.Reading {
	var readings []infer.Reading
	for _, id := range operation.Model.GetRequirementIds() {
		if reading, ok := j.requirements[ids.Key(id)]; ok {
			readings = append(readings, reading)
		}
	}
	return readings
}

// isEndpoint lets an explicit contract overrule the reading of prose, but not a person's pin.
func (j *job) isEndpoint(reading infer.Reading) bool {
	id := ids.Key(reading.GetId())
	if pin := reading.GetPin(); pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT && pin.GetModel() == "" {
		return true
	}
	_, declaredRule := j.documented[id]
	return len(j.operationsOf[id]) > 0 || !declaredRule && reading.NamesOperation()
}

// subjects names an operation in a finding: its route, then what it traces to.
func (j *job) subjects(operation *openapi.Operation) []string {
	return append([]string{operation.Route()}, j.sourceIDs(operation)...)
}

// keyOrRoot gives the place of a top-level key, or else the top of the contract.
func (j *job) keyOrRoot(name string) *pb.Location {
	if key := j.contract.Root.Key(name); key.Exists() {
		return key.Location()
	}
	return j.contract.Root.Location()
}

// isInSource reports whether the source has a requirement or an interaction with the key of an id.
func (j *job) isInSource(key string) bool {
	return j.requirements[key].Requirement != nil || j.interactions[key] != nil
}

func modelOf(operation *openapi.Operation) *pb.Operation { return operation.Model }
