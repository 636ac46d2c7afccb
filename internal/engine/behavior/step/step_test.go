package step_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// desk is a driver whose one action, `put`, sets the text that its subjects read.
type desk struct{ history []string }

func (d *desk) Action(s *step.Scanner) *step.Action {
	if !s.Take("put") {
		return nil
	}
	template := s.Text()
	return &step.Action{Uses: step.Commands, Repeatable: true, Resource: "desk", Do: func(_ context.Context, scene *step.Scene) error {
		d.history = append(d.history, scene.Fill(template))
		return nil
	}}
}

func (d *desk) Subject(s *step.Scanner) *step.Subject {
	type reading = func(*step.Scene) (any, bool, error)
	subject := func(read reading, flags step.Subject) *step.Subject {
		flags.Read = func(_ context.Context, scene *step.Scene) (any, bool, error) { return read(scene) }
		return &flags
	}
	text := func(*step.Scene) (any, bool, error) { return d.history[len(d.history)-1], true, nil }
	switch {
	case s.Take("out"):
		return subject(text, step.Subject{Output: true})
	case s.Take("puts"):
		return subject(func(*step.Scene) (any, bool, error) {
			value, ok := step.Decode(step.Encode(len(d.history)))
			return value, ok, nil
		}, step.Subject{Code: true})
	case s.AtPath():
		secret := strings.Contains(s.Peek(), "token")
		path := s.Path()
		return subject(func(scene *step.Scene) (any, bool, error) {
			document, _ := step.Decode(d.history[len(d.history)-1])
			return path(scene, document)
		}, step.Subject{Secret: secret})
	}
	return nil
}

func (*desk) Expectation(*step.Scanner) *step.Expectation { return nil }
func (*desk) Begin(*step.Scene)                           {}
func (*desk) End(context.Context, *step.Scene) error      { return nil }
func (*desk) Close()                                      {}

const document = `{"id": 7, "big": 9007199254740993, "name": "Ann Lee", "none": null, "empty": "", "ok": true, "content-type": "x",
	"a.b-c.d": 1,
	"tags": ["a", "b"], "items": [{"id": 1, "title": "one"}, {"id": 2, "title": "two"}], "nothing": [], "token": "letmein", "no_token": null}`

// perform runs steps, parted by "; ", at a desk that holds the document. A step that cannot be read gives no outcome.
func perform(t *testing.T, text string) (*step.Outcome, *desk, *step.Setting) {
	t.Helper()
	d := &desk{history: []string{document}}
	setting := &step.Setting{Secrets: &redact.Secrets{}, Env: map[string]string{"SET": "value"}}
	runner := &step.Runner{Setting: setting, Drivers: []step.Driver{d}, Restart: func(context.Context) error { return nil }}
	var steps []*step.Step
	for line := range strings.SplitSeq(text, "; ") {
		parsed, err := step.Parse(line, nil, runner.Drivers)
		if err != nil {
			return nil, d, setting
		}
		steps = append(steps, parsed)
	}
	return runner.Run(t.Context(), "task-1", nil, steps), d, setting
}

func ending(outcome *step.Outcome) string {
	if outcome == nil {
		return "refused"
	}
	if _, is := errors.AsType[*step.Failure](outcome.Err); is {
		return "fails"
	}
	if outcome.Err != nil {
		return "blocked"
	}
	return "holds"
}

var expectations = map[string][]string{
	"holds": {
		`$.id == 7.0`, `$.id==7`, `$.id is not 8`, `$.id is not null`, `$.id >= 7`, `$.id < 8`, `$.big != 9007199254740992`, `$.none == null`,
		`$.name contains “Lee”`, `$.name starts with 'Ann'`, `$.name does not end with "Ann"`, `$.name matches /^ann/i`, `$.name.length == 7`,
		`$.gone not exists`, `$.none exists`, `$.empty is empty`, `$.tags is not empty`, `$.tags length == 2`, `$.tags.length > 1`,
		`$.content-type == "x"`, `$['a.b-c.d'] == 1`, `$..content-type == "x"`, `$.tags == ["a", "b"]`, `$ contains "id"`, `$ contains {"id": 7}`,
		`$.items contains {"title": "two"}`, `$.items[*].title contains "two"`,
		`$.items[*].title not contains "three"`, `$.items[*].id == [1, 2]`,
		`$.items[?@.id == 2].title == "two"`, `$.items[?(@.id==3)] not exists`,
		`$.items[?@.id > 1].length == 1`, `$.nothing[*].id not contains 1`,
		`$.items[*].id > 0`, `out contains {"id": 7}`, `puts 1`, "PUTS\t2\u00a0OR\t1 Within 1\tS",
		`puts != 0`, `puts is not 2 or 3`, `puts >= 1`, `"{{env.SET}}" == "value"`,
		`"{{uuid}}" matches /^[0-9a-f-]{36}$/`, `"{{random:30}}" length == 30`, `{{number}} > 99999`, `"{{random}}" != "{{random.b}}"`,
	},
	"fails": {
		`$.id == "7"`, `$.gone != 1`, `$.gone not contains "x"`, `$.gone is empty`,
		`$.gone length == 0`, `$.gone not matches /x/`, `$.id not exists`,
		`$.name not > 5`, `$.none contains "nul"`, `$.none matches /\w+/`, `$.name contains ""`, `$.items[*].gone exists`, `$.items[*].gone != 1`,
		`$.gone[*].title not contains "x"`, `$.gone[*].length == 0`, `$.items[?@.id == 2].title != "two"`, `$.items[*].title != "two"`,
		`$.items not contains "two"`, `$.items not contains 2`, `$ not contains "two"`,
		`$.items[*].id > 1`, `$.items contains {"id": 1, "title": "two"}`,
		`puts 1x`, `puts not 1`, `$.gone == 1 within 60 ms`,
	},
	"refused": {
		``, `$.id`, `$.id == seven`, `$.id == "7" or so`, `$.[ == 1`, `$.name matches x`,
		`$.name matches /(/`, `$.name matches //`, `puts fine`, `puts`,
		`out contains "x`, `out contains 'x`, `colour == 1`, `"{{random:0}}" == 1`, `{{a}}b == 1`, `$.id == 7 within 0s`,
		`"` + strings.Repeat("{{a}}", 2001) + `" == 1`,
	},
	"blocked": {`$.id != {{env.UNSET}}`, `$.name not matches /{{gone}}/`, `$.items[?@.id == {{gone}}] not exists`},
}

func TestExpectations(t *testing.T) {
	for want, cases := range expectations {
		for _, text := range cases {
			if outcome, _, _ := perform(t, "expect "+text); ending(outcome) != want {
				t.Errorf("%.80s %s: %+v", text, ending(outcome), outcome)
			}
		}
	}
}

func TestStepsInTurn(t *testing.T) {
	for text, want := range map[string]string{
		`put "a\r\n"; expect out == "a"; expect out == "a\n"; expect out contains "a\n"`:                 "holds",
		`put "12\n"; expect out contains "1\n"`:                                                          "fails",
		`put "{ \"a\": 1 }"; expect out != {"a": 1}`:                                                     "fails",
		`put "{{random}} is 42"; save n = out matches /{{random}} is (\d+)/; expect {{n}} == "42"`:       "holds",
		`save n = out matches /nowhere/`:                                                                 "fails",
		`save id = $.id; put '{"id": "7"}'; expect $.id == {{id}}`:                                       "holds",
		`save id = $.items[?@.title == 'two'].id; expect $.items[?@.id == {{id}}].title == "two"`:        "holds",
		`save id = $.items[?@.title == 'ten'].id`:                                                        "fails",
		`save n = $.name; expect $[?@ == '{{n}}'] exists; save n = "{{n}}!"; expect {{n}} == "Ann Lee!"`: "holds",
		`save x = $.id; maybe save x = $.gone; expect {{x}} == 7`:                                        "blocked",
		`put a; expect puts 4 within 5 seconds; restart; wait 1ms`:                                       "holds",
		`require $.id == 8`: "blocked", `blocked ""`: "blocked",
		`save random = out`: "refused", `save x`: "refused", `wait`: "refused", `cleanup expect puts 1`: "refused", `put`: "refused",
	} {
		if outcome, _, _ := perform(t, text); ending(outcome) != want {
			t.Errorf("%s %s: %+v", text, ending(outcome), outcome)
		}
	}
}

func TestCleanupsRunLastAndBackwardsWithTheirOwnValues(t *testing.T) {
	_, d, _ := perform(t, `save x = "a"; cleanup put {{x}}; save x = "b"; cleanup put {{x}}; put c; expect puts 9; cleanup put never`)
	if !slices.Equal(d.history[1:], []string{"c", "b", "a"}) {
		t.Errorf("got %q", d.history[1:])
	}
}

func TestOnlyWhatCanBeACredentialIsLearnt(t *testing.T) {
	_, _, setting := perform(t, `expect $.token exists; expect $.no_token exists; save csrf_token = $.ok`)
	if got := setting.Secrets.Known("letmein null true"); got != redact.Mask+" null true" {
		t.Errorf("got %q", got)
	}
	setting.LearnTyped("Authorization: required.\nheader Cookie: a=12345678; theme=dark\n" + `{"password": "{{random}}", "name": "Ann Lee"}`)
	if got := setting.Secrets.Known("required 12345678 dark {{random}} Ann Lee"); got != "required "+redact.Mask+" dark {{random}} Ann Lee" {
		t.Errorf("got %q", got)
	}
}
