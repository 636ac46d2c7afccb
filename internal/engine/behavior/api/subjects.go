package api

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

type reading func(scene *step.Scene, e *exchange) (value any, found bool, err error)

func (d *Driver) subject(read reading) *step.Subject {
	return &step.Subject{Read: func(_ context.Context, scene *step.Scene) (any, bool, error) {
		if d.last == nil {
			return nil, false, errNoResponse
		}
		return read(scene, d.last)
	}}
}

var errNoResponse = step.Fail("there is no response to look at, since no request comes before this step")

// Subject reads a part of the last response.
func (d *Driver) Subject(s *step.Scanner) (*step.Subject, error) {
	switch {
	case s.Take("status"):
		// A step that asks for a redirect means the first answer, not the page that it leads to.
		wantsRedirect := strings.HasPrefix(strings.TrimSpace(strings.TrimLeft(s.Peek(), "=")), "3")
		subject := d.subject(func(_ *step.Scene, e *exchange) (any, bool, error) {
			if wantsRedirect && e.redirect != nil {
				return json.Number(strconv.Itoa(e.redirect.StatusCode)), true, nil
			}
			return json.Number(strconv.Itoa(e.status)), true, nil
		})
		subject.Code = true
		return subject, nil
	case s.Take("header"):
		return d.readHeaderSubject(strings.TrimRight(s.Word(), ":：")), nil
	case s.Take("created"), s.Take("first"):
		name, err := s.Text()
		return d.subject(func(_ *step.Scene, e *exchange) (any, bool, error) { return e.identifier(string(name)) }), err
	case s.Take("token"):
		subject := d.subject(func(_ *step.Scene, e *exchange) (any, bool, error) { return e.token() })
		subject.Secret = true
		return subject, nil
	case s.Take("body") && !s.AtPath():
		subject := d.subject(func(_ *step.Scene, e *exchange) (any, bool, error) { return e.text, true, nil })
		subject.Output = true
		return subject, nil
	case s.AtPath():
		return d.readPathSubject(s)
	}
	return nil, nil
}

func (d *Driver) readHeaderSubject(name string) *step.Subject {
	subject := d.subject(func(_ *step.Scene, e *exchange) (any, bool, error) {
		values := e.header.Values(name)
		if values == nil && e.redirect != nil {
			values = e.redirect.Header.Values(name)
		}
		return strings.Join(values, ", "), values != nil, nil
	})
	subject.Secret = redact.IsSecretName(name)
	return subject
}

func (d *Driver) readPathSubject(s *step.Scanner) (*step.Subject, error) {
	written := strings.Fields(s.Peek())[0]
	path, err := s.Path()
	subject := d.subject(func(scene *step.Scene, e *exchange) (any, bool, error) {
		if !e.isJSON {
			return nil, false, step.Fail("the answer to %s is %d and not JSON: %s", e, e.status, scene.Show(e.text))
		}
		return path(scene, e.value)
	})
	subject.Secret = redact.IsSecretName(strings.TrimRight(written, `'"]`))
	return subject, err
}

// Expectation reads what cannot be said as a comparison.
func (d *Driver) Expectation(s *step.Scanner) (*step.Expectation, error) {
	switch {
	case s.Take("success"):
		return d.expectation(func(_ context.Context, scene *step.Scene, e *exchange) error { return succeeded(scene, e) }), nil
	case s.Take("response as documented"):
		return d.expectation(func(_ context.Context, _ *step.Scene, e *exchange) error {
			return d.documented.check(d.setting, e, true)
		}), nil
	case s.Take("body as documented"):
		return d.expectation(func(_ context.Context, _ *step.Scene, e *exchange) error {
			return d.documented.check(d.setting, e, false)
		}), nil
	case s.Take("body holds"):
		return d.readFields(s, func(_ context.Context, scene *step.Scene, e *exchange, fields any) error {
			return bodyHolds(scene, e, fields)
		})
	case s.Take("listing holds"):
		return d.readFields(s, d.listing(true))
	case s.Take("listing lacks"):
		return d.readFields(s, d.listing(false))
	}
	return nil, nil
}

func (d *Driver) expectation(check func(context.Context, *step.Scene, *exchange) error) *step.Expectation {
	return &step.Expectation{Check: func(ctx context.Context, scene *step.Scene) error {
		if d.last == nil {
			return errNoResponse
		}
		return check(ctx, scene, d.last)
	}}
}

type fieldCheck func(ctx context.Context, scene *step.Scene, e *exchange, fields any) error

func (d *Driver) readFields(s *step.Scanner, check fieldCheck) (*step.Expectation, error) {
	template, err := s.JSON()
	return d.expectation(func(ctx context.Context, scene *step.Scene, e *exchange) error {
		fields, err := scene.FillJSON(template)
		if err != nil {
			return err
		}
		return check(ctx, scene, e, fields)
	}), err
}

// succeeded tells a target that is broken from one that wants what the request could not know.
func succeeded(scene *step.Scene, e *exchange) error {
	switch e.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return step.Block("%s answered %d; supply a credential that may do this, with --auth-env or a header step", e, e.status)
	case http.StatusTooManyRequests:
		return step.Block("%s answered 429; lift the rate limit for this run", e)
	case http.StatusBadRequest, http.StatusPaymentRequired, http.StatusConflict, http.StatusPreconditionFailed,
		http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity, http.StatusPreconditionRequired:
		return step.Block("%s refused what was sent with %d %s; save the contract, and put values that it accepts into this step",
			e, e.status, e.shown(scene))
	}
	if e.status/100 != 2 && (e.status/100 != 3 || e.header.Get("Location") == "") {
		return step.Fail("%s answered %d %s", e, e.status, e.shown(scene))
	}
	return nil
}

func (e *exchange) shown(scene *step.Scene) string {
	if e.isJSON {
		return scene.Show(e.value)
	}
	return scene.Show(e.text)
}
