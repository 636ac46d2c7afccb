package step

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// relation is a way to compare an observed value with a wanted one.
type relation struct {
	words  []string
	wanted string
	holds  func(value, wanted any) (bool, error)
}

// relations starts with equality.
var relations = []relation{
	{[]string{"==", "=", "equals", "equal", "is"}, "be", func(a, b any) (bool, error) { return Equal(a, b), nil }},
	{[]string{"!="}, "differ from", func(a, b any) (bool, error) { return !Equal(a, b), nil }},
	{[]string{"<="}, "be at most", ordered(-1, 0)},
	{[]string{">="}, "be at least", ordered(0, 1)},
	{[]string{"<"}, "be below", ordered(-1)},
	{[]string{">"}, "be above", ordered(1)},
	{[]string{"contains", "contain"}, "contain", searching(contains)},
	{[]string{"starts with", "start with"}, "start with", searching(func(a, b any) bool { return strings.HasPrefix(Text(a), Text(b)) })},
	{[]string{"ends with", "end with"}, "end with", searching(func(a, b any) bool { return strings.HasSuffix(Text(a), Text(b)) })},
}

func ordered(accepts ...int) func(a, b any) (bool, error) {
	return func(a, b any) (bool, error) {
		x, okX := Number(a)
		y, okY := Number(b)
		if !okX || !okY {
			return false, errors.New("only numbers can be above or below each other")
		}
		return slices.Contains(accepts, x.Cmp(y)), nil
	}
}

// searching keeps a search from finding the letters of null, or the empty text that is everywhere.
func searching(finds func(whole, part any) bool) func(whole, part any) (bool, error) {
	return func(whole, part any) (bool, error) {
		if _, isText := whole.(string); isText && part == "" {
			return false, errors.New("the text to look for is empty, which shows nothing")
		}
		return whole != nil && finds(whole, part), nil
	}
}

func (c *claim) readRelation(s *Scanner, r relation) test {
	if isFormula(s.Peek()) {
		return readFormula(s, r)
	}
	isText := s.AtQuote()
	template := readOperand(s)
	isLone, isContains := template.isLone(), r.wanted == "contain"
	c.ofList = isContains || !isText && strings.HasPrefix(string(template), "[")
	switch {
	case r.words[0] == "!=":
	case isText:
		c.says = fixedPart(template)
	case template == "true":
		c.says = c.name // As in $.success == true.
	}
	return func(scene *Scene, value any) (bool, string, error) {
		wanted := scene.value(template, isText)
		shown := r.wanted + " " + scene.Show(wanted)
		if isLone && Text(wanted) == Text(value) {
			wanted = value // An id is the same id as a number and as text.
		}
		if printed, isPrinted := value.(string); isPrinted && c.subject.Output {
			value, wanted = asPrinted(printed, wanted, isContains)
		}
		holds, err := r.holds(value, wanted)
		return holds, shown, err
	}
}

// asPrinted gives output, whose last line end is gone, and an operand in forms that can be compared.
func asPrinted(printed string, wanted any, isContains bool) (value, operand any) {
	_, isObject := wanted.(map[string]any)
	if _, isList := wanted.([]any); isObject || isList && !isContains {
		if decoded, isJSON := Decode(printed); isJSON {
			return decoded, wanted
		}
	}
	text := strings.ReplaceAll(Text(wanted), "\r\n", "\n")
	if isContains && printed != "" && strings.HasSuffix(text, "\n") {
		return printed + "\n", text
	}
	if trimmed := strings.TrimRight(text, "\n"); trimmed != "" {
		text = trimmed
	}
	return printed, text
}

// readOperand reads a text, a JSON value or a placeholder.
func readOperand(s *Scanner) Template {
	if s.AtQuote() || s.err != nil {
		return s.Quoted()
	}
	template := s.JSON()
	if s.err != nil {
		s.err = errors.New("a value must follow: a text in quotes, a number, true, false, null, JSON or a {{placeholder}}")
	}
	return template
}

func fixedPart(template Template) string { return placeholder().ReplaceAllString(string(template), "") }

// valueSubject reads a text or a placeholder, so that a saved value can be compared or a fresh one kept.
func valueSubject(s *Scanner) *Subject {
	isText := s.AtQuote()
	template := s.Text()
	if !isText && !template.isLone() {
		s.fail("a text with a placeholder in it must be in quotes")
	}
	return &Subject{Observation: Observation{Live: true}, given: true, Read: func(_ context.Context, scene *Scene) (any, bool, error) {
		return scene.value(template, isText), true, nil
	}}
}

func (s *Scene) value(template Template, isText bool) any {
	if isText {
		return s.Fill(template)
	}
	return s.FillJSON(template)
}

// pattern is a regular expression, in which a placeholder stands for its very text.
type pattern struct{ written, expression Template }

func inPattern(_ string, value any) string { return regexp.QuoteMeta(Text(value)) }

func readPattern(s *Scanner) pattern {
	written := s.Rest()
	end := strings.LastIndex(string(written), "/")
	if !strings.HasPrefix(string(written), "/") || end < 2 || strings.Trim(string(written[end+1:]), "gimsU") != "" {
		s.fail("matches takes a regular expression between slashes")
		return pattern{}
	}
	// An anchor holds at each line, since output ends in a line end and often has several.
	p := pattern{written, "(?m" + Template(strings.ReplaceAll(string(written[end+1:]), "g", "")) + ")" + written[1:end]}
	if _, err := regexp.Compile(p.expression.sample(inPattern)); err != nil {
		s.fail("%v", err)
	}
	return p
}

// find gives the match and its groups, or nil.
func (p pattern) find(scene *Scene, value any) ([]string, error) {
	if value == nil {
		return nil, nil
	}
	expression, err := regexp.Compile(scene.FillAs(p.expression, inPattern))
	if err != nil {
		return nil, Fail("%s is no regular expression once its values are filled in", p.written)
	}
	return expression.FindStringSubmatch(Text(value)), nil
}

func (p pattern) test(scene *Scene, value any) (bool, string, error) {
	match, err := p.find(scene, value)
	return match != nil, "match " + string(p.written), err
}

// captured narrows a subject to the first group of a regular expression, or else to its match.
func captured(s *Scanner, whole *Subject) *Subject {
	p, part := readPattern(s), *whole
	part.Read = func(ctx context.Context, scene *Scene) (any, bool, error) {
		value, found, err := scene.read(ctx, whole)
		if err != nil || !found {
			return nil, false, err
		}
		match, err := p.find(scene, value)
		if match == nil {
			return nil, false, err
		}
		return match[min(1, len(match)-1)], true, nil
	}
	return &part
}
