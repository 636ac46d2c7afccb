package yamltree

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// A slip is something that keyboards and word processors put where YAML wants plain signs.
type slip struct {
	line   func() *regexp.Regexp
	advice string
}

const (
	oddSpaces      = "\u00a0\u2007\u202f\u3000"
	oddSpaceAdvice = "has a non-breaking or wide space, where YAML takes only plain ones"
	// keyStart is a key, perhaps the first of a list's item. It has no space, so that prose does not match.
	keyStart = `^[ \t]*(?:- +)?["']?[\w$./{}-]+["']?`
)

var (
	wideColon = lazy.Regexp(`(?m)(` + keyStart + `) ?： ?`)
	slips     = []slip{
		{lazy.Regexp(`^ *\t[ \t]*[^\s#]`), "is indented with a tab, where YAML takes only spaces"},
		{lazy.Regexp(`(?:^ *(?:- *)?|` + keyStart + `:)[` + oddSpaces + `]`), oddSpaceAdvice},
		{wideColon, `has a full-width colon, where YAML takes only ": "`},
		{lazy.Regexp(`^ *[*+•‣◦·–—・] `), `has a bullet, where YAML's lists take only "- "`},
		{lazy.Regexp("^```"), "is a Markdown fence, which is no part of YAML"},
		{lazy.Regexp(`^\s*//`), "is a // comment, which neither YAML nor JSON has"},
	}
	title = lazy.Regexp(`^[^\s#/%{\[&!-][^:：]*$`)
)

// slipReach is how many lines after a slip the parser may notice it.
const slipReach = 3

// slipNear names the likely cause of a syntax error at a line, as the end of a message.
func slipNear(text string, errorLine int) string {
	number, atTop := 0, true
	for line := range strings.Lines(text) {
		if number++; number > errorLine {
			break
		}
		isBlank := strings.TrimLeft(line, " \t\n") == "" || line[0] == '#'
		if atTop && !isBlank && number < errorLine && title().MatchString(line) {
			return fmt.Sprintf("; line %d has no key, and a title needs a # before it", number)
		}
		atTop = atTop && isBlank
		for _, s := range slips {
			if number+slipReach >= errorLine && s.line().MatchString(line) {
				return fmt.Sprintf("; line %d %s", number, s.advice)
			}
		}
	}
	return ""
}

// Mend undoes the slips that have one meaning, and keeps every line at its
// number. It is for files that only Referee reads: a contract that other tools
// could not parse must not pass.
func Mend(text string) string {
	for _, space := range oddSpaces {
		text = strings.ReplaceAll(text, string(space), " ")
	}
	if strings.Contains(text, "：") {
		text = wideColon().ReplaceAllString(text, "$1: ")
	}
	// Beside spaces, a tab's width would be a guess.
	if !strings.Contains(text, "\n\t") || spaceIndent().MatchString(text) {
		return text
	}
	return tabIndent().ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("  ", len(tabs)) })
}

var (
	tabIndent   = lazy.Regexp(`(?m)^\t+`)
	spaceIndent = lazy.Regexp(`(?m)^\t* [ \t]*[^\s#]`)
)
