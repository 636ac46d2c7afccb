package step

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Scanner reads the words of one step. Its methods pass over leading space.
// After a fault it has nothing left and keeps the cause, so its callers need not check each read.
type Scanner struct {
	rest string
	// names lists the placeholders in what has been read.
	names []string
	err   error
}

// NewScanner starts at the beginning of a text.
func NewScanner(text string) *Scanner { return &Scanner{rest: text} }

// Peek gives what is left, without reading it.
func (s *Scanner) Peek() string {
	s.rest = strings.TrimSpace(s.rest)
	return s.rest
}

// Done reports whether nothing is left.
func (s *Scanner) Done() bool { return s.Peek() == "" }

// fail notes why the step cannot be read, unless an earlier fault is the cause.
func (s *Scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.Refuse(format, args...)
	}
	s.rest = ""
}

// Refuse says why the step cannot be read, or adds its proper form to an earlier fault.
func (s *Scanner) Refuse(format string, args ...any) {
	cause := fmt.Sprintf(format, args...)
	if s.err != nil {
		cause = s.err.Error() + "; " + cause
	}
	s.rest, s.err = "", errors.New(cause)
}

// Take reads the first of some phrases that comes next as whole words, in any letter case.
func (s *Scanner) Take(phrases ...string) bool { return slices.ContainsFunc(phrases, s.take) }

func (s *Scanner) take(phrase string) bool {
	rest := s.Peek()
	for word := range strings.FieldsSeq(phrase) {
		if len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) {
			return false
		}
		if rest = rest[len(word):]; startsInWord(word[len(word)-1:]) && startsInWord(rest) {
			return false
		}
		rest = strings.TrimSpace(rest)
	}
	s.rest = rest
	return true
}

func startsInWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// Word reads up to the next space outside quotes and brackets.
func (s *Scanner) Word() string {
	rest, depth, quote := s.Peek(), 0, rune(0)
	end := strings.IndexFunc(rest, func(r rune) bool {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case depth > 0 && (r == '"' || r == '\''):
			quote = r
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			depth--
		default:
			return depth <= 0 && unicode.IsSpace(r)
		}
		return false
	})
	if end < 0 {
		end = len(rest)
	}
	s.rest = rest[end:]
	return rest[:end]
}

// Template checks a text's placeholders, and notes that the step uses them.
func (s *Scanner) Template(text string) Template {
	names, err := Template(text).names()
	if s.names = append(s.names, names...); err != nil {
		s.fail("%v", err)
	}
	return Template(text)
}

// Rest reads all that is left.
func (s *Scanner) Rest() Template {
	rest := s.Peek()
	s.rest = ""
	return s.Template(rest)
}

var closingQuotes = map[rune]string{'"': `"`, '\'': "'", '“': "”", '‘': "’"}

// AtQuote reports whether a quoted text comes next.
func (s *Scanner) AtQuote() bool {
	opening, _ := utf8.DecodeRuneInString(s.Peek())
	return closingQuotes[opening] != ""
}

// Quoted reads a text in quotes. In straight double quotes, JSON's escapes hold.
func (s *Scanner) Quoted() Template { return s.Template(s.prose()) }

// prose reads a text in quotes in which braces are only braces.
func (s *Scanner) prose() (text string) {
	opening, size := utf8.DecodeRuneInString(s.Peek())
	switch {
	case closingQuotes[opening] == "":
		s.fail("a text in quotes must come before %s", s.place())
	case opening == '"':
		decoder := json.NewDecoder(strings.NewReader(s.rest))
		err := decoder.Decode(&text)
		if s.rest = s.rest[decoder.InputOffset():]; err != nil {
			s.fail(`a quote is not closed, or a backslash in it starts no escape; write \\ for a backslash`)
		}
	default:
		var closed bool
		if text, s.rest, closed = strings.Cut(s.rest[size:], closingQuotes[opening]); !closed {
			s.fail("a quote is not closed")
		}
	}
	return text
}

// Text reads a text in quotes, or else one word.
func (s *Scanner) Text() Template {
	if s.AtQuote() {
		return s.Quoted()
	}
	if s.Done() {
		s.fail("the step ends too early")
	}
	return s.Template(s.Word())
}

// JSON reads all that is left as JSON, in which placeholders may stand inside strings or for values.
func (s *Scanner) JSON() Template {
	check := func(text Template) error { return json.Unmarshal([]byte(text.sample(InJSON)), new(json.RawMessage)) }
	text := s.Rest()
	err := check(text)
	if err == nil {
		return text
	}
	// An editor may have curled the quotes.
	text = Template(strings.NewReplacer("“", `"`, "”", `"`).Replace(string(text)))
	if check(text) != nil {
		s.fail("this is not valid JSON: %v", err)
	}
	return text
}

func (s *Scanner) place() string {
	if s.Done() {
		return "the end of the step"
	}
	return fmt.Sprintf("%q", s.rest)
}

// Template is a text with {{placeholders}}.
type Template string

// MaxPlaceholders bounds those of a step, since an Escape reads all that comes before each.
const MaxPlaceholders = 2000

var placeholder = lazy.Regexp(`\{\{\s*([A-Za-z_][\w.:-]*)\s*\}\}`)

// An Escape writes a value so that it stays a value where it stands. It is given all that comes before.
type Escape func(before string, value any) string

func asText(_ string, value any) string { return Text(value) }

// InJSON is the Escape for a JSON document, inside a string or outside.
func InJSON(before string, value any) string {
	inString := false
	for i := 0; i < len(before); i++ {
		switch before[i] {
		case '\\':
			i++
		case '"':
			inString = !inString
		}
	}
	if !inString {
		return Encode(value)
	}
	quoted := Encode(Text(value))
	return quoted[1 : len(quoted)-1]
}

// InURL is the Escape for a URL. A saved link that starts it stays as it is.
func InURL(before string, value any) string {
	switch text := Text(value); {
	case before == "":
		return text
	case strings.Contains(before, "?"):
		return url.QueryEscape(text)
	case strings.Trim(text, ".") == "":
		return strings.ReplaceAll(text, ".", "%2E")
	default:
		return url.PathEscape(text)
	}
}

// IsFixed reports whether it has no placeholder.
func (t Template) IsFixed() bool { return !placeholder().MatchString(string(t)) }

func (t Template) isLone() bool { return t != "" && placeholder().FindString(string(t)) == string(t) }

// sample fills it with a stand-in, so that its syntax can be checked.
func (t Template) sample(escape Escape) string {
	return t.fill(func(string) any { return Integer(0) }, escape)
}

func (t Template) names() (names []string, err error) {
	found := placeholder().FindAllStringSubmatch(string(t), MaxPlaceholders+1)
	if len(found) > MaxPlaceholders {
		return nil, fmt.Errorf("a step may have %d placeholders", MaxPlaceholders)
	}
	for _, match := range found {
		if strings.Contains(match[1], ":") && !isFresh(match[1]) {
			return nil, fmt.Errorf("%s is no placeholder; a length from 1 to %d may follow only random and number", match[0], MaxFreshLength)
		}
		names = append(names, match[1])
	}
	return names, nil
}

// Replace puts the text of a value in place of each placeholder.
func (t Template) Replace(lookup func(name string) any) string { return t.fill(lookup, asText) }

func (t Template) fill(lookup func(name string) any, escape Escape) string {
	var out strings.Builder
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(string(t), -1) {
		out.WriteString(string(t[end:at[0]]))
		out.WriteString(escape(out.String(), lookup(string(t[at[2]:at[3]]))))
		end = at[1]
	}
	return out.String() + string(t[end:])
}
