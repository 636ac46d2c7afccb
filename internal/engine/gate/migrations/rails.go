package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

var (
	rubyMethod = lazy.Regexp(`^\s*def\s+(?:self\.)?(\w+)`)
	rubyWay    = lazy.Regexp(`\b\w+\.(up|down)\s*(?:do\b|\{)|\b(up_only|revert|reversible)\b`)
	rubyCall   = lazy.Regexp(
		`(?:^|[\s;{(.])(execute|exec_query|exec_delete|create_table|change_table|rename_table|drop_table|drop_join_table|` +
			`remove_columns?|remove_reference|remove_references|remove_belongs_to|` +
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
	// unreversed holds the raw calls of the current reversible block, until its down is seen.
	unreversed []rubyLine
	reversed   bool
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
		if r.open = append(r.open, line); way == "reversible" {
			r.closeReversible()
		}
	}
	way := ""
	if len(r.open) > 0 {
		way = wayOf(r.open[len(r.open)-1])
	}
	switch word, _, _ := strings.Cut(strings.TrimSpace(line.code), " "); {
	case slices.Contains([]string{"", "end", "private", "nil", "true", "say", "puts"}, word) || rubyRefusal().MatchString(line.code):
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
	if len(r.unreversed) > 0 && !r.reversed {
		r.lacksReverse(r.unreversed[0].number, "execute", "give the reversible block a down that undoes it")
	}
	r.unreversed, r.reversed = nil, false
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
		r.unreversed = append(r.unreversed, line)
	}
	switch {
	case isRaw:
		r.up.add(line.sql, line.sqlLine)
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
