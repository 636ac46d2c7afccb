package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

var (
	rubyMethod = lazy.Regexp(`^\s*def\s+(?:self\.)?(\w+)`)
	rubyWay    = lazy.Regexp(`\b\w+\.(up|down)\s*(?:do\b|\{)|\b(up_only|revert|reversible)\b`)
	rubyCall   = lazy.Regexp(
		`(?:^|[\s;{(.])(execute|exec_query|exec_delete|create_table|change_table|rename_table|drop_table|drop_join_table|` +
			`add_column|remove_columns?|remove_reference|remove_references|remove_belongs_to|` +
			`remove_timestamps|remove|truncate|truncate_tables|change_column)(?:[\s(]|$)`)
	rubyWipe    = lazy.Regexp(`\b([A-Z]\w*)(?:\.unscoped|\.all)*\.(?:delete_all|destroy_all)\b`)
	rubyName    = lazy.Regexp(`^\s*(?::(\w+)|["'](\w+)["']|([a-z_]\w*))\s*\)?\s*(?:$|do\b|if\b|unless\b|[{}#;])`)
	rubyRefusal = lazy.Regexp(`^\s*(?:raise|fail)\b`)
)

// railsReader follows a Rails migration line by line. Blocks are told by their indentation.
type railsReader struct {
	*migration
	up     script
	method string
	// open holds the lines that began the blocks around the current one.
	open []rubyLine
	// table is the one that change_table has opened.
	table              string
	methodLines        map[string]int
	upWorks, downWorks bool
	// unreversedLine is that of the first raw call of the current reversible block, until its down is seen.
	unreversedLine int
	reversed       bool
}

func readRails(m *migration, text string) {
	r := &railsReader{migration: m, methodLines: map[string]int{}}
	lines, isTooDeep := rubyLines(text)
	if isTooDeep {
		r.up.push(token{word: pastLimit})
	}
	for _, line := range lines {
		r.take(line)
	}
	r.closeReversible()
	m.takeUp(&r.up)
	switch {
	case r.methodLines["up"] == 0 || !r.upWorks || r.downWorks:
	case r.methodLines["down"] == 0:
		m.lacksDown(r.methodLines["up"], "the migration has up but no down", "add a down method that undoes up")
	default:
		m.lacksDown(r.methodLines["down"], "down undoes nothing", "make down undo what up does")
	}
}

func (r *railsReader) take(line rubyLine) {
	r.open = slices.DeleteFunc(r.open, func(outer rubyLine) bool { return outer.indent >= line.indent })
	if match := rubyMethod().FindStringSubmatch(line.code); match != nil {
		r.method, r.methodLines[match[1]] = match[1], line.number
		_, line.code, _ = strings.Cut(line.code, ";")
		line.text = line.text[len(line.text)-len(line.code):]
	}
	if way := wayOf(line); way != "" {
		r.open = append(r.open, line)
		if way == "reversible" {
			r.closeReversible()
		}
	}
	way := ""
	if len(r.open) > 0 {
		way = wayOf(r.open[len(r.open)-1])
	}
	switch word, _, _ := strings.Cut(strings.TrimSpace(line.code), " "); {
	case text.OneOf(word, "", "end", "private", "nil", "true", "say", "puts") || rubyRefusal().MatchString(line.code):
	case r.method == "down":
		r.downWorks = true
	case way == "down":
		r.reversed = true
	case way != "revert" && !strings.Contains(r.method, "down"):
		r.upWorks = true
		r.call(line, way)
	}
}

func wayOf(line rubyLine) string {
	matches := rubyWay().FindAllStringSubmatch(line.code, -1)
	if matches == nil {
		return ""
	}
	last := matches[len(matches)-1]
	return cmp.Or(last[1], last[2])
}

func (r *railsReader) closeReversible() {
	if r.unreversedLine > 0 && !r.reversed {
		r.lacksReverse(r.unreversedLine, "execute", "give the reversible block a down that undoes it")
	}
	r.unreversedLine, r.reversed = 0, false
}

func (r *railsReader) call(line rubyLine, way string) {
	if match := rubyWipe().FindStringSubmatch(line.code); match != nil {
		r.up.add("DELETE FROM "+match[1], line.number)
	}
	span := rubyCall().FindStringSubmatchIndex(line.code)
	if span == nil {
		return
	}
	call, names := line.code[span[2]:span[3]], rubyNames(line.text[span[1]:])
	isRaw := strings.HasPrefix(call, "exec")
	switch {
	case r.method != "change" || !isRaw && call != "change_column":
	case way == "":
		r.lacksReverse(line.number, call, "wrap it in reversible with an up and a down, or write up and down methods")
	case way == "up":
		r.unreversedLine = cmp.Or(r.unreversedLine, line.number)
	}
	switch {
	case isRaw:
		r.up.add(line.sql, line.sqlLine)
	case call == "add_column" && strings.Contains(line.code, "null: false") && !strings.Contains(line.code, "default:"):
		r.up.addRequired(names, line.number)
	case call == "change_table":
		r.table = names[0]
	case call == "remove_timestamps":
		r.up.addCall("drop_column", []string{names[0], "created_at"}, line.number)
	case strings.HasSuffix(line.code[:span[2]], ".") && strings.HasPrefix(call, "remove") && !strings.Contains(call, "column"):
		r.up.addCall("drop_columns", append([]string{r.table}, names...), line.number)
	default:
		r.up.addCall(call, names, line.number)
	}
}

// rubyNames gives the leading arguments that are names, and at least one.
func rubyNames(arguments string) []string {
	var names []string
	for argument := range strings.SplitSeq(arguments, ",") {
		match := rubyName().FindStringSubmatch(argument)
		if match == nil {
			break
		}
		names = append(names, match[1]+match[2]+match[3])
	}
	if names == nil {
		return []string{unknownName}
	}
	return names
}

var rubyPiece = lazy.Regexp(`#.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|%[qQ]?\([^)]*\)|%[qQ]?\{[^}]*\}|<<[~-]?['"]?[A-Z_]+['"]?`)

// rubyLine is a line of Ruby with the lines that continue it.
type rubyLine struct {
	number, indent int
	// code has blanks where text has comments and strings.
	text, code string
	// sql is what its strings and heredoc hold, from the line sqlLine.
	sql     string
	sqlLine int
}

func rubyLines(text string) (lines []rubyLine, isTooDeep bool) {
	depth := 0
	raw := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	until := func(from int, end string) int {
		for from < len(raw) && strings.TrimSpace(raw[from]) != end {
			from++
		}
		return min(from, len(raw))
	}
	for index := 0; index < len(raw); index++ {
		indent := len(raw[index]) - len(strings.TrimLeft(raw[index], " \t"))
		line := rubyLine{number: index + 1, sqlLine: index + 1, text: raw[index], indent: indent}
		if strings.HasPrefix(line.text, "=begin") {
			index = until(index, "=end")
			continue
		}
		for last := line.text; index+1 < len(raw) && index-line.number < longestCall && continues(line.text, last); {
			index++
			last = raw[index]
			line.text += "\n" + last
		}
		line.code = rubyPiece().ReplaceAllStringFunc(line.text, func(piece string) string {
			if strings.HasPrefix(piece, "<<") {
				end := until(index+1, strings.Trim(piece, `<~-'"`))
				line.sql, line.sqlLine, index = strings.Join(raw[min(index+1, end):min(end, len(raw))], "\n"), index+2, end
			} else if piece[0] != '#' {
				line.sql += strings.TrimLeft(piece[:len(piece)-1], "%qQ")[1:]
			}
			return strings.Repeat(" ", len(piece))
		})
		if depth = depthAfter(line.code, depth); depth > maxDepth {
			return nil, true
		}
		if strings.TrimSpace(line.code) != "" {
			lines = append(lines, line)
		}
	}
	return lines, false
}

var rubyBlockEdge = lazy.Regexp(`[(\[{)\]}]|\b(?:do|end)\b|^\s*(?:if|unless|case|begin|while|until|def|class|module)\b`)

// depthAfter follows the brackets and blocks of a line, and stops when they pass maxDepth.
func depthAfter(code string, depth int) int {
	for _, edge := range rubyBlockEdge().FindAllString(code, -1) {
		if edge == "end" || strings.ContainsAny(edge, ")]}") {
			depth = max(depth-1, 0)
		} else if depth++; depth > maxDepth {
			break
		}
	}
	return depth
}

// longestCall bounds the lines that are joined into one.
const longestCall = 40

// continues reports whether a call goes on in the next line: after a comma or bracket, or inside a string.
func continues(text, last string) bool {
	code := rubyPiece().ReplaceAllString(text, "_")
	return !strings.Contains(last, "<<") && (strings.Contains(code, `"`) || strings.ContainsAny(code[max(0, len(code)-1):], `,(\`))
}
