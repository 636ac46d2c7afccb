package command

import (
	"cmp"
	"errors"
	"fmt"
	"path"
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

var mark = lazy.Regexp(`(\\*\$?)` + markStart + `(\d+)` + markEnd)

// marked gives a command line with a mark for each placeholder, and those in order.
func marked(template step.Template) (line string, values []step.Template) {
	line = template.Replace(func(name string) any {
		values = append(values, step.Template("{{"+name+"}}"))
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

// unknown stands in a word for what only the shell can know, such as a variable's value.
const unknown = "\ue002"

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

const (
	shells   = "sh bash dash zsh ksh"
	wrappers = "env time timeout nice nohup exec command xargs stdbuf setsid find"
	// interpreters take the program that they run as an argument.
	interpreters = shells +
		" python pypy py node nodejs deno bun tsx ts-node ruby perl php lua Rscript java dotnet pwsh go cargo uv poetry npx npm pnpm yarn"
	builtins = ". : [ cd echo printf pwd true false exit kill trap umask " +
		"ulimit break continue local readonly getopts command exec eval " + subcommands
	// subcommands are builtins that do nothing of use alone, and are common names for a CLI's commands.
	subcommands = "export set unset read type alias hash wait shift return jobs times test"
)

// toolName gives python for /usr/bin/python3.12.
func toolName(word string) string {
	name := strings.TrimSuffix(path.Base(word), ".exe")
	if short := strings.TrimRight(name, "0123456789."); isOneOf(short, interpreters) {
		return short
	}
	return name
}

func parse(line string, language syntax.LangVariant) (*syntax.File, error) {
	file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, fmt.Errorf("sh cannot read the command: %w", err)
	}
	return file, nil
}

// quote makes one shell word of a text.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// literal gives a word without its quoting.
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return unquoted(word.Parts, false)
}

func unquoted(parts []syntax.WordPart, inQuotes bool) string {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (!inQuotes || strings.ContainsRune("$`\"\\", rune(part.Value[i+1]))) {
					i++
				}
				out.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.DblQuoted:
			out.WriteString(unquoted(part.Parts, true))
		default:
			out.WriteString(unknown)
		}
	}
	return out.String()
}

func literals(call *syntax.CallExpr) (words []string) {
	for _, word := range call.Args {
		words = append(words, literal(word))
	}
	return words
}

// commandStarts lists where a command may start among a call's words: first, or anywhere after `timeout` and its like.
func commandStarts(words []string) (starts []int) {
	for i := range words {
		if i == 0 || isOneOf(toolName(words[0]), wrappers) && (words[0] != "find" || strings.HasPrefix(words[i-1], "-exec")) {
			starts = append(starts, i)
		}
	}
	return starts
}

// innerScript finds the words that another shell will read as a command line.
func innerScript(words []string) (from, to int) {
	for _, start := range commandStarts(words) {
		if words[start] == "eval" {
			return start + 1, len(words)
		}
		for i := start + 1; isOneOf(toolName(words[start]), shells) && i+1 < len(words); i++ {
			if flag := words[i]; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c") {
				return i + 1, i + 2
			}
		}
	}
	return 0, 0
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }
