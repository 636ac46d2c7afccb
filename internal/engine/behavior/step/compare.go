package step

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// test says whether an observed value is as wanted, and in what words it was wanted.
// An error that is no Failure says why the comparison shows nothing, negated or not.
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
func comparison(s *Scanner, subject *Subject, name string) *Expectation {
	c := &claim{subject: subject, name: name, measured: s.Take("length")}
	isNot := s.Take("is not")
	c.negated = isNot || s.Take("not", "does not")
	if !s.Take("exists", "exist") {
		c.judge = c.readTest(s, isNot)
	}
	if c.negated {
		c.says = ""
	}
	return &Expectation{Check: c.check, Observation: subject.Observation, Says: c.says, claim: c}
}

// isLenient reports whether the claim is about a status or exit code, and holds for success and failure alike.
func (c *claim) isLenient(scene *Scene) bool {
	// takes reports whether the claim holds for some code from first to last.
	takes := func(first, last int) bool {
		for code := first; code <= last; code++ {
			if holds, _, err := c.judge(scene, Integer(code)); err == nil && holds != c.negated {
				return true
			}
		}
		return false
	}
	switch {
	case !c.subject.Code || c.judge == nil || c.measured:
		return c.subject.Code
	case strings.EqualFold(c.name, "status"):
		return takes(200, 204) && takes(400, 599)
	}
	return takes(0, 0) && takes(1, 255)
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
		return c.verdict(scene, "the length of "+c.name, Integer(length(value)))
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
	if err != nil && !IsFailure(err) {
		return Fail("%s is %s; %v", name, scene.Show(value), err)
	}
	if err != nil || holds != c.negated {
		return err
	}
	if c.negated {
		wanted = "not " + wanted
	}
	return Fail("%s is %s; it should %s", name, scene.Show(value), wanted)
}

func (s *Scene) read(ctx context.Context, subject *Subject) (any, bool, error) {
	value, found, err := subject.Read(ctx, s)
	if text, isText := value.(string); isText && subject.Output {
		value = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	}
	if found && subject.Secret {
		s.runner.learnValue(value)
	}
	return value, found, err
}

// readTest reads a comparison. After "is not", a bare value is one.
func (c *claim) readTest(s *Scanner, isNot bool) test {
	if order := readOrder(s); order != nil {
		c.ofList = true
		return order
	}
	switch {
	case s.Take("is empty", "empty"):
		c.ofList = true
		return func(_ *Scene, value any) (bool, string, error) { return length(value) == 0, "be empty", nil }
	case s.Take("matches", "match"):
		p := readPattern(s)
		c.says = fixedPart(p.written)
		return p.test
	case c.subject.Code && !strings.ContainsAny(s.Peek(), "<>{"):
		return readCodes(s)
	}
	at := slices.IndexFunc(relations, func(r relation) bool { return s.Take(r.words...) })
	if at < 0 && !isNot {
		s.fail("==, !=, <, >, contains, matches, exists or is empty must come before %s", s.place())
	}
	return c.readRelation(s, relations[max(at, 0)])
}

// readCodes reads `201`, `4xx`, `!= 0` or `404 or 410`.
func readCodes(s *Scanner) test {
	differs := s.Take("!=")
	s.Take("==", "=", "is")
	codes := strings.Fields(strings.NewReplacer(",", " ", "|", " ").Replace(strings.ToLower(string(s.Rest()))))
	if codes = slices.DeleteFunc(codes, func(word string) bool { return word == "or" }); len(codes) == 0 {
		s.fail("a code must follow, such as 0, 201 or 4xx")
	}
	for _, code := range codes {
		if strings.Trim(strings.TrimRight(code, "x"), "0123456789") != "" || code[0] == 'x' {
			s.fail("%q is no code such as 0, 201 or 4xx", code)
		}
	}
	wanted := "be "
	if differs {
		wanted = "differ from "
	}
	return func(_ *Scene, value any) (bool, string, error) {
		got, _ := value.(json.Number)
		fits := slices.ContainsFunc(codes, func(code string) bool {
			return len(got) == len(code) && strings.HasPrefix(string(got), strings.TrimRight(code, "x"))
		})
		return fits != differs, wanted + strings.Join(codes, " or "), nil
	}
}
