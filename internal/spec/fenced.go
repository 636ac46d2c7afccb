package spec

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

// maxBackgroundLines is the longest background that is repeated in each
// scenario. A longer one becomes a scenario of its own.
const maxBackgroundLines = 30

var (
	gherkinGroup      = lazy.Regexp(`^(?:Feature|Rule|機能|フィーチャ|功能|기능|Funktionalität|Característica|Funcionalidade|Fonctionnalité) ?[:：]`)
	gherkinBackground = lazy.Regexp(`^(?:Background|背景|배경|Grundlage|Hintergrund|Antecedentes|Contexto|Contexte) ?[:：]`)
	gherkinExample    = lazy.Regexp(`^(?:Example|Scenario Template): *(.*)`)
)

// readCode reads a block of Gherkin. Other code is part of the scenario that it stands in.
func (l *scenarioList) readCode(block *markdown.Block) {
	declared := slices.Contains([]string{"gherkin", "feature", "cucumber"}, block.Language)
	plain := slices.Contains([]string{"", "text", "txt", "plaintext"}, block.Language)
	inPlace := l.expected || l.single || l.story.id != ""
	if !declared && (!plain || !inPlace || !hasOutcomeLine(block.Text)) {
		if l.open != nil {
			l.addAll(block)
		} else if plain && isPlainlyScenario(markdown.Text{Plain: fromFirstGiven(block.Text.Plain)}) {
			l.skip(skippedCode, "", oneLine(block.Text.Plain), block.Position)
		}
		return
	}
	expected := l.expected
	l.expected = true
	if !l.single {
		l.finish()
	}
	fence := fencedGherkin{scenarioList: l}
	code := block.Text
	for i := 0; i < len(code.Lines); i++ {
		words, at := code.Line(i).Plain, code.Lines[i].Position
		switch {
		case IsDocString(words):
			words, i = docStringAt(code, i)
		case !strings.HasPrefix(words, "|"): // The spaces in a cell are part of its value.
			words = oneLine(words)
		}
		fence.readLine(words, at)
	}
	if !l.single {
		l.finish()
	}
	l.expected = expected
}

// IsDocString reports whether the text of a step with no keyword is the doc string of the step before it.
func IsDocString(text string) bool {
	return strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "```")
}

// docStringAt gives the doc string that a line opens, with its delimiters and less its indent, and the index of its last line.
func docStringAt(code markdown.Text, first int) (text string, last int) {
	written := func(i int) string {
		line, _, _ := strings.Cut(code.Plain[code.Lines[i].Offset:], "\n")
		return line
	}
	opening := code.Line(first).Plain
	delimiter, lines := opening[:len(`"""`)], []string{opening}
	before := code.Plain[:code.Lines[first].Offset+strings.Index(written(first), delimiter)]
	indent := len(before) - strings.LastIndexByte(before, '\n') - 1
	if strings.Contains(opening[len(delimiter):], delimiter) { // It is typed on one line.
		return delimiter + "\n" + strings.Trim(opening, delimiter) + "\n" + delimiter, first
	}
	for last = first + 1; last < len(code.Lines) && !strings.HasPrefix(code.Line(last).Plain, delimiter); last++ {
		line := written(last)
		lines = append(lines, line[min(indent, len(line)-len(strings.TrimLeft(line, " \t"))):])
	}
	return strings.Join(append(lines, delimiter), "\n"), last
}

func fromFirstGiven(code string) string { return oneLine(code[max(strings.Index(code, "Given "), 0):]) }

func hasOutcomeLine(code markdown.Text) bool {
	for line := range strings.Lines(code.Plain) {
		if cutClauses(markdown.Text{Plain: strings.TrimSpace(line)}).hasOutcome() {
			return true
		}
	}
	return false
}

// fencedGherkin reads Gherkin as specs hold it: often a fragment, which the
// Cucumber parser would reject.
type fencedGherkin struct {
	*scenarioList
	background   []string
	inBackground bool
	titled       bool // The open scenario has a title line in this block.
	tags         []string
}

func (f *fencedGherkin) readLine(line string, at markdown.Position) {
	name, titled := scenarioName(line)
	if match := gherkinExample().FindStringSubmatch(line); match != nil {
		name, titled = match[1], true
	}
	switch {
	case line == "" || line[0] == '#' || f.isTableRule(line):
	case line[0] == '@':
		f.tags = append(f.tags, f.citedIn(line)...)
	case gherkinGroup().MatchString(line):
		f.finish()
	case gherkinBackground().MatchString(line):
		f.finish()
		f.background, f.inBackground = nil, true
	case titled:
		f.begin(name, at)
		f.titled = true
	case f.inBackground:
		f.addBackground(line, at)
	default:
		f.readStep(line, at)
	}
}

// isTableRule reports whether a line is the |---| under the header of examples, which Markdown has and Gherkin does not.
func (f *fencedGherkin) isTableRule(line string) bool {
	steps := f.open.GetSteps()
	return len(steps) > 1 && strings.Trim(line, "|-: ") == "" && strings.Contains(line, "-") && isExamplesStep(steps[len(steps)-2])
}

func (f *fencedGherkin) addBackground(line string, at markdown.Position) {
	f.background = append(f.background, line)
	if len(f.background) > maxBackgroundLines {
		f.begin("Background", at)
		f.background, f.titled = nil, true
	}
}

func (f *fencedGherkin) begin(name string, at markdown.Position) {
	f.start(at, name, nil)
	f.open.RequirementIds = append(f.open.RequirementIds, slices.Sorted(slices.Values(f.tags))...)
	f.tags, f.inBackground, f.titled = nil, false, false
	for _, line := range f.background {
		f.addLine(line)
	}
}

func (f *fencedGherkin) readStep(line string, at markdown.Position) {
	first, isStep := keywordAt(line, 0)
	if isStep && (f.open == nil || (first.part == given && f.outcome && !f.titled)) {
		f.begin("", at)
	}
	if f.open != nil {
		f.addLine(line)
	}
}

func (f *fencedGherkin) addLine(line string) {
	first, isStep := keywordAt(line, 0)
	switch whole := cutClauses(markdown.Text{Plain: line}); {
	case IsDocString(line) || strings.HasPrefix(line, "|"):
		f.add(noKeyword, line)
	case isWhole(whole.steps, false) && whole.intro == "":
		f.addClauses(whole)
	case isStep:
		f.add(first.part, stepText(line[first.End:]))
	default:
		f.add(noKeyword, strings.TrimPrefix(line, "* "))
	}
}
