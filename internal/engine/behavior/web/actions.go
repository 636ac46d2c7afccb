package web

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

type deed = func(context.Context, *step.Scene) error

// Action reads a step that does something in the page.
func (d *Driver) Action(s *step.Scanner) (*step.Action, error) {
	text := s.Peek()
	switch {
	case s.Take("open"):
		return d.readOpen(s, text)
	case s.Take("screenshot"):
		return d.readScreenshot(s)
	case s.Take("reload"):
		action := d.act(text, func(ctx context.Context, _ *step.Scene) error { return d.reload(ctx) })
		action.Repeatable = true
		return action, nil
	}
	do, err := d.readDeed(s)
	if do == nil || err != nil {
		return nil, err
	}
	return d.act(text, do), nil
}

// act makes an action of something that is done in an open page.
func (d *Driver) act(text string, do deed) *step.Action {
	return d.actAnywhere(text, func(ctx context.Context, scene *step.Scene) error {
		if err := d.ensureOpen(ctx); err != nil {
			return err
		}
		return do(ctx, scene)
	})
}

func (d *Driver) actAnywhere(text string, do deed) *step.Action {
	return &step.Action{Uses: step.Browser, Do: func(ctx context.Context, scene *step.Scene) error {
		return d.withPage(ctx, scene, func(ctx context.Context) error {
			scene.Note("%s", text)
			d.tab.traffic.acted()
			err := do(ctx, scene)
			if d.pictured, d.tab.settled = false, false; err != nil {
				return err
			}
			return d.catchUp(ctx)
		})
	}}
}

func (d *Driver) readOpen(s *step.Scanner, text string) (*step.Action, error) {
	path, err := s.Text()
	if err != nil {
		return nil, err
	}
	action := d.actAnywhere(text, func(ctx context.Context, scene *step.Scene) error {
		written, err := scene.Fill(path, inURL)
		if err != nil {
			return err
		}
		return d.open(ctx, written)
	})
	action.Repeatable = true
	if lower := strings.ToLower(string(path)); strings.Contains("/"+lower+"/", "/.git/") {
		action.ReadsSource = "git history"
	} else if strings.HasPrefix(lower, "view-source:") {
		action.ReadsSource = "the page's source"
	}
	return action, nil
}

// inURL keeps a value in its part of a URL, unless it is the whole of it, as a saved URL is.
func inURL(before string, value any) string {
	switch {
	case before == "":
		return step.Text(value)
	case strings.Contains(before, "?"):
		return url.QueryEscape(step.Text(value))
	}
	return url.PathEscape(step.Text(value))
}

func (d *Driver) readScreenshot(s *step.Scanner) (_ *step.Action, err error) {
	var title step.Template
	if !s.Done() {
		title, err = s.Text()
	}
	return &step.Action{Uses: step.Browser, Do: func(ctx context.Context, scene *step.Scene) error {
		filled, err := scene.Fill(title, step.AsText)
		if err != nil {
			return err
		}
		return d.withPage(ctx, scene, func(ctx context.Context) error {
			if err := d.ensureOpen(ctx); err != nil {
				return err
			}
			d.pictured = true
			return d.screenshot(ctx, scene, cmp.Or(filled, "The page during "+scene.Clause))
		})
	}}, err
}

func (d *Driver) readDeed(s *step.Scanner) (deed, error) {
	clicks := func(times int64) func(context.Context, query) error {
		return func(ctx context.Context, q query) error { return d.click(ctx, q, times) }
	}
	checks := func(wanted bool) func(context.Context, query) error {
		return func(ctx context.Context, q query) error { return d.check(ctx, q, wanted) }
	}
	switch {
	case s.Take("back") || s.Take("go back"):
		return func(ctx context.Context, _ *step.Scene) error { return d.back(ctx) }, nil
	case s.Take("press"):
		stroke, err := readKeystroke(strings.Trim(s.Word(), `"`))
		return func(ctx context.Context, _ *step.Scene) error { return d.press(ctx, stroke) }, err
	case s.Take("click"):
		return readPointing(s, clickable, clicks(1))
	case s.Take("double-click") || s.Take("double click"):
		return readPointing(s, pointable, clicks(2))
	case s.Take("hover over") || s.Take("hover"):
		return readPointing(s, pointable, clicks(0))
	case s.Take("check"):
		return readPointing(s, box, checks(true))
	case s.Take("uncheck"):
		return readPointing(s, box, checks(false))
	case s.Take("fill"):
		l, err := readLocator(s, field)
		if err != nil || !s.Take("with") {
			return nil, errors.New(`write fill "Label" with "text"`)
		}
		value, err := s.Text()
		if value.IsFixed() {
			d.learn(string(l.name), string(value)) // The report quotes the contract even if this step is never reached.
		}
		return onElement(l, toFill, value, d.fill), err
	case s.Take("select"):
		value, err := s.Text()
		if err != nil || !s.Take("from") {
			return nil, errors.New(`write select "Option" from "Label"`)
		}
		l, err := readLocator(s, field)
		return onElement(l, toSelect, value, d.choose), err
	}
	return nil, nil
}

func readPointing(s *step.Scanner, kind string, do func(context.Context, query) error) (deed, error) {
	l, err := readLocator(s, kind)
	return onElement(l, toPoint, "", do), err
}

func onElement(l locator, purpose string, value step.Template, do func(context.Context, query) error) deed {
	return func(ctx context.Context, scene *step.Scene) error {
		q, err := l.query(scene, purpose)
		if err == nil {
			q.Value, err = scene.Fill(value, step.AsText)
		}
		if err != nil {
			return err
		}
		return do(ctx, q)
	}
}
