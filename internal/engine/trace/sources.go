package trace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/datamodel"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

// source is a spec or a use case.
type source struct {
	*pb.Source
	readings  []infer.Reading
	rows      []*row
	contracts []*contract
	dataModel *pb.Document
	// linked is the source as the linker knows it.
	linked links.Spec
}

// row is a requirement or an interaction, with what has been linked to it so far.
type row struct {
	*pb.TraceRow
	source *source
	// names holds its id and those of its stories' scenarios, by any of which a test may name it.
	names []string
	// reading is empty for an interaction.
	reading    infer.Reading
	isEndpoint bool
	// isOffline says that a user sees it work, in a project with no HTTP interface.
	isOffline  bool
	operations []*openapi.Operation
	endpoints  []*parity.Endpoint
}

func (r *row) finding(at *pb.Location, message, remedy string, subjects ...string) *pb.Finding {
	finding := &pb.Finding{Message: message, Remedy: remedy, Location: at, Fingerprint: r.source.GetPath()}
	finding.Subjects, finding.RequirementIds = append([]string{r.GetId()}, subjects...), []string{r.GetId()}
	if at != r.GetLocation() {
		finding.RelatedLocations = []*pb.Location{r.GetLocation()}
	}
	return finding
}

func (r *row) links() []*pb.Link {
	return []*pb.Link{r.Operation, r.Route, r.Handler, r.Tests, r.Behavior}
}

// state is that of the row's worst link so far.
func (r *row) state() pb.LinkState {
	state := notNeeded
	for _, link := range r.links() {
		state = worse(state, link.GetState())
	}
	return state
}

func (s *source) isUseCase() bool { return s.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE }

func (s *source) sharesContracts() bool { return len(s.contracts) > 0 && s.contracts[0].owners > 1 }

// name is what other files call a source by: a use case's id, or a spec's folder or file.
func (s *source) name() string {
	stem := strings.TrimSuffix(path.Base(s.GetPath()), path.Ext(s.GetPath()))
	if isSpecName(path.Base(s.GetPath())) && path.Dir(s.GetPath()) != "." {
		stem = path.Base(path.Dir(s.GetPath()))
	}
	return cmp.Or(s.GetId(), stem)
}

// readSource gives a source with the error too, where only a companion is at fault.
func (j *job) readSource(ctx context.Context, name string) (*source, error) {
	document, err := j.code.Document(name)
	if err != nil {
		return nil, err
	}
	s := &source{}
	if s.Source, err = spec.Read(ctx, document); err != nil {
		return nil, err
	}
	var unread error
	companion := func(base string) *pb.Document {
		document, err := j.code.Document(path.Join(path.Dir(name), base))
		if !workspace.IsMissing(err) { // Most sources have none.
			unread = cmp.Or(unread, err)
		}
		return document
	}
	s.dataModel = companion("data-model.md")
	notices, err := pins.Apply(ctx, s.Source, companion(pins.FileName))
	if err = cmp.Or(unread, err); err == nil {
		err = datamodel.Refine(ctx, s.Source, s.dataModel)
	}
	if err != nil {
		return s, err
	}
	j.notices, s.readings = append(j.notices, notices...), infer.ReadRequirements(s.Source)
	for _, reading := range s.readings {
		if requirement := reading.Requirement; !requirement.GetRepeatedId() {
			r := s.addRow(requirement.GetId(), requirement.GetText(), requirement.GetLocation())
			r.reading, r.isEndpoint = reading, slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return !route.Implied })
		}
	}
	for _, interaction := range s.GetInteractions() {
		r := s.addRow(interaction.GetId(), interaction.GetRequestDescription(), interaction.GetLocation())
		r.isEndpoint = interaction.GetActorRole() == pb.ActorRole_ACTOR_ROLE_CONSUMER
	}
	s.nameRows()
	return s, nil
}

func (s *source) nameRows() {
	scenarios := map[string][]string{}
	for _, scenario := range links.Scenarios(s.Source) {
		for _, id := range scenario.GetRequirementIds() {
			// Outside a story, a scenario's number changes with each one that is added above it.
			if scenario.GetStoryId() != "" {
				scenarios[ids.Key(id)] = append(scenarios[ids.Key(id)], scenario.ID)
			}
		}
	}
	s.linked.Names = []string{s.name()}
	for _, r := range s.rows {
		r.names = append([]string{r.GetId()}, scenarios[ids.Key(r.GetId())]...)
		s.linked.IDs = append(s.linked.IDs, r.names...)
	}
}

func (s *source) addRow(id, text string, at *pb.Location) *row {
	link := func() *pb.Link { return &pb.Link{State: notNeeded} }
	r := &row{source: s, TraceRow: &pb.TraceRow{
		Id: id, Text: text, Location: at, Operation: link(), Route: link(), Handler: link(), Tests: link(), Behavior: link(),
	}}
	s.rows = append(s.rows, r)
	return r
}
