package step

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
