package step

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
)

// A frame of a stack trace in JavaScript, Java, .NET, Python, Go, Rust, Ruby or PHP. Line
// ends may be written as \n or <br>, as they are in a JSON or HTML error page.
var stackFrames = sync.OnceValue(func() *regexp.Regexp {
	const (
		end    = `(?:\r?\n|\\n|<br ?/?>)`
		indent = `(?:[ \t]|\\t|&nbsp;)`
		line   = `[^\n\\<]*(?:(?:\\[^n]|<[^b])[^\n\\<]*)*`
	)
	frame := strings.Join([]string{
		indent + `+at [^\n"]*?(?::\d+\)?|:line \d+|\(<anonymous>\)|\((?:Native Method|Unknown Source)\))(?::\d+\)?)?`,
		indent + `*Traceback \(most recent call last\):`,
		indent + `+File \\?"[^"]+", line \d+` + line + `(?:` + end + `    ` + line + `)*`,
		`goroutine \d+ \[[^\]]*\]:`,
		line + end + `(?:\t|\\t)\S+\.go:\d+(?: \+0x[0-9a-f]+)?`,
		indent + `+at \w+\.[\w.<>+\x60\[\]]+\([^\n)]*\)`,
		indent + `+\d+: (?:\w+::` + line + `|[^\s\\]+` + end + indent + `+at [^\s\\]+?:\d+:\d+)`,
		indent + `*(?:from )?\S+\.rb:\d+:in ` + line,
		`#\d+ \S+\.php\(\d+\)` + line,
	}, "|")
	return regexp.MustCompile(`(?:(?:^|` + end + `)(?:` + frame + `))+`)
})

var codePlace = lazy.Regexp(
	`(?:file://)?[\w./@-]*\w\.(?:go|[cm]?jsx?|tsx?|py|rs|java|kt|scala|rb|php|cs|c|cpp|exs?|swift)(?::\d+(?::\d+)?|:line \d+| on line \d+)`)

// Excerpt makes a target's text fit for evidence: masked, without stack traces
// or places in code, and at most limit bytes long.
func (s *Setting) Excerpt(text string, limit int) string {
	// Masking comes before each cut, which could otherwise leave half of a secret.
	const slack = 8 << 10
	text = shorten(s.Secrets.Known(strings.ToValidUTF8(text, "\ufffd")), limit+slack)
	text = maskByName(text)
	text = codePlace().ReplaceAllString(stackFrames().ReplaceAllString(text, " [stack trace cut]"), "[place in code]")
	return shorten(redact.Text(strings.TrimRight(text, "\r\n")), limit)
}

// shorten cuts the middle out of a long text. It keeps no part of a word that it cuts,
// since that word may turn out to be a secret, and a part of one could not be masked.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	inWord := func(r rune) bool {
		return !unicode.IsSpace(r) && !strings.ContainsRune(`"',<>{}[]`, r) && r < unicode.MaxASCII
	}
	head, tail := strings.ToValidUTF8(text[:limit/2], ""), strings.ToValidUTF8(text[len(text)-limit/2:], "")
	head, tail = strings.TrimRightFunc(head, inWord), strings.TrimLeftFunc(tail, inWord)
	return strings.TrimRight(head, " \n") + " […] " + strings.TrimLeft(tail, " \n")
}

// Show quotes a value in a message.
func (s *Scene) Show(value any) string {
	const limit = 200
	if text, isText := value.(string); isText {
		return Encode(s.setting.Excerpt(text, limit))
	}
	return s.setting.Excerpt(Encode(value), limit)
}
