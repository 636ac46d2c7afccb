package javascript

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// complete keeps the coverage of product code. For a tool that measures only what is loaded, it
// adds the other files as uncovered, and counts only the lines on which a statement starts.
func (p *project) complete(measured []toolchain.FileCoverage, onlyLoaded bool) []toolchain.FileCoverage {
	ran := map[string]map[int]bool{}
	for _, file := range measured {
		ran[file.Path] = file.Lines
	}
	var files []toolchain.FileCoverage
	for _, name := range p.sources() {
		lines := ran[name]
		if onlyLoaded {
			lines = statementCoverage(p.Code.Parse(name), lines)
		}
		if len(lines) > 0 {
			files = append(files, toolchain.FileCoverage{Path: name, Lines: lines})
		}
	}
	return reports.Merged(files)
}

func statementCoverage(file *syntax.File, ran map[int]bool) map[int]bool {
	lines := statementLines(file)
	if ran != nil && (file.Root == nil || file.ErrorLine > 0) {
		return ran
	}
	for line := range lines {
		if hit, isMeasured := ran[line]; isMeasured || ran == nil {
			lines[line] = hit
		} else {
			delete(lines, line)
		}
	}
	return lines
}

// statementLines gives the lines that have code to run. Types have none.
func statementLines(file *syntax.File) map[int]bool {
	lines := map[int]bool{}
	if file.Root == nil {
		for i := range strings.Count(file.Text, "\n") + 1 {
			lines[i+1] = false
		}
	}
	file.Root.Walk(func(node *syntax.Node) bool {
		switch {
		case node.Is("import_statement", "interface_declaration", "type_alias_declaration", "ambient_declaration"):
			return false
		case node.Is("export_statement", "empty_statement", "statement_block"):
		case strings.HasSuffix(node.Symbol, "_statement"), strings.HasSuffix(node.Symbol, "_declaration"),
			node.Field == "body" && node.Parent.Is("arrow_function"), node.Field == "value" && node.Parent.Is("export_statement"):
			lines[node.Line] = false
		}
		return true
	})
	return lines
}
