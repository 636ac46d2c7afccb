package step

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

var formulaToken = lazy.Regexp(`\{\{\s*[A-Za-z_][\w.:-]*\s*\}\}|\d+(?:\.\d+)?|\+/-|[-+*/()±]`)

// isFormula tells arithmetic, such as {{price}} * 2 ± 0.01, from a JSON value.
func isFormula(text string) bool {
	return text != "" && strings.TrimSpace(formulaToken().ReplaceAllString(text, "")) == "" &&
		!json.Valid([]byte(Template(text).sample(InJSON)))
}

// readFormula reads a comparison with a number that is worked out. Texts such as "12.50" count as numbers.
func readFormula(s *Scanner, r relation) test {
	written := s.Rest()
	tokens := formulaToken().FindAllString(string(written), -1)
	trial := &formula{tokens: tokens, fill: func(Template) string { return "1" }}
	if trial.whole(); trial.isMalformed || !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, r.words[0]) {
		s.fail("write a formula after ==, !=, < or >, as in {{price}} * 2 + 1 ± 0.01")
	}
	return func(scene *Scene, value any) (bool, string, error) {
		wanted, margin := (&formula{tokens: tokens, fill: scene.Fill}).whole()
		got := toFloat(Text(value))
		if math.IsNaN(got+wanted+margin) || math.IsInf(wanted, 0) {
			return false, "", errors.New("it cannot be compared with " + scene.Show(scene.Fill(written)) + ", since one of them is no number")
		}
		// Binary fractions are not exact, here or in the target.
		const noise, places = 1e-12, 1e9
		order := 0
		if difference := got - wanted; math.Abs(difference) > math.Abs(margin)+noise*max(math.Abs(wanted), 1) {
			order = int(math.Copysign(1, difference))
		}
		holds, err := r.holds(Integer(order), Integer(0))
		shown := strconv.FormatFloat(math.Round(wanted*places)/places, 'f', -1, 64)
		return holds, r.wanted + " " + shown + ", which is " + scene.Fill(written), err
	}
}

func toFloat(text string) float64 {
	number, isNumber := Number(text)
	if !isNumber {
		return math.NaN()
	}
	value, _ := number.Float64()
	return value
}

// formula works its tokens out, from the left.
type formula struct {
	tokens      []string
	fill        func(Template) string
	isMalformed bool
}

func (f *formula) take(tokens ...string) bool {
	isNext := len(f.tokens) > 0 && slices.Contains(tokens, f.tokens[0])
	if isNext {
		f.tokens = f.tokens[1:]
	}
	return isNext
}

func (f *formula) whole() (value, margin float64) {
	if value = f.sum(); f.take("±", "+/-") {
		margin = f.sum()
	}
	f.isMalformed = f.isMalformed || len(f.tokens) > 0
	return value, margin
}

func (f *formula) sum() float64 {
	for value := f.product(); ; {
		switch {
		case f.take("+"):
			value += f.product()
		case f.take("-"):
			value -= f.product()
		default:
			return value
		}
	}
}

func (f *formula) product() float64 {
	for value := f.factor(); ; {
		switch {
		case f.take("*"):
			value *= f.factor()
		case f.take("/"):
			value /= f.factor()
		default:
			return value
		}
	}
}

func (f *formula) factor() float64 {
	switch {
	case len(f.tokens) > MaxPlaceholders, len(f.tokens) == 0, !strings.ContainsAny(f.tokens[0], "{0123456789(") && f.tokens[0] != "-":
		f.isMalformed = true
		return 0
	case f.take("-"):
		return -f.factor()
	case f.take("("):
		value := f.sum()
		f.isMalformed = !f.take(")") || f.isMalformed
		return value
	}
	token := f.tokens[0]
	f.tokens = f.tokens[1:]
	return toFloat(f.fill(Template(token)))
}
