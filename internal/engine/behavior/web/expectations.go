package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

func (d *Driver) observation() step.Observation {
	return step.Observation{Uses: step.Browser, Live: true, Patience: min(patience, d.timeout())}
}

// Expectation reads `text "x"`, `no text "x"`, `checked "x"` and `not checked "x"`.
func (d *Driver) Expectation(s *step.Scanner) (*step.Expectation, error) {
	switch {
	case s.Take("no text") || s.Take("not text"):
		return d.readText(s, d.lacksText)
	case s.Take("checked"):
		return d.readChecked(s, true)
	case s.Take("not checked") || s.Take("unchecked"):
		return d.readChecked(s, false)
	case s.Take("text") && s.AtQuote():
		return d.readText(s, d.hasText)
	}
	return nil, nil
}

func (d *Driver) observe(ctx context.Context, scene *step.Scene, look func(context.Context) error) error {
	return d.withPage(ctx, scene, func(ctx context.Context) error {
		if err := d.ensureOpen(ctx); err != nil {
			return err
		}
		d.pictured = false
		return look(ctx)
	})
}

func (d *Driver) readText(s *step.Scanner, check func(context.Context, string) error) (*step.Expectation, error) {
	template, err := s.Quoted()
	if err == nil && strings.TrimSpace(string(template)) == "" {
		err = errors.New("the text is empty")
	}
	expectation := &step.Expectation{Observation: d.observation(), Check: func(ctx context.Context, scene *step.Scene) error {
		text, err := fillText(scene, template)
		if err != nil {
			return err
		}
		return d.observe(ctx, scene, func(ctx context.Context) error { return check(ctx, text) })
	}}
	if template.IsFixed() {
		expectation.Says = string(template)
	}
	return expectation, err
}

// hasText takes the first moment at which the page shows a text, and does not give up while an answer is on its way.
func (d *Driver) hasText(ctx context.Context, text string) error {
	for calm, deadline := 0, time.Now().Add(d.timeout()); calm < 3 && time.Now().Before(deadline); calm++ {
		if seen, err := d.look(ctx); err != nil || seen.count(text) > 0 {
			return err
		}
		if underWay, _ := d.tab.traffic.awaited(d.timeout()); underWay {
			calm = -1
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
	return step.Fail("the page does not show %s", step.Encode(text))
}

func (d *Driver) lacksText(ctx context.Context, text string) error {
	seen, err := d.finalView(ctx)
	if err == nil && seen.count(text) > 0 {
		return step.Fail("the page shows %s", step.Encode(text))
	}
	return err
}

// finalView gives a page from which it is safe to say that something is absent.
func (d *Driver) finalView(ctx context.Context) (view, error) {
	seen, err := d.settle(ctx)
	_, overdue := d.tab.traffic.awaited(d.timeout())
	switch status := d.tab.traffic.now().status; {
	case err != nil:
		return seen, err
	case overdue != "":
		return seen, step.Block("the page has waited %s for %s, so it may not be complete", d.timeout(), d.excerpt(overdue))
	case status >= http.StatusInternalServerError:
		return seen, step.Fail("the page is an error, with status %d", status)
	case seen.Blank:
		return seen, step.Fail("the page is blank")
	}
	return seen, d.tab.traffic.handicap()
}

func (v view) count(text string) int {
	return max(occurrences(v.Text, text), occurrences(v.Styled, text))
}

// occurrences does not count a match that cuts a number: "1 item" is not in "11 items".
func occurrences(whole, part string) (count int) {
	cutsNumber := func(at int) bool {
		return at > 0 && at < len(whole) && strings.Trim(whole[at-1:at+1], "0123456789") == ""
	}
	for from := 0; part != ""; {
		at := strings.Index(whole[from:], part)
		if at < 0 {
			break
		}
		if from += at; cutsNumber(from) || cutsNumber(from+len(part)) {
			from++
		} else {
			count, from = count+1, from+len(part)
		}
	}
	return count
}

func (d *Driver) readChecked(s *step.Scanner, wanted bool) (*step.Expectation, error) {
	l, err := readLocator(s, box)
	return &step.Expectation{Observation: d.observation(), Check: func(ctx context.Context, scene *step.Scene) error {
		return d.observe(ctx, scene, func(ctx context.Context) error {
			q, found, err := d.inspect(ctx, scene, l)
			if err == nil && found.Checked != wanted {
				return step.Fail("%s is %s", q, map[bool]string{true: "checked", false: "not checked"}[found.Checked])
			}
			return err
		})
	}}, err
}

func (d *Driver) inspect(ctx context.Context, scene *step.Scene, l locator) (q query, found element, err error) {
	if q, err = l.query(scene, toRead); err != nil {
		return q, found, err
	}
	if _, err = d.settle(ctx); err == nil {
		found, err = d.find(ctx, q)
	}
	return q, found, err
}

// Subject reads `url`, `title`, `text`, `field "Label"` and `count "text"`.
func (d *Driver) Subject(s *step.Scanner) (*step.Subject, error) {
	switch {
	case s.Take("url"):
		return d.subject(func(ctx context.Context, _ *step.Scene) (any, error) {
			seen, err := d.settle(ctx)
			return seen.URL, err
		}), nil
	case s.Take("title"):
		return d.subject(func(ctx context.Context, _ *step.Scene) (any, error) {
			seen, err := d.settle(ctx)
			return seen.Title, err
		}), nil
	case s.Take("text"):
		return d.subject(func(ctx context.Context, _ *step.Scene) (any, error) {
			seen, err := d.finalView(ctx)
			return seen.Text, err
		}), nil
	case s.Take("field"):
		l, err := readLocator(s, field)
		s.Take("value")
		return d.subject(func(ctx context.Context, scene *step.Scene) (any, error) {
			q, found, err := d.inspect(ctx, scene, l)
			d.learn(q.Name, found.Value)
			return found.Value, err
		}), err
	case s.Take("count"):
		template, err := s.Quoted()
		return d.subject(func(ctx context.Context, scene *step.Scene) (any, error) {
			text, err := fillText(scene, template)
			if err != nil {
				return nil, err
			}
			seen, err := d.finalView(ctx)
			return json.Number(strconv.Itoa(seen.count(text))), err
		}), err
	}
	return nil, nil
}

func (d *Driver) subject(read func(context.Context, *step.Scene) (any, error)) *step.Subject {
	return &step.Subject{Observation: d.observation(), Read: func(ctx context.Context, scene *step.Scene) (value any, found bool, err error) {
		err = d.observe(ctx, scene, func(ctx context.Context) (err error) {
			value, err = read(ctx, scene)
			return err
		})
		if text, isText := value.(string); isText {
			d.learnTokens(text) // A comparison that fails quotes it.
		}
		return value, err == nil, err
	}}
}
