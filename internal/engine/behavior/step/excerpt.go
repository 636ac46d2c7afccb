package step

import (
	"regexp"
	"slices"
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

// frameSigns holds a part of each sort of frame. Looking for these first spares most answers the slow pattern.
var frameSigns = []string{"at ", "Traceback", "File ", "goroutine ", ".go:", "::", ".rb:", ".php("}

var codePlace = lazy.Regexp(
	`(?:file://)?[\w./@-]*\w\.(?:go|[cm]?jsx?|tsx?|py|rs|java|kt|scala|rb|php|cs|c|cpp|exs?|swift)(?::\d+(?::\d+)?|:line \d+| on line \d+)`)

// Excerpt makes a target's text fit for evidence: masked, without stack traces
// or places in code, and at most limit bytes long.
func (s *Setting) Excerpt(text string, limit int) string {
	// Masking comes before each cut, which could otherwise leave half of a secret.
	const slack = 8 << 10
	text = shorten(s.Secrets.Known(strings.ToValidUTF8(text, "\ufffd")), limit+slack)
	text = maskByName(text)
	if slices.ContainsFunc(frameSigns, func(sign string) bool { return strings.Contains(text, sign) }) {
		text = stackFrames().ReplaceAllString(text, " [stack trace cut]")
	}
	text = codePlace().ReplaceAllString(text, "[place in code]")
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
		return Encode(s.runner.Excerpt(text, limit))
	}
	return s.runner.Excerpt(Encode(value), limit)
}

var (
	secretField  = lazy.Regexp(`["“]([\w-]+)["”]\s*:\s*["“]((?:[^"”\\\n]|\\.)+)["”]`)
	secretHeader = lazy.Regexp(`(?i)\b(authorization|cookie|api-key|auth-token): *([^\r\n"'\x60\\]+)`)
	// typedCredential is a header's value that is no prose: a scheme and a word, or a cookie.
	typedCredential = lazy.Regexp(`(?i)(?:^(?:bearer|basic|token) +|\w=)([\w.~+/:=-]{7,}[\w=])(?:[\s;.,)]|$)`)
)

// maskByName masks the fields and headers whose names say that they are secret.
func maskByName(text string) string {
	text = secretField().ReplaceAllStringFunc(text, func(field string) string {
		if name := secretField().FindStringSubmatch(field)[1]; redact.IsSecretName(name) {
			return `"` + name + `":"` + redact.Mask + `"`
		}
		return field
	})
	return secretHeader().ReplaceAllString(text, "${1}: "+redact.Mask)
}

// LearnTyped makes known the credentials that are typed into a contract, before any of it is quoted.
func (s *Setting) LearnTyped(contract string) {
	const shortest = 6
	for _, field := range secretField().FindAllStringSubmatch(contract, -1) {
		if redact.IsSecretName(field[1]) && Template(field[2]).IsFixed() && len(field[2]) >= shortest {
			s.Secrets.Add(field[2])
		}
	}
	for _, header := range secretHeader().FindAllStringSubmatch(contract, -1) {
		for _, typed := range typedCredential().FindAllStringSubmatch(strings.TrimSpace(header[2]), -1) {
			s.Secrets.Add(typed[1])
		}
	}
}

// learnValue makes known the texts in a secret value. Null, true and a short word would mask more than they hide.
func (s *Setting) learnValue(value any) {
	const shortest = 4
	EachLeaf("", value, func(_ string, leaf any) {
		if _, isBool := leaf.(bool); !isBool && leaf != nil && len(Text(leaf)) >= shortest {
			s.Secrets.Add(Text(leaf))
		}
	})
}
