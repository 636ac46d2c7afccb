package trace

import (
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// source is a spec or a use case.
type source struct {
	*features.Feature
	rows []*row
}

// row is a requirement or an interaction, with what has been linked to it so far.
type row struct {
	*pb.TraceRow
	source *source
	asked  *features.Requirement
	tie    *ties.Tie
	// wasTried says that a clause of a behavior report tried its own rule, and held.
	wasTried bool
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

func (s *source) sharesContracts() bool { return len(s.Contracts) > 0 && s.Contracts[0].Owners > 1 }

// discover makes a row of each requirement and interaction.
func (j *job) discover(ctx context.Context, feature string) (err error) {
	if j.set, err = features.Find(ctx, j.code); err != nil {
		return err
	}
	if j.choice = j.set.All(); feature != "" {
		if j.choice, err = j.set.Choose(ctx, feature); err != nil {
			return err
		}
	}
	j.set.FindContracts(ctx)
	for _, feature := range j.choice.Features {
		s := &source{Feature: feature}
		for _, asked := range feature.Requirements {
			r := s.addRow(asked)
			j.byID[r.key()] = append(j.byID[r.key()], r)
		}
		j.sources, j.rows = append(j.sources, s), append(j.rows, s.rows...)
	}
	j.bySource = newNamer(j.byID, func(r *row) []string { return []string{r.source.Name} })
	return ctx.Err()
}

func (s *source) addRow(asked *features.Requirement) *row {
	link := func() *pb.Link { return &pb.Link{State: notNeeded} }
	r := &row{source: s, asked: asked, reading: asked.Reading, TraceRow: &pb.TraceRow{
		Id: asked.Name, Text: asked.GetText(), Location: asked.GetLocation(),
		Operation: link(), Route: link(), Handler: link(), Tests: link(), Behavior: link(),
	}}
	r.isEndpoint = asked.Interaction.GetActorRole() == pb.ActorRole_ACTOR_ROLE_CONSUMER ||
		slices.ContainsFunc(r.reading.Routes, func(route infer.Route) bool { return !route.Implied })
	s.rows = append(s.rows, r)
	return r
}

// key is that of the id by which contracts and behavior reports cite it.
func (r *row) key() string { return ids.Key(r.asked.GetId()) }
