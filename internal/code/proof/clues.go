package proof

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// clues is what a piece of code shows: the stems of its names and strings, its marks, and its numbers.
type clues struct {
	words    map[string]bool
	numbers  []float64
	statuses []int
}

var digits = lazy.Regexp(`\d+(?:\.\d+)?`)

// stemmer remembers stems, since code repeats its names.
type stemmer map[string][]string

func (s stemmer) of(written string) []string {
	const longest = 400
	stems, isKnown := s[written]
	if !isKnown {
		stems = relevance.Stems(written[:min(len(written), longest)])
		s[written] = stems
	}
	return stems
}

func (s stemmer) read(runs ...[]syntax.Token) clues {
	c := clues{words: map[string]bool{}}
	tokens := slices.Concat(runs...)
	for i, token := range tokens {
		status := knockout.StatusOf(token)
		if status > 0 {
			c.statuses, c.words[strconv.Itoa(status)] = append(c.statuses, status), true
		}
		if token.Sort == syntax.Word && (status > 0 || namesStatus(tokens, i)) {
			continue
		}
		for _, stem := range s.of(token.Text) {
			c.words[stem] = true
		}
		if token.Sort != syntax.Quoted || token.Text == "@" {
			c.words[token.Text] = true
		} else if token.Text == "" {
			c.words[`""`] = true
		}
		if token.Sort == syntax.Numeral || token.Sort == syntax.Quoted {
			for _, written := range digits().FindAllString(token.Text, -1) {
				number, _ := strconv.ParseFloat(written, 64)
				c.numbers = append(c.numbers, number)
			}
		}
	}
	return c
}

// namesStatus tells a response's status from a field that is called so.
func namesStatus(tokens []syntax.Token, i int) bool {
	name := strings.ToLower(tokens[i].Text)
	if name != "status" {
		return text.OneOf(name, "status_code", "statuscode", "wantstatus", "httpstatus")
	}
	isOfResponse := i > 1 && tokens[i-1].Text == "." && text.OneOf(tokens[i-2].Text, "res", "response", "resp", "reply", "r", ")")
	return isOfResponse || i+2 < len(tokens) && knockout.StatusOf(tokens[i+2]) > 0
}

// has allows for a word that code cuts short or runs on, such as desc.
func (c clues) has(stem string) bool {
	const shortest = 4
	if c.words[stem] || len(stem) < shortest {
		return c.words[stem]
	}
	for end := shortest; end < len(stem); end++ {
		if c.words[stem[:end]] && (len(stem)-end <= 2 || text.OneOf(stem[:end], "desc", "auth", "admin", "config", "addr", "prio")) {
			return true
		}
	}
	return c.words[stem+"e"] || c.words[stem+"y"] || c.words[stem+"er"]
}

func (c clues) hasSign(sign string) bool { return c.words[sign] }

func (c clues) hasNumber(forms ...float64) bool {
	return slices.ContainsFunc(c.numbers, func(number float64) bool {
		return slices.ContainsFunc(forms, func(form float64) bool { return math.Abs(number-form) < 1e-9 })
	})
}

func (c clues) errorStatuses() []int {
	return slices.DeleteFunc(slices.Clone(c.statuses), func(status int) bool { return status < http.StatusBadRequest })
}
