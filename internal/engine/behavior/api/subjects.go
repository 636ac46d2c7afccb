package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

var errNoResponse = step.Fail("there is no response to look at, since no request comes before this step")

func (d *driver) Subject(s *step.Scanner) *step.Subject {
	switch {
	case s.Take("status"):
		// A step that asks for a redirect means the first answer, not the page that it leads to.
		wantsRedirect := strings.HasPrefix(strings.TrimSpace(strings.TrimLeft(s.Peek(), "=")), "3")
		return d.subject(step.Subject{Code: true}, func(*step.Scene) (any, bool, error) {
			if wantsRedirect && d.last.redirect != nil {
				return step.Integer(d.last.redirect.StatusCode), true, nil
			}
			return step.Integer(d.last.status), true, nil
		})
	case s.Take("header"):
		name := strings.TrimRight(s.Word(), ":：")
		return d.subject(step.Subject{Secret: redact.IsSecretName(name)}, func(*step.Scene) (any, bool, error) {
			values := d.last.header.Values(name)
			if values == nil && d.last.redirect != nil {
				values = d.last.redirect.Header.Values(name)
			}
			return strings.Join(values, ", "), values != nil, nil
		})
	case s.Take("created", "first"):
		name := string(s.Text())
		return d.subject(step.Subject{}, func(*step.Scene) (any, bool, error) { return d.last.identifier(name) })
	case s.Take("record"):
		name := string(s.Text())
		return d.subject(step.Subject{Secret: redact.IsSecretName(name)}, func(*step.Scene) (any, bool, error) {
			value, found := fieldIn(records(d.last.value), name)
			return value, found, nil
		})
	case s.Take("listed"):
		return d.readListed(s)
	case s.Take("items"):
		return d.subject(step.Subject{}, func(*step.Scene) (any, bool, error) { return append([]any{}, itemsOf(d.last.value)...), true, nil })
	case s.Take("token"):
		return d.subject(step.Subject{Secret: true}, func(*step.Scene) (any, bool, error) { return d.last.token() })
	case s.Take("body") && !s.AtPath():
		return d.subject(step.Subject{Output: true}, func(*step.Scene) (any, bool, error) { return d.last.text, true, nil })
	case s.AtPath():
		isSecret := redact.IsSecretName(strings.TrimRight(strings.Fields(s.Peek())[0], `'"]`))
		path := s.Path()
		return d.subject(step.Subject{Secret: isSecret}, func(scene *step.Scene) (any, bool, error) {
			if e := d.last; !e.isJSON {
				return nil, false, step.Fail("the answer to %s is %d and not JSON: %s", e, e.status, scene.Show(e.text))
			}
			return path(scene, d.last.value)
		})
	}
	return nil
}

func (d *driver) subject(subject step.Subject, read func(*step.Scene) (any, bool, error)) *step.Subject {
	subject.Read = func(_ context.Context, scene *step.Scene) (any, bool, error) {
		if d.last == nil {
			return nil, false, errNoResponse
		}
		return read(scene)
	}
	return &subject
}

func (d *driver) Expectation(s *step.Scanner) *step.Expectation {
	var check step.Work
	switch {
	case s.Take("success"):
		check = func(_ context.Context, scene *step.Scene) error { return succeeded(scene, d.last) }
	case s.Take("response as documented"):
		check = func(context.Context, *step.Scene) error { return d.documented.check(d.setting, d.last, true) }
	case s.Take("body as documented"):
		check = func(context.Context, *step.Scene) error { return d.documented.check(d.setting, d.last, false) }
	case s.Take("body holds"):
		fields := s.JSON()
		check = func(_ context.Context, scene *step.Scene) error {
			return bodyHolds(scene, d.last, scene.FillJSON(fields))
		}
	case s.Take("body hides password"):
		check = d.hidesPassword(s.Quoted())
	case s.Take("body is file"):
		check = d.isFile(s.Text())
	case s.Take("pages hold"):
		check = d.pagesHold(s.JSON())
	case s.Take("listing holds"):
		check = d.listing(s.JSON(), true)
	case s.Take("listing lacks"):
		check = d.listing(s.JSON(), false)
	default:
		return nil
	}
	return &step.Expectation{Check: func(ctx context.Context, scene *step.Scene) error {
		if d.last == nil {
			return errNoResponse
		}
		return check(ctx, scene)
	}}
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
