package javascript

import (
	"path"
	"regexp"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// linters would refuse an experiment's code, and so keep a script such as `eslint . && jest` from its tests.
var linters = tool{Silenced: true, Program: `/node_modules/(eslint|@biomejs/biome|oxlint|prettier|xo|standard|semistandard|tsd|knip)/`}

// forTrial has the runners take only the chosen tests, and measure nothing.
func (p *project) forTrial(tools []tool) []tool {
	if p.Trial == nil {
		return tools
	}
	titles := p.Trial.Chosen(func(test toolchain.TestResult) string {
		if test.Name == test.Path {
			return ""
		}
		return regexp.QuoteMeta(test.Name)
	})
	// Node runs a subtest only if the tests around it are chosen.
	outermost := p.Trial.Chosen(func(test toolchain.TestResult) string {
		title, _, _ := strings.Cut(strings.TrimPrefix(test.Suite+" > "+test.Name, " > "), " > ")
		return regexp.QuoteMeta(title)
	})
	files := p.Trial.Chosen(func(test toolchain.TestResult) string { return strings.Trim(path.Base(test.Path), ".") })
	for i := range tools {
		t := &tools[i]
		if t.read == nil {
			continue
		}
		t.Coverage, t.Lenient, t.Scope, t.C8 = nil, nil, nil, nil
		option, names := "--test-name-pattern=", outermost
		switch t.Name {
		case "vitest":
			option, names, t.Files = "--testNamePattern=", titles, files
			t.Flags = append(t.Flags, "--coverage.enabled=false")
		case "jest":
			option, names, t.Files = "--testNamePattern=", titles, quoteAll(files)
			t.Flags = append(t.Flags, "--coverage=false")
		case "mocha":
			option, names = "--grep=", titles
		}
		if t.Files != nil {
			t.Switches, t.Flags = append(t.Switches, "--passWithNoTests"), append(t.Flags, "--passWithNoTests")
		}
		if titles != nil && names != nil {
			t.Flags = append(t.Flags, option+"(?:"+strings.Join(names, "|")+")")
		}
	}
	return append([]tool{linters}, tools...)
}

func quoteAll(texts []string) (quoted []string) {
	for _, text := range texts {
		quoted = append(quoted, regexp.QuoteMeta(text))
	}
	return quoted
}
