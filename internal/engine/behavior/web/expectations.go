package web

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

func (d *driver) observation() step.Observation {
	return step.Observation{Uses: step.Browser, Live: true, Patience: min(patience, d.timeout())}
}

func (d *driver) Expectation(s *step.Scanner) *step.Expectation {
	switch {
	case s.Take("no text", "not text"):
		return d.readText(s, d.lacksText)
	case s.Take("checked"):
		return d.readChecked(s, true)
	case s.Take("not checked", "unchecked"):
		return d.readChecked(s, false)
	case s.Take("text") && s.AtQuote():
		return d.readText(s, d.hasText)
	}
	return nil
}

// observe does work that only looks at the page.
func (d *driver) observe(look step.Work) step.Work {
	return func(ctx context.Context, scene *step.Scene) error {
		d.pictured = false
		return d.inTab(ctx, scene, func(ctx context.Context) error { return d.onOpenPage(look)(ctx, scene) })
	}
}

func (d *driver) readText(s *step.Scanner, check func(context.Context, string) error) *step.Expectation {
	template := s.Quoted()
	if strings.TrimSpace(string(template)) == "" {
		s.Refuse("the text is empty")
	}
	expectation := &step.Expectation{Observation: d.observation()}
	expectation.Check = d.observe(func(ctx context.Context, scene *step.Scene) error { return check(ctx, fillText(scene, template)) })
	if template.IsFixed() {
		expectation.Says = string(template)
	}
	return expectation
}

// hasText takes the first moment at which the page shows a text, and does not give up while an answer is on its way.
func (d *driver) hasText(ctx context.Context, text string) error {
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

func (d *driver) lacksText(ctx context.Context, text string) error {
	seen, err := d.finalView(ctx)
	if err == nil && seen.count(text) > 0 {
		return step.Fail("the page shows %s", step.Encode(text))
	}
	return err
}

// finalView gives a page from which it is safe to say that something is absent.
func (d *driver) finalView(ctx context.Context) (view, error) {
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
	return seen, d.tab.traffic.lostHost()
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

func (d *driver) readChecked(s *step.Scanner, wanted bool) *step.Expectation {
	q := readQuery(s, query{Kind: box, Purpose: toRead})
	return &step.Expectation{Observation: d.observation(), Check: d.observe(func(ctx context.Context, scene *step.Scene) error {
		found, err := d.inspect(ctx, q.filled(scene))
		switch {
		case err != nil || found.Checked == wanted:
			return err
		case wanted:
			return step.Fail("%s is not checked", q.filled(scene))
		}
		return step.Fail("%s is checked", q.filled(scene))
	})}
}

func (d *driver) Subject(s *step.Scanner) *step.Subject {
	switch {
	case s.Take("url"):
		return d.viewSubject(d.settle, func(seen view, _ *step.Scene) any { return seen.URL })
	case s.Take("title"):
		return d.viewSubject(d.settle, func(seen view, _ *step.Scene) any { return seen.Title })
	case s.Take("text"):
		return d.viewSubject(d.finalView, func(seen view, _ *step.Scene) any { return seen.Text })
	case s.Take("count"):
		text := s.Quoted()
		return d.viewSubject(d.finalView, func(seen view, scene *step.Scene) any { return step.Integer(seen.count(fillText(scene, text))) })
	case s.Take("field"):
		q := readQuery(s, query{Kind: field, Purpose: toRead})
		s.Take("value")
		return d.subject(func(ctx context.Context, scene *step.Scene) (any, error) {
			found, err := d.inspect(ctx, q.filled(scene))
			d.learn(q.filled(scene).Name, found.Value)
			return found.Value, err
		})
	}
	return nil
}

func (d *driver) inspect(ctx context.Context, q query) (element, error) {
	if _, err := d.settle(ctx); err != nil {
		return element{}, err
	}
	return d.find(ctx, q)
}

func (d *driver) viewSubject(await func(context.Context) (view, error), part func(view, *step.Scene) any) *step.Subject {
	return d.subject(func(ctx context.Context, scene *step.Scene) (any, error) {
		seen, err := await(ctx)
		return part(seen, scene), err
	})
}

func (d *driver) subject(read func(context.Context, *step.Scene) (any, error)) *step.Subject {
	var value any
	look := d.observe(func(ctx context.Context, scene *step.Scene) (err error) {
		value, err = read(ctx, scene)
		return err
	})
	return &step.Subject{Observation: d.observation(), Read: func(ctx context.Context, scene *step.Scene) (any, bool, error) {
		err := look(ctx, scene)
		if text, isText := value.(string); isText {
			d.learnTokens(text) // A comparison that fails quotes it.
		}
		return value, err == nil, err
	}}
}
