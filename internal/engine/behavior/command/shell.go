package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
