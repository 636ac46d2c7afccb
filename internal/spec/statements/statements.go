// Package statements lists what a spec says must hold: its requirements and its scenarios, each with an id from its wording.
package statements

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// Statement is a requirement or a scenario. Of its trial, only what the spec says is filled in.
type Statement struct {
	*pb.StatementTrial
	// Title is a scenario's name, and Context the story or section that the statement stands in.
	Title, Context string
	// Steps holds the Given, When and Then of a scenario, or of a requirement that is worded as one.
	Steps []*pb.ScenarioStep
	// Details are the lines under a requirement. They are a part of its wording.
	Details []string
}

// Spec is a source with the feature files beside it.
type Spec struct {
	// Source is nil if there are only feature files.
	Source     *pb.Source
	Statements []*Statement
}

// Read gives the statements of a source, which may be nil, and those that features add. The error is a refusal, or the context's.
func Read(ctx context.Context, source *pb.Document, features []*pb.Document) (_ *Spec, err error) {
	s := &Spec{}
	if source != nil {
		if s.Source, err = spec.Read(ctx, source); err != nil {
			return nil, err
		}
	}
	s.addRequirements()
	known := map[string]bool{}
	s.addScenarios(slices.Concat(lists.FlatMap(s.Source.GetScenarios(), expand), flowsOf(s.Source)), known)
	for _, file := range features {
		scenarios, err := readFeature(file)
		if err != nil {
			return nil, err
		}
		s.addScenarios(lists.Filter(scenarios, func(scenario *pb.Scenario) bool { return !known[Key(wordingOf(scenario))] }), known)
	}
	s.addSkipped()
	return s, nil
}

// Key gives the form in which two wordings are the same: whatever their wrapping, letter case, emphasis, quotes and commas.
func Key(wording string) string {
	runes := []rune(strings.ToLower(norm.NFKC.String(wording)))
	var key strings.Builder
	for i, r := range runes {
		inNumber := i > 0 && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		isLayout := unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) || strings.ContainsRune("*_`\\|", r)
		if !isLayout && (inNumber || !strings.ContainsRune(".,;:、。", r)) {
			key.WriteRune(r)
		}
	}
	return key.String()
}

func newStatement(kind pb.ItemKind, wording string, at *pb.Location) *Statement {
	wording, prefix := strings.Join(strings.Fields(wording), " "), "requirement"
	if kind == pb.ItemKind_ITEM_KIND_SCENARIO {
		prefix = "scenario"
	}
	id := fmt.Sprintf("%s-%.4x", prefix, sha256.Sum256([]byte(Key(wording))))
	return &Statement{StatementTrial: &pb.StatementTrial{Id: id, OwnClauseId: id, Kind: kind, Text: wording, Location: at}}
}

// addRequirements tells those of one wording apart by their sections, or else by their ids, so that no steps count for two.
func (s *Spec) addRequirements() {
	requirements := slices.Clone(s.Source.GetRequirements())
	for _, interaction := range s.Source.GetInteractions() {
		requirements = append(requirements, &pb.Requirement{
			Id: interaction.GetId(), Text: interaction.GetRequestDescription(), Section: s.Source.GetTitle(), Location: interaction.GetLocation(),
			Details: append([]string{interaction.GetResponseDescription()}, interaction.GetPostconditions()...),
		})
	}
	wordings := lists.Map(requirements, func(r *pb.Requirement) string { return r.GetText() + " " + strings.Join(r.GetDetails(), " ") })
	setApart(wordings, lists.Map(requirements, (*pb.Requirement).GetSection))
	setApart(wordings, lists.Map(requirements, (*pb.Requirement).GetId))
	for i, r := range requirements {
		added := newStatement(pb.ItemKind_ITEM_KIND_REQUIREMENT, wordings[i], r.GetLocation())
		added.Context, added.Details = r.GetSection(), r.GetDetails()
		if !r.GetRepeatedId() {
			added.Id = r.GetId()
		}
		s.Statements = append(s.Statements, added)
	}
}

// setApart puts its label before each wording that another has too.
func setApart(wordings, labels []string) {
	keys, uses := lists.Map(wordings, Key), map[string]int{}
	for _, key := range keys {
		uses[key]++
	}
	for i, key := range keys {
		if uses[key] > 1 && labels[i] != "" {
			wordings[i] = labels[i] + ": " + wordings[i]
		}
	}
}

func (s *Spec) addScenarios(scenarios []*pb.Scenario, known map[string]bool) {
	byLine, byID, taken := map[string]*Statement{}, map[string]*Statement{}, map[string]bool{}
	lineOf := func(at *pb.Location) string { return fmt.Sprint(at.GetPath(), ":", at.GetLine()) }
	for _, statement := range s.Statements {
		taken[statement.GetOwnClauseId()] = true
		if statement.GetKind() == pb.ItemKind_ITEM_KIND_REQUIREMENT {
			byLine[lineOf(statement.GetLocation())], byID[statement.GetId()] = statement, statement
		}
	}
	wordings := lists.Map(scenarios, wordingOf)
	for _, wording := range wordings {
		known[Key(wording)] = true
	}
	contexts := lists.Map(scenarios, func(scenario *pb.Scenario) string {
		if cited := scenario.GetRequirementIds(); len(cited) > 0 && byID[cited[0]] != nil {
			return cmp.Or(scenario.GetStoryTitle(), byID[cited[0]].GetText())
		}
		return scenario.GetStoryTitle()
	})
	setApart(wordings, lists.Map(scenarios, (*pb.Scenario).GetName))
	setApart(wordings, contexts)
	for i, scenario := range scenarios {
		if criterion := byLine[lineOf(scenario.GetLocation())]; criterion != nil { // Kiro's criteria are read as both.
			criterion.Steps = scenario.GetSteps()
			continue
		}
		added := newStatement(pb.ItemKind_ITEM_KIND_SCENARIO, wordings[i], scenario.GetLocation())
		added.Title, added.Context, added.Steps = scenario.GetName(), contexts[i], scenario.GetSteps()
		added.RequirementIds, added.StoryId = scenario.GetRequirementIds(), scenario.GetStoryId()
		if !taken[added.GetId()] {
			s.Statements, taken[added.GetId()] = append(s.Statements, added), true
		}
	}
}

// addSkipped lists what the reader passed over, so that it cannot be taken for tried.
func (s *Spec) addSkipped() {
	for _, skipped := range s.Source.GetSkipped() {
		if skipped.GetReason() != pb.Reason_REASON_RETIRED {
			added := newStatement(skipped.GetKind(), skipped.GetText(), skipped.GetLocation())
			added.Id, added.OwnClauseId = cmp.Or(skipped.GetId(), added.GetId()), ""
			added.Reason, added.Cause = pb.UntriedReason_UNTRIED_REASON_UNREAD, skipped.GetCause()
			s.Statements = append(s.Statements, added)
		}
	}
}

func wordingOf(scenario *pb.Scenario) string {
	parts := lists.Map(scenario.GetSteps(), func(step *pb.ScenarioStep) string {
		if step.GetKeyword() == pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED || step.GetText() == "" {
			return step.GetText()
		}
		return english.NameOf(step.GetKeyword().String()).Last(1).Pascal() + " " + step.GetText()
	})
	return cmp.Or(strings.TrimSpace(strings.Join(parts, " ")), scenario.GetName())
}

// Query asks which operations a statement is about. Of a scenario, only the action says so.
func (s *Statement) Query() relevance.Query {
	query := relevance.Query{Text: s.GetText(), Context: s.Title + " " + s.Context}
	if s.GetKind() == pb.ItemKind_ITEM_KIND_REQUIREMENT {
		query.ID = s.GetId()
		return query
	}
	var actions []string
	isAction := false
	for _, step := range s.Steps {
		if part := step.GetKeyword(); part >= pb.StepKeyword_STEP_KEYWORD_GIVEN && part <= pb.StepKeyword_STEP_KEYWORD_THEN {
			isAction = part == pb.StepKeyword_STEP_KEYWORD_WHEN
		}
		if isAction {
			actions = append(actions, "When "+step.GetText()+".")
		}
	}
	if len(actions) > 0 {
		query.Text, query.Context = strings.Join(actions, " "), query.Context+" "+s.GetText()
	}
	return query
}
