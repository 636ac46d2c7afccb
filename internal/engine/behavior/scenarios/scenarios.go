// Package scenarios prepares a spec for a behavior run: it links each statement to its operations, and finds its steps.
package scenarios

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/relevance"
	"github.com/specreferee/referee/internal/spec/statements"
)

// Spec is what a request holds the product to, beside its contract.
type Spec struct {
	// Source is nil if the request has only feature files.
	Source     *pb.Source
	Statements []*Statement
	// Stale holds the places of the saved steps whose wording no statement has.
	Stale []*pb.Location
	// saved holds the statements that have saved steps, in the order of their file.
	saved []*Statement
	byID  map[string]*Statement
}

// Statement is a requirement or a scenario, with its operations and its saved steps.
type Statement struct {
	*statements.Statement
	// Link names operations by their place in the OpenAPI document's list.
	Link  relevance.Link
	Saved []behaviordoc.Line
	// Gap says which probe of its rules could not be run, if any.
	Gap string
	// blocks are those of the steps file that are bound to it, empty or not.
	blocks []*behaviordoc.Block
}

// IsAsked reports whether a request has a spec.
func IsAsked(request *pb.ValidateBehaviorRequest) bool {
	return request.GetSource() != nil || len(request.GetFeatures()) > 0
}

// Load reads a request's source, features and saved steps. The document may be nil. The error is a refusal, or the context's.
func Load(ctx context.Context, request *pb.ValidateBehaviorRequest, document *openapi.Document) (*Spec, error) {
	read, err := statements.Read(ctx, request.GetSource(), request.GetFeatures())
	if err != nil {
		return nil, err
	}
	if request.GetSteps() != nil && !IsAsked(request) {
		return nil, refusal.Invalid("saved steps belong to the statements of a source or of features; give those too")
	}
	s := &Spec{Source: read.Source, byID: map[string]*Statement{}}
	for _, statement := range read.Statements {
		own := &Statement{Statement: statement}
		if s.Statements = append(s.Statements, own); own.IsRead() {
			s.byID[ids.Key(own.GetId())], s.byID[ids.Key(own.GetOwnClauseId())] = own, own
		}
	}
	if document != nil && len(s.Statements) > 0 {
		s.link(document)
	}
	return s, s.bind(ctx, request.GetSteps())
}

func (s *Spec) link(document *openapi.Document) {
	linker := relevance.New(relevance.OperationsOf(document))
	for _, statement := range s.Statements {
		statement.Link = linker.Link(statement.Query())
		statement.Operations = lists.Map(statement.Link.Sure, func(place int) string { return document.Operations[place].Route() })
	}
}

// Find gives the statement that has an id, or whose own clause has. It is nil if there is none.
func (s *Spec) Find(id string) *Statement { return s.byID[ids.Key(id)] }

// IsRead is false for text that only looks like a statement, which can have no steps.
func (s *Statement) IsRead() bool { return s.GetOwnClauseId() != "" }

// Clause gives the statement's own clause.
func (s *Statement) Clause(steps []behaviordoc.Line) *behaviordoc.Clause {
	cited := slices.Clone(s.GetRequirementIds())
	if s.GetId() != s.GetOwnClauseId() {
		cited = append(cited, s.GetId())
	}
	return &behaviordoc.Clause{Steps: steps, Clause: &pb.Clause{
		Id: s.GetOwnClauseId(), Kind: pb.ClauseKind_CLAUSE_KIND_SPEC, Text: s.GetText(), RequirementIds: cited, Location: s.GetLocation(),
	}}
}

// Clauses gives one for each statement with saved steps.
func (s *Spec) Clauses() []*behaviordoc.Clause {
	return lists.Map(s.saved, func(statement *Statement) *behaviordoc.Clause { return statement.Clause(statement.Saved) })
}

// Trying ends the text of a probe that tries statements. The mark is in the text, so a saved contract keeps it.
func Trying(text string, tried ...*Statement) string {
	return text + " (tries " + strings.Join(lists.Map(tried, func(s *Statement) string { return s.GetId() }), ", ") + ")"
}

var tryingMark = lazy.Regexp(`\(tries ([^()]+)\)`)

// MarkedIn gives the statements that a clause's text is marked as trying.
func (s *Spec) MarkedIn(text string) []*Statement {
	match := tryingMark().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return s.FindAll(strings.Split(match[1], ", ")...)
}

// FindAll gives the statements that the spec has among some ids.
func (s *Spec) FindAll(named ...string) []*Statement {
	return lists.Filter(lists.Map(named, s.Find), func(found *Statement) bool { return found != nil })
}
