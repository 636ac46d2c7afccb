package behaviordoc

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
)

func isSteps(block *markdown.Block) bool {
	return block.Kind == markdown.Code && namesSteps(block.Language)
}

func namesSteps(language string) bool {
	language = strings.TrimFunc(language, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.EqualFold(language, "steps") || strings.EqualFold(language, "step")
}

// fenceOf gives the backticks or tildes with which a line opens or closes a block of code.
func fenceOf(line string) string {
	line = strings.TrimLeftFunc(line, func(r rune) bool { return r == '>' || r == '\u200b' || unicode.IsSpace(r) })
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

var (
	// jsonLine starts as a line within a JSON value does, and as no step does.
	jsonLine    = lazy.Regexp(`^(?:["“{}\[\],:]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:[,\]}]|$))`)
	judgingLine = lazy.Regexp(`(?i)^(?:expect|require)\s`)
	bareRequest = lazy.Regexp(`(?i)^(?:post|put|patch)\s+\S+$`)
	comment     = lazy.Regexp(`(?s)<!--.*?(?:-->|$)`)
)

func (r *reader) addSteps(block *markdown.Block) {
	if r.open == nil {
		r.refuse(block.In(r.path),
			"these steps belong to no clause; put them under a list item of User Tasks, Expected Observable Behavior or Anti-Cheat Probes")
		return
	}
	r.accounted[int(block.Line)] = true
	if r.open.Steps == nil {
		r.open.Steps = []Line{}
	}
	var lines []Line
	for i, start := range block.Text.Lines {
		end := len(block.Text.Plain)
		if i+1 < len(block.Text.Lines) {
			end = block.Text.Lines[i+1].Offset
		}
		if text := strings.TrimSpace(block.Text.Plain[start.Offset:end]); text != "" && text[0] != '#' {
			lines = append(lines, Line{text, r.at(int(start.Line))})
		}
	}
	for len(lines) > 0 {
		joined, count := r.firstStep(lines)
		r.open.Steps, lines = append(r.open.Steps, joined), lines[count:]
	}
}

// firstStep joins the lines of one step. It goes on after a backslash, and while its JSON is open.
func (r *reader) firstStep(lines []Line) (joined Line, count int) {
	var parts []string
	depth := 0
	for i, line := range lines {
		text, continues := line.Text, strings.HasSuffix(line.Text, ` \`) || strings.HasSuffix(line.Text, "\t\\")
		if continues {
			text = strings.TrimSpace(text[:len(text)-1])
		}
		if parts, depth = append(parts, text), depthAfter(text, depth); depth > yamltree.MaxDepth {
			tooDeep := refusal.At(refusal.LimitExceeded, line.At, "nesting is deeper than the limit of %d levels", yamltree.MaxDepth)
			r.refused = cmp.Or[error](r.refused, tooDeep)
			break
		}
		isLast := i+1 == len(lines)
		if continues && (isLast || judgingLine().MatchString(lines[i+1].Text)) {
			r.refuse(line.At, "this step ends in a backslash, and no more of it follows")
		}
		if isLast || !continues && (depth <= 0 && !bareRequest().MatchString(text) || !jsonLine().MatchString(lines[i+1].Text)) {
			break
		}
	}
	return Line{strings.Join(parts, " "), lines[0].At}, len(parts)
}

// depthAfter counts the brackets that are open at the end of a line. It stops where they pass the limit.
func depthAfter(text string, depth int) int {
	quoted := false
	for i := 0; i < len(text) && depth <= yamltree.MaxDepth; i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '{' || c == '['):
			depth++
		case !quoted && (c == '}' || c == ']'):
			depth--
		}
	}
	return depth
}

// checkFences refuses a block that a slip in indentation has cut short, since Markdown then drops steps or clauses.
func (r *reader) checkFences(blocks []*markdown.Block, lastEnd *int) {
	for _, block := range blocks {
		r.checkFences(block.Children, lastEnd)
		if block.Kind != markdown.Code {
			continue
		}
		start := int(block.Line)
		end, fence := start+len(block.Text.Lines)+1, fenceOf(r.lines[start-1][max(0, strings.IndexAny(r.lines[start-1], "`~")):])
		isClosed := end > len(r.lines) || fenceOf(r.lines[end-1]) != ""
		const cutShort = "the block of code ends before this line; indent each of its lines, and its closing fence, as far as its opening one"
		switch {
		case start == *lastEnd:
			r.refuse(r.at(start), cutShort)
		case isSteps(block) && !isClosed:
			r.refuse(r.at(end), cutShort)
		case fence == "":
			continue
		}
		// A longer fence may show a steps block as an example.
		for line := start; line < end && (len(fence) > 3 || block.Language == "markdown" || block.Language == "md"); line++ {
			r.accounted[line] = true
		}
		*lastEnd = end
	}
}

// checkAllRead refuses a steps block that Markdown has not taken for one, or that is where no clause can be.
func (r *reader) checkAllRead(text string) {
	if last := strings.LastIndex(text, "\n<!--"); last >= 0 && !strings.Contains(text[last:], "-->") {
		r.refuse(r.at(strings.Count(text[:last], "\n")+2), "this comment is not closed, so it would hide the clauses after it")
	}
	shown := comment().ReplaceAllStringFunc(text, func(hidden string) string { return strings.Repeat("\n", strings.Count(hidden, "\n")) })
	for i, line := range strings.Split(shown, "\n") {
		fence := fenceOf(line)
		if _, language, _ := strings.Cut(line, fence); fence != "" && namesSteps(language) && !r.accounted[i+1] {
			r.refuse(r.at(i+1), "these steps would not be run; put them under a clause's list item, indented as far as its text")
		}
	}
}
