package step

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Scanner reads the words of one step. Its methods pass over leading space.
type Scanner struct {
	rest string
	// names lists the placeholders in what has been read.
	names []string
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

// Take reads a phrase, in any letter case, if it comes next as whole words.
func (s *Scanner) Take(phrase string) bool {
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
func (s *Scanner) Template(text string) (Template, error) {
	names, err := Template(text).names()
	s.names = append(s.names, names...)
	return Template(text), err
}

// Rest reads all that is left.
func (s *Scanner) Rest() (Template, error) {
	rest := s.Peek()
	s.rest = ""
	return s.Template(rest)
}

var closingQuotes = map[rune]string{'"': `"`, '\'': "'", '“': "”", '‘': "’"}

// AtQuote reports whether a quoted text comes next.
func (s *Scanner) AtQuote() bool {
	for opening := range closingQuotes {
		if strings.HasPrefix(s.Peek(), string(opening)) {
			return true
		}
	}
	return false
}

// Quoted reads a text in quotes. In straight double quotes, JSON's escapes hold.
func (s *Scanner) Quoted() (Template, error) {
	if !s.AtQuote() {
		return "", fmt.Errorf("a text in quotes must come before %s", s.place())
	}
	opening := []rune(s.rest[:min(len(s.rest), 4)])[0]
	if opening == '"' {
		var text string
		decoder := json.NewDecoder(strings.NewReader(s.rest))
		if decoder.Decode(&text) != nil {
			return "", errors.New(`a quote is not closed, or a backslash in it starts no escape; write \\ for a backslash`)
		}
		s.rest = s.rest[decoder.InputOffset():]
		return s.Template(text)
	}
	text, rest, closed := strings.Cut(s.rest[len(string(opening)):], closingQuotes[opening])
	if !closed {
		return "", errors.New("a quote is not closed")
	}
	s.rest = rest
	return s.Template(text)
}

// Text reads a text in quotes, or else one word.
func (s *Scanner) Text() (Template, error) {
	if s.AtQuote() {
		return s.Quoted()
	}
	if s.Done() {
		return "", errors.New("the step ends too early")
	}
	return s.Template(s.Word())
}

// JSON reads all that is left as JSON, in which placeholders may stand inside strings or for values.
func (s *Scanner) JSON() (Template, error) {
	text, err := s.Rest()
	if err != nil {
		return "", err
	}
	check := func(text Template) error {
		sample, _ := text.fill(func(string) (any, error) { return json.Number("0"), nil }, InJSON)
		return json.Unmarshal([]byte(sample), new(json.RawMessage))
	}
	if err = check(text); err == nil {
		return text, nil
	}
	// An editor may have curled the quotes.
	if straight := Template(strings.NewReplacer("“", `"`, "”", `"`).Replace(string(text))); check(straight) == nil {
		return straight, nil
	}
	return "", fmt.Errorf("this is not valid JSON: %w", err)
}

func (s *Scanner) place() string {
	if s.Done() {
		return "the end of the step"
	}
	return fmt.Sprintf("%q", s.rest)
}
