package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// A placeholder's value never enters a command line. It goes into a variable,
// and a mark holds its place until the quoting around it is known.
const (
	markStart, markEnd = "\ue000", "\ue001"
	valuePrefix        = "REFEREE_VALUE_"
)

var (
	placeholder = lazy.Regexp(`\{\{\s*[A-Za-z_][\w.:-]*\s*\}\}`)
	mark        = lazy.Regexp(`(\\*\$?)` + markStart + `(\d+)` + markEnd)
)

// marked gives a command line with a mark for each placeholder, and those in order.
func marked(template step.Template) (line string, values []step.Template) {
	line = placeholder().ReplaceAllStringFunc(string(template), func(written string) string {
		values = append(values, step.Template(written))
		return fmt.Sprint(markStart, len(values)-1, markEnd)
	})
	return line, values
}

// edit replaces a part of a line.
type edit struct {
	from, to uint
	text     string
}

func replacing(first, last syntax.Node, text string) edit {
	return edit{first.Pos().Offset(), last.End().Offset(), text}
}

// script turns a marked line into what the shell is given.
type script struct {
	// call may change a call, so that it reaches the program.
	call func(*syntax.CallExpr) ([]edit, error)
	// numbers lists the variables that arithmetic reads, where a shell would evaluate any other text.
	numbers []string
}

func (s *script) render(line string, language syntax.LangVariant) (string, error) {
	file, err := parse(line, language)
	if err != nil {
		return "", err
	}
	var edits []edit
	var parents []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			parents = parents[:len(parents)-1]
			return true
		case *syntax.CallExpr:
			own, failure := s.editCall(node)
			edits, err = append(edits, own...), cmp.Or(err, failure)
		case *syntax.SglQuoted:
			edits = append(edits, replacing(node, node, mark().ReplaceAllString(written(line, node), `${1}'"$${`+valuePrefix+`${2}}"'`)))
		case *syntax.Lit:
			text := s.references(written(line, node), parents)
			if text == "$" && strings.HasPrefix(line[node.End().Offset():], markStart) {
				text = `\$` // The parser gives a lone dollar sign a node of its own.
			}
			edits = append(edits, replacing(node, node, text))
		}
		parents = append(parents, node)
		return true
	})
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	end := uint(0)
	for _, e := range edits {
		if e.from >= end { // An edit of a call comes first, and covers the parts of its words.
			out.WriteString(line[end:e.from] + e.text)
			end = e.to
		}
	}
	return out.String() + line[end:], err
}

func written(line string, node syntax.Node) string {
	return line[node.Pos().Offset():node.End().Offset()]
}

func (s *script) editCall(call *syntax.CallExpr) (edits []edit, err error) {
	words := literals(call)
	if from, to := innerScript(words); from < to {
		inner := strings.Join(words[from:to], " ")
		if !strings.Contains(inner, unknown) {
			inner, err = s.render(inner, syntax.LangBash)
			return []edit{replacing(call.Args[from], call.Args[to-1], quote(inner))}, err
		}
		if strings.Contains(inner, markStart) {
			return nil, errors.New("a second shell would read a placeholder's value as a command; put its script in single quotes")
		}
	}
	if s.call == nil || len(words) == 0 {
		return nil, nil
	}
	return s.call(call)
}

// references puts variables in place of the marks outside single quotes.
func (s *script) references(text string, parents []syntax.Node) string {
	inQuotes, inArithmetic := false, false
	for _, parent := range parents {
		switch parent.(type) {
		case *syntax.DblQuoted:
			inQuotes = true
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause:
			inArithmetic = true
		case *syntax.CmdSubst:
			inQuotes, inArithmetic = false, false
		}
	}
	return mark().ReplaceAllStringFunc(text, func(found string) string {
		parts := mark().FindStringSubmatch(found)
		before, variable := parts[1], valuePrefix+parts[2]
		// A backslash or a dollar sign before the mark must not act on what replaces it.
		switch slashes, dollar := strings.CutSuffix(before, "$"); {
		case dollar && len(slashes)%2 == 0:
			before = slashes + `\$`
		case !dollar && len(slashes)%2 == 1:
			before += `\`
		}
		if inArithmetic {
			s.numbers = append(s.numbers, variable)
		}
		if inQuotes || inArithmetic {
			return before + "${" + variable + "}"
		}
		return before + `"${` + variable + `}"`
	})
}
