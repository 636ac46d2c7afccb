package script

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// patterned gives a text that a schema's pattern takes, or nothing.
func (s *Script) patterned(w want, name string, own *schema.Schema) string {
	example, _ := own.Example.(string)
	expression, err := regexp.Compile(own.Pattern)
	word, format := s.matching(&schema.Schema{Pattern: "[a-z]{10}"}), cmp.Or(own.Format, formatOf(name))
	natural := map[string]string{"email": word + "@example.com", "uri": "https://example.com/" + word, "password": "Aa1!" + word}[format]
	switch {
	case err != nil && format == "password": // Go has no lookahead, which mostly asks for a letter, a digit and a sign.
		return natural
	case err != nil:
		return example
	}
	for _, text := range []string{natural, s.formatted(w, name, format, example), s.matching(own), example} {
		if text != "" && expression.MatchString(text) && fits(own, text) {
			return text
		}
	}
	return ""
}

// matching makes a text from a pattern, or nothing if none is found that fits.
func (s *Script) matching(own *schema.Schema) string {
	const tries = 40
	tree, err := syntax.Parse(own.Pattern, syntax.Perl)
	for try := 0; err == nil && try < tries; try++ {
		var out strings.Builder
		s.spell(&out, tree, []int{8, 4, 2, 1, 0, own.MinLength, 12, 3}[try%8])
		if matches, _ := regexp.MatchString(own.Pattern, out.String()); matches && out.Len() > 0 && fits(own, out.String()) {
			return out.String()
		}
	}
	return ""
}

func (s *Script) spell(out *strings.Builder, node *syntax.Regexp, repeats int) {
	const longest = 4096
	count := 1
	switch node.Op {
	case syntax.OpLiteral:
		out.WriteString(string(node.Rune))
	case syntax.OpCharClass:
		out.WriteRune(s.pick(node.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteRune(s.pick([]rune{'a', 'z'}))
	case syntax.OpAlternate:
		s.spell(out, node.Sub[s.random.IntN(len(node.Sub))], repeats)
		return
	case syntax.OpStar, syntax.OpPlus:
		count = max(repeats, 1)
	case syntax.OpRepeat:
		if count = max(node.Min, repeats); node.Max >= 0 {
			count = min(count, node.Max)
		}
	}
	if (node.Op == syntax.OpStar || node.Op == syntax.OpPlus) && node.Sub[0].Op != syntax.OpCharClass && len(node.Sub[0].Sub) > 0 {
		count = 1 // A group of repeats would soon be too long.
	}
	for ; count > 0 && out.Len() < longest; count-- {
		before := out.Len()
		for _, part := range node.Sub {
			s.spell(out, part, repeats)
		}
		if out.Len() == before {
			break // Nested repeats of nothing would multiply, and never reach the longest.
		}
	}
}

// pick prefers the characters of a class that a server will not trim or change.
func (s *Script) pick(ranges []rune) rune {
	for _, isLiked := range []func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit, func(r rune) bool { return r > ' ' }} {
		var liked []rune
		for i := 0; i+1 < len(ranges); i += 2 {
			for r := ranges[i]; r <= min(ranges[i+1], '~'); r++ {
				if isLiked(r) {
					liked = append(liked, r)
				}
			}
		}
		if liked != nil {
			return liked[s.random.IntN(len(liked))]
		}
	}
	return append(ranges, 'a')[0]
}
