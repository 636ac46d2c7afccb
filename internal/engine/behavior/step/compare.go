package step

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// test says whether an observed value is as wanted, and in what words it was wanted.
type test func(scene *Scene, value any) (holds bool, wanted string, err error)

// claim is what a step says of a subject.
type claim struct {
	subject *Subject
	// name is the subject as the step wrote it.
	name              string
	measured, negated bool
	// judge is nil if the claim is only that the subject exists.
	judge test
	// ofList says that the matches of a path are judged as one list, and not one by one.
	ofList bool
	says   string
}

// comparison reads what follows a subject, which the step wrote as name.
func comparison(s *Scanner, subject *Subject, name string) (_ *Expectation, err error) {
	c := &claim{subject: subject, name: name, measured: s.Take("length")}
	isNot := s.Take("is not")
	c.negated = isNot || s.Take("not") || s.Take("does not")
	if !s.Take("exists") && !s.Take("exist") {
		if c.judge, err = c.readTest(s, isNot); err != nil {
			return nil, err
		}
	}
	if c.negated {
		c.says = ""
	}
	expectation := &Expectation{Check: c.check, Observation: subject.Observation, Says: c.says, code: subject.Code, given: subject.given}
	if subject.Code {
		expectation.lenient = c.lenient
	}
	return expectation, nil
}

func (c *claim) lenient(ctx context.Context, scene *Scene) []string {
	// takes reports whether the claim holds for some code from first to last.
	takes := func(first, last int) bool {
		for code := first; code <= last; code++ {
			if c.judge == nil || c.measured {
				return true
			}
			if holds, _, err := c.judge(scene, number(code)); err == nil && holds != c.negated {
				return true
			}
		}
		return false
	}
	isStatus := strings.EqualFold(c.name, "status")
	if isStatus && (!takes(200, 204) || !takes(400, 599)) || !isStatus && (!takes(0, 0) || !takes(1, 255)) {
		return nil
	}
	value, _, _ := scene.read(ctx, c.subject) // It has just been read.
	return []string{c.name + " was " + Text(value)}
}

func (c *claim) check(ctx context.Context, scene *Scene) error {
	value, found, err := scene.read(ctx, c.subject)
	matched, isMany := value.(matches)
	if isMany {
		value, found = []any(matched), len(matched) > 0 || c.judge != nil && (c.ofList || c.measured)
	}
	switch {
	case err != nil:
		return err
	case c.judge == nil && found && c.negated:
		return Fail("%s exists", c.name)
	case c.judge == nil && found != c.negated:
		return nil
	case !found:
		return Fail("there is no %s", c.name)
	case c.measured:
		return c.verdict(scene, "the length of "+c.name, number(length(value)))
	case !isMany || c.ofList:
		return c.verdict(scene, c.name, value)
	}
	for _, item := range matched {
		if err := c.verdict(scene, c.name, item); err != nil {
			return err
		}
	}
	return nil
}

func (c *claim) verdict(scene *Scene, name string, value any) error {
	holds, wanted, err := c.judge(scene, value)
	if senseless, is := errors.AsType[incomparable](err); is {
		return Fail("%s is %s; %s", name, scene.Show(value), senseless)
	}
	if err != nil || holds != c.negated {
		return err
	}
	return Fail("%s is %s; it should %s%s", name, scene.Show(value), map[bool]string{true: "not "}[c.negated], wanted)
}

// incomparable says why a comparison shows nothing, negated or not.
type incomparable string

func (i incomparable) Error() string { return string(i) }

func (s *Scene) read(ctx context.Context, subject *Subject) (any, bool, error) {
	value, found, err := subject.Read(ctx, s)
	if text, isText := value.(string); isText && subject.Output {
		value = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	}
	if found && subject.Secret {
		s.setting.learnValue(value)
	}
	return value, found, err
}

// readTest reads a comparison. After "is not", a bare value is one.
func (c *claim) readTest(s *Scanner, isNot bool) (test, error) {
	switch {
	case s.Take("is empty") || s.Take("empty"):
		c.ofList = true
		return func(_ *Scene, value any) (bool, string, error) { return isEmpty(value), "be empty", nil }, nil
	case s.Take("matches") || s.Take("match"):
		p, err := readPattern(s)
		c.says = fixedPart(p.written)
		return p.test, err
	case c.subject.Code && !strings.ContainsAny(s.Peek(), "<>{"):
		return readCodes(s)
	}
	at := slices.IndexFunc(relations, func(r relation) bool { return slices.ContainsFunc(r.words, s.Take) })
	if at < 0 && !isNot {
		return nil, fmt.Errorf("==, !=, <, >, contains, matches, exists or is empty must come before %s", s.place())
	}
	return c.readRelation(s, relations[max(at, 0)])
}

// readCodes reads `201`, `4xx`, `!= 0` or `404 or 410`.
func readCodes(s *Scanner) (test, error) {
	differs := s.Take("!=")
	_ = s.Take("==") || s.Take("=") || s.Take("is")
	var codes []string
	for code := range strings.FieldsFuncSeq(strings.ToLower(s.Peek()),
		func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '|' }) {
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
