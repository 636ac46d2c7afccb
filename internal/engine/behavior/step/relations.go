package step

import (
	"errors"
	"slices"
	"strings"
)

// relation is a way to compare an observed value with a wanted one.
type relation struct {
	words []string
	wish  string
	holds func(value, wanted any) (bool, error)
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
			return false, incomparable("only numbers can be above or below each other")
		}
		return slices.Contains(accepts, x.Cmp(y)), nil
	}
}

// searching keeps a search from finding the letters of null, or the empty text that is everywhere.
func searching(finds func(whole, part any) bool) func(whole, part any) (bool, error) {
	return func(whole, part any) (bool, error) {
		if _, isText := whole.(string); isText && part == "" {
			return false, incomparable("the text to look for is empty, which shows nothing")
		}
		return whole != nil && finds(whole, part), nil
	}
}

func (c *claim) readRelation(s *Scanner, r relation) (test, error) {
	isText := s.AtQuote()
	template, err := readOperand(s)
	isLone := template != "" && placeholder().FindString(string(template)) == string(template)
	isContains := r.wish == "contain"
	c.ofList = isContains || !isText && strings.HasPrefix(string(template), "[")
	switch {
	case r.words[0] == "!=":
	case isText:
		c.says = fixedPart(template)
	case template == "true":
		c.says = c.name // As in $.success == true.
	}
	return func(scene *Scene, value any) (bool, string, error) {
		wanted, err := scene.value(template, isText)
		if err != nil {
			return false, "", err
		}
		shown := r.wish + " " + scene.Show(wanted)
		if isLone && Text(wanted) == Text(value) {
			wanted = value // An id is the same id as a number and as text.
		}
		if printed, isPrinted := value.(string); isPrinted && c.subject.Output {
			value, wanted = asPrinted(printed, wanted, isContains)
		}
		holds, err := r.holds(value, wanted)
		return holds, shown, err
	}, err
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
func readOperand(s *Scanner) (Template, error) {
	if s.AtQuote() {
		return s.Quoted()
	}
	template, err := s.JSON()
	if err != nil {
		return "", errors.New("a value must follow: a text in quotes, a number, true, false, null, JSON or a {{placeholder}}")
	}
	return template, nil
}

func fixedPart(template Template) string { return placeholder().ReplaceAllString(string(template), "") }
