package gherkin

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// examples is the table of a scenario outline, its header first.
type examples struct {
	name string
	rows [][]string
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
		if step.GetKeyword() != pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED {
			return steps, nil
		}
		if name, opens := examplesName(step); opens {
			tables = append(tables, examples{name: name})
		} else if strings.Trim(step.GetText(), "|-: ") != "" {
			tables[len(tables)-1].rows = append(tables[len(tables)-1].rows, cells(step.GetText()))
		}
	}
	placeholders := placeholdersIn(steps[:start])
	if slices.ContainsFunc(tables, func(table examples) bool { return !table.fills(placeholders) }) {
		return steps, nil
	}
	return steps[:start], tables
}

func examplesName(step *pb.ScenarioStep) (name string, opens bool) {
	label, name, _ := strings.Cut(strings.Replace(oneLine(step.GetText()), "：", ":", 1), ":")
	labels := []string{"examples", "scenarios", "例", "例子", "예", "beispiele", "ejemplos", "exemplos", "exemples", "esempi", "примеры"}
	return name, step.GetKeyword() == pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED && slices.Contains(labels, strings.ToLower(label))
}

// cells reads a row of Gherkin, which has outer bars, or of a Markdown table, which has lost them.
func cells(row string) []string {
	row = oneLine(row)
	if len(row) > 1 && row[0] == '|' && row[len(row)-1] == '|' {
		row = row[1 : len(row)-1]
	}
	found := strings.Split(row, "|")
	for i, cell := range found {
		found[i] = strings.TrimSpace(cell)
	}
	return found
}

func placeholdersIn(steps []*pb.ScenarioStep) map[string]bool {
	names := map[string]bool{}
	for _, step := range steps {
		for _, part := range strings.Split(step.GetText(), "<")[1:] {
			if name, _, closed := strings.Cut(part, ">"); closed {
				names[name] = true
			}
		}
	}
	return names
}

func (e examples) fills(placeholders map[string]bool) bool {
	return len(e.rows) > 1 && slices.ContainsFunc(e.rows[0], func(name string) bool { return placeholders[name] }) &&
		!slices.ContainsFunc(e.rows, func(row []string) bool { return len(row) != len(e.rows[0]) })
}

func (e examples) write(out *strings.Builder) {
	out.WriteString("\n    Examples:" + e.name + "\n")
	for _, row := range e.rows {
		out.WriteString("      | " + strings.ReplaceAll(strings.Join(row, " | "), `\`, `\\`) + " |\n")
	}
}
