package gherkin

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec"
)

// examples is the table of a scenario outline, its header first.
type examples struct {
	name string
	// rows hold the cells with Gherkin's escapes.
	rows [][]string
	// remarks are the words around it.
	remarks []string
}

// cutExamples parts a scenario outline into its steps and its tables. Steps
// that end in anything but whole tables for their <placeholders> stay as they are.
func cutExamples(steps []*pb.ScenarioStep) ([]*pb.ScenarioStep, []examples) {
	start := slices.IndexFunc(steps, func(step *pb.ScenarioStep) bool {
		_, opens := examplesName(step)
		return opens
	})
	if start < 0 {
		return steps, nil
	}
	var tables []examples
	for _, step := range steps[start:] {
		if step.GetKeyword() != noKeyword {
			return steps, nil
		}
		if name, opens := examplesName(step); opens {
			tables = append(tables, examples{name: name})
		} else if table := &tables[len(tables)-1]; strings.HasPrefix(step.GetText(), "|") {
			table.rows = append(table.rows, cells(step.GetText()))
		} else {
			table.remarks = append(table.remarks, step.GetText())
		}
	}
	placeholders := map[string]bool{}
	for _, step := range steps[:start] {
		spec.AddPlaceholders(placeholders, step)
	}
	isUnfit := func(table examples) bool { return len(table.rows) > 0 && !table.fills(placeholders) }
	if slices.ContainsFunc(tables, isUnfit) || len(tables[len(tables)-1].rows) == 0 {
		return steps, nil
	}
	return steps[:start], tables
}

func examplesName(step *pb.ScenarioStep) (name string, opens bool) {
	name, opens = spec.ExamplesName(oneLine(step.GetText()))
	return name, opens && step.GetKeyword() == noKeyword
}

// cells cuts a row of Gherkin at the bars that are not escaped.
func cells(row string) (found []string) {
	start := 1
	for i := start; i < len(row); i++ {
		switch row[i] {
		case '\\':
			i++
		case '|':
			found, start = append(found, strings.TrimSpace(row[start:i])), i+1
		}
	}
	if rest := strings.TrimSpace(row[start:]); rest != "" {
		found = append(found, rest)
	}
	return found
}

func (e examples) fills(placeholders map[string]bool) bool {
	return len(e.rows) > 1 && slices.ContainsFunc(e.rows[0], func(name string) bool { return placeholders[name] }) &&
		!slices.ContainsFunc(e.rows, func(row []string) bool { return len(row) != len(e.rows[0]) })
}

func (e examples) write(out *strings.Builder) {
	// A label with no table of its own only introduces the next.
	if len(e.rows) > 0 {
		out.WriteString("\n    " + strings.TrimSpace("Examples: "+e.name) + "\n")
	} else if e.name != "" {
		out.WriteString("\n    # " + e.name + "\n")
	}
	for _, row := range e.rows {
		out.WriteString("      | " + strings.Join(row, " | ") + " |\n")
	}
	for _, remark := range e.remarks {
		out.WriteString("    # " + oneLine(remark) + "\n")
	}
}
