package specprobes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/spec/norms"
)

// statementsOf gives all of a spec that can state a rule.
func statementsOf(spec *scenarios.Spec) (all []norms.Statement) {
	for _, s := range lists.Filter(spec.Statements, (*scenarios.Statement).IsRead) {
		statement := norms.Statement{ID: s.GetId(), Context: s.Title + " " + s.Context}
		if s.GetKind() == pb.ItemKind_ITEM_KIND_REQUIREMENT {
			// A detail is a sentence of its own, unless it continues a list that the requirement opens.
			statement.Text = strings.TrimSuffix(s.GetText(), strings.Join(strings.Fields(strings.Join(s.Details,
				" ")), " ")) + strings.Join(s.Details, "; ")
		} else {
			readSteps(&statement, s.Steps)
		}
		all = append(all, statement)
	}
	for _, entity := range spec.Source.GetEntities() {
		text := strings.Join(append([]string{entity.GetDescription()}, entity.GetDetails()...), "; ")
		all = append(all, norms.Statement{ID: placeOf("the entity", entity.GetLocation()), Text: text, Context: entity.GetName()})
	}
	for _, edge := range spec.Source.GetEdgeCases() {
		all = append(all, norms.Statement{ID: placeOf("the edge case", edge.GetLocation()), Text: edge.GetText()})
	}
	return all
}

func placeOf(what string, at *pb.Location) string {
	return fmt.Sprintf("%s on line %d", what, at.GetLine())
}

func readSteps(statement *norms.Statement, steps []*pb.ScenarioStep) {
	part := &statement.Given
	for _, step := range steps {
		part = cmp.Or(map[pb.StepKeyword]*string{
			pb.StepKeyword_STEP_KEYWORD_WHEN: &statement.When, pb.StepKeyword_STEP_KEYWORD_THEN: &statement.Then,
		}[step.GetKeyword()], part)
		*part = strings.TrimPrefix(*part+" and "+step.GetText(), " and ")
	}
}

// asidesOf gives what states rules without being a requirement: a table or a diagram of moves, and the text under a heading such as
// "Business rules". Where that is a requirement too, the two give one experiment.
func asidesOf(ctx context.Context, source *pb.Document) (all []norms.Statement) {
	text, _ := workspace.Text(source) // It has been read, if there is one.
	blocks, _ := markdown.Parse(ctx, source.GetPath(), text)
	var headings [7]string
	var visit func(blocks []*markdown.Block)
	visit = func(blocks []*markdown.Block) {
		for _, block := range blocks {
			if block.Kind == markdown.Heading {
				clear(headings[block.Level:])
				headings[block.Level] = block.Text.Plain
			}
			above := strings.Join(headings[2:], " ")
			add := func(text string) {
				if !model.Mentions(above, "scope", "future", "later", "deferred", "nongoals", "removed", "questions", "alternatives") {
					all = append(all, norms.Statement{ID: placeOf("the text", block.In("")), Text: text, Context: above})
				}
			}
			switch isOfRules := model.Mentions(above, "rules", "invariants", "constraints", "lifecycle", "transitions", "validation"); {
			case block.Kind == markdown.Grid:
				add(movesIn(block))
			case block.Kind == markdown.Code && isOfRules:
				add(strings.ReplaceAll(block.Text.Plain, "\n", ", "))
			case (block.Kind == markdown.Paragraph || block.Kind == markdown.Item) && isOfRules &&
				!model.Mentions(block.Text.Plain, "given", "then"):
				add(block.Text.Plain)
				visit(block.Children)
			default:
				visit(block.Children)
			}
		}
	}
	visit(blocks)
	return all
}

// movesIn writes a table with columns for from and to as arrows. It gives nothing for another table.
func movesIn(table *markdown.Block) string {
	header := table.Children[0].Texts()
	column := func(names ...string) int {
		return slices.IndexFunc(header, func(title string) bool { return model.Mentions(title, names...) })
	}
	from, to := column("from", "current"), column("to", "next", "new", "target", "result")
	if from < 0 || to < 0 || column("allowed", "permitted", "valid") >= 0 && column("allowed", "permitted", "valid") != to {
		return ""
	}
	var moves []string
	for _, row := range table.Children[1:] {
		if cells := row.Texts(); len(cells) > max(from, to) {
			moves = append(moves, strings.ReplaceAll(cells[from]+" → "+cells[to], ",", " /"))
		}
	}
	return strings.Join(moves, ", ")
}
