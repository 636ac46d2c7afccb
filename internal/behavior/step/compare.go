package step

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// test says whether an observed value is as wanted, and in what words it was wanted.
type test func(scene *Scene, value any) (holds bool, wanted string, err error)

// comparison reads what follows a subject, which the step wrote as name.
func comparison(s *Scanner, subject *Subject, name string) (*Expectation, error) {
	expectation := &Expectation{Observation: subject.Observation, code: subject.Code}
	measured := s.Take("length")
	negated := s.Take("not") || s.Take("does not") || s.Take("is not")
	exists := s.Take("exists") || s.Take("exist")
	var judge test
	if !exists {
		var err error
		if judge, err = readTest(s, subject, &expectation.Says); err != nil {
			return nil, err
		}
	}
	if negated {
		expectation.Says = ""
	}
	expectation.Check = func(ctx context.Context, scene *Scene) error {
		value, found, err := scene.read(ctx, subject)
		switch {
		case err != nil:
			return err
		case exists && found && negated:
			return Fail("%s exists", name)
		case exists && found != negated:
			return nil
		case !found:
			return Fail("there is no %s", name)
		case measured:
			return verdict(scene, judge, negated, "the length of "+name, number(length(value)))
		}
		return verdict(scene, judge, negated, name, value)
	}
	return expectation, nil
}

func verdict(scene *Scene, judge test, negated bool, name string, value any) error {
	holds, wanted, err := judge(scene, value)
	if err != nil || holds != negated {
		return err
	}
	return Fail("%s is %s; it should %s%s", name, scene.Show(value), map[bool]string{true: "not "}[negated], wanted)
}

func (s *Scene) read(ctx context.Context, subject *Subject) (any, bool, error) {
	value, found, err := subject.Read(ctx, s)
	if text, isText := value.(string); isText && subject.Output {
		value = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	}
	if found && subject.Secret {
		s.setting.Secrets.Add(Text(value))
	}
	return value, found, err
}

func readTest(s *Scanner, subject *Subject, says *string) (test, error) {
	switch {
	case s.Take("is empty") || s.Take("empty"):
		return func(_ *Scene, value any) (bool, string, error) { return isEmpty(value), "be empty", nil }, nil
	case s.Take("matches") || s.Take("match"):
		return readPattern(s)
	case subject.Code && !strings.ContainsAny(s.Peek(), "<>"):
		return readCodes(s)
	}
	for _, relation := range relations {
		if slices.ContainsFunc(relation.words, s.Take) {
			operand, fixed, err := readOperand(s)
			if relation.words[0] != "!=" {
				*says = fixed
			}
			return func(scene *Scene, value any) (bool, string, error) {
				wanted, err := operand(scene)
				return relation.holds(value, settle(wanted, value, subject)), relation.wish + " " + scene.Show(settle(wanted, value, subject)), err
			}, err
		}
	}
	return nil, fmt.Errorf("==, !=, <, >, contains, matches, exists or is empty must come before %s", s.place())
}

func ordered(accepts ...int) func(a, b any) bool {
	return func(a, b any) bool {
		x, okX := Number(a)
		y, okY := Number(b)
		return okX && okY && slices.Contains(accepts, x.Cmp(y))
	}
}

var relations = []struct {
	words []string
	wish  string
	holds func(value, wanted any) bool
}{
	{[]string{"==", "=", "equals", "is"}, "be", Equal},
	{[]string{"!="}, "differ from", func(a, b any) bool { return !Equal(a, b) }},
	{[]string{"<="}, "be at most", ordered(-1, 0)},
	{[]string{">="}, "be at least", ordered(0, 1)},
	{[]string{"<"}, "be below", ordered(-1)},
	{[]string{">"}, "be above", ordered(1)},
	{[]string{"contains", "contain"}, "contain", contains},
	{[]string{"starts with", "start with"}, "start with", func(a, b any) bool { return strings.HasPrefix(Text(a), Text(b)) }},
	{[]string{"ends with", "end with"}, "end with", func(a, b any) bool { return strings.HasSuffix(Text(a), Text(b)) }},
}

// untyped is the value of a lone placeholder. An id is the same id as a number and as text.
type untyped struct{ value any }

// settle gives an operand in the form in which it can be compared with a value.
func settle(wanted, value any, subject *Subject) any {
	if loose, isLoose := wanted.(untyped); isLoose {
		if wanted = loose.value; Text(wanted) == Text(value) {
			return value
		}
	}
	if _, isText := value.(string); isText && subject.Output {
		if text := Text(wanted); strings.TrimRight(text, "\n") != "" {
			return strings.TrimRight(text, "\n")
		}
	}
	return wanted
}

// readOperand reads a text, a JSON value or a placeholder. It also gives the text if that is fixed.
func readOperand(s *Scanner) (operand func(*Scene) (any, error), fixed string, err error) {
	isText := s.AtQuote()
	var template Template
	if isText {
		template, err = s.Quoted()
	} else if template, err = s.JSON(); err != nil {
		return nil, "", errors.New("a value must follow: a text in quotes, a number, true, false, null, JSON or a {{placeholder}}")
	}
	if isText && template.IsFixed() {
		fixed = string(template)
	}
	isLone := placeholder().FindString(string(template)) == string(template) && template != ""
	return func(scene *Scene) (value any, err error) {
		if isText {
			value, err = scene.Fill(template, AsText)
		} else {
			value, err = scene.FillJSON(template)
		}
		if isLone {
			value = untyped{value}
		}
		return value, err
	}, fixed, err
}

func readPattern(s *Scanner) (test, error) {
	template, err := s.Rest()
	end := strings.LastIndex(string(template), "/")
	if err != nil || !strings.HasPrefix(string(template), "/") || end < 1 {
		return nil, errors.Join(err, errors.New("matches takes a regular expression between slashes"))
	}
	// An anchor holds at each line, since output ends in a line end and often has several.
	expression := "(?m" + template[end+1:] + ")" + template[1:end]
	quote := func(_ string, value any) string { return regexp.QuoteMeta(Text(value)) }
	sample, _ := expression.fill(func(string) (any, error) { return "x", nil }, quote)
	if _, err := regexp.Compile(sample); err != nil {
		return nil, err
	}
	return func(scene *Scene, value any) (bool, string, error) {
		filled, err := scene.Fill(expression, quote)
		if err != nil {
			return false, "", err
		}
		matched, _ := regexp.MatchString(filled, Text(value)) // The sample compiled, and values are quoted.
		return matched, "match " + string(template), nil
	}, nil
}

// readCodes reads `201`, `4xx`, `!= 0` or `404 or 410`.
func readCodes(s *Scanner) (test, error) {
	differs := s.Take("!=")
	_ = s.Take("==") || s.Take("=") || s.Take("is")
	var codes []string
	for code := range strings.FieldsFuncSeq(strings.ToLower(s.Peek()), func(r rune) bool { return r == ' ' || r == ',' || r == '|' }) {
		if code == "or" {
			continue
		}
		if strings.Trim(strings.TrimRight(code, "x"), "0123456789") != "" || code[0] == 'x' {
			return nil, fmt.Errorf("%q is no code such as 0, 201 or 4xx", code)
		}
		codes = append(codes, code)
	}
	if s.rest = ""; codes == nil {
		return nil, errors.New("a code must follow, such as 0, 201 or 4xx")
	}
	return func(_ *Scene, value any) (bool, string, error) {
		got, _ := value.(json.Number)
		fits := slices.ContainsFunc(codes, func(code string) bool {
			return len(got) == len(code) && strings.HasPrefix(string(got), strings.TrimRight(code, "x"))
		})
		return fits != differs, map[bool]string{false: "be ", true: "differ from "}[differs] + strings.Join(codes, " or "), nil
	}, nil
}
