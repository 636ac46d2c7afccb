// Package api has the steps for an HTTP API.
package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Driver is a step.Driver that also shows its last answer, to whoever writes the next step from it.
type Driver interface {
	step.Driver
	// Answer gives the last answer in the clause, or nil.
	Answer() *Answer
	// Recall makes an earlier answer the last one again.
	Recall(*Answer)
}

// driver sends requests to the target and looks at the responses.
type driver struct {
	setting *step.Setting
	// documented is nil where the contract names no OpenAPI document.
	documented *documented
	// session is that of the user who acts, and users holds the clause's by name.
	*session
	user  string
	users map[string]*session
	// earlier holds the users of each clause that has ended.
	earlier map[string]map[string]*session
	last    *exchange
	// deleted holds the paths that the clause has deleted.
	deleted []string
	// stalls counts the requests in a row that met the time limit.
	stalls int
}

// New makes a driver. The document may be nil.
func New(setting *step.Setting, document *openapi.Document) Driver {
	d := &driver{setting: setting, earlier: map[string]map[string]*session{}}
	if document != nil {
		d.documented = &documented{schema.NewReader(document), newRoutes(document.Operations)}
	}
	return d
}

// Begin gives the clause the users, headers and cookies of those that it follows, and no others.
func (d *driver) Begin(scene *step.Scene) {
	d.users, d.last, d.deleted = map[string]*session{}, nil, nil
	for _, id := range scene.Follows {
		for name, earlier := range d.earlier[id] {
			d.actAs(name)
			d.takeOver(earlier)
		}
	}
	d.actAs(MainUser)
}

// End keeps the clause's users for those that follow it.
func (d *driver) End(_ context.Context, scene *step.Scene) error {
	d.earlier[scene.Clause] = d.users
	return nil
}

// Close has nothing to do, since no connection outlasts its request.
func (*driver) Close() {}

// Methods lists the HTTP methods for which there is a step.
var Methods = []string{
	http.MethodGet, http.MethodHead, http.MethodOptions, egress.MethodQuery,
	http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
}

// queryParameter tells the step `query NAME = VALUE` from a request by the method of that name.
var queryParameter = lazy.Regexp(`(?i)^query\s+[^/\s{][^/]*(?:[=＝]|$)`)

func (d *driver) Action(s *step.Scanner) *step.Action {
	for _, method := range Methods {
		if !queryParameter().MatchString(s.Peek()) && s.Take(method) {
			return d.readRequest(s, method)
		}
	}
	switch {
	case s.Take("method"):
		method := s.Word()
		if !httpguts.ValidHeaderFieldName(method) {
			s.Refuse("write method NAME /path")
		}
		return d.readRequest(s, method)
	case s.Take("binary"):
		return d.readBinary(s)
	case s.Take("all pages"):
		return &step.Action{Uses: step.Network, Do: d.gather}
	}
	return d.readSessionStep(s)
}

func readPath(s *step.Scanner, method string) step.Template {
	path := s.Text()
	if !text.HasAnyPrefix(string(path), "/", "{{") && !strings.Contains(string(path), "://") {
		s.Refuse("%s takes a path that starts with /", method)
	}
	return path
}

func (d *driver) readRequest(s *step.Scanner, method string) *step.Action {
	c := &call{driver: d, method: method, path: readPath(s, method)}
	isSafe := egress.IsSafe(method)
	action := &step.Action{
		Do: c.do, PutOff: c.putOff, Uses: step.Network, Repeatable: isSafe, Unsafe: !isSafe, Operation: d.documented.routeOf(method, c.path),
	}
	if !isSafe && s.Take("if") {
		c.readGuard(s)
	} else {
		action.Resource = resourceOf(string(c.path))
	}
	c.makeBody = d.readBody(s)
	return action
}

// resourceOf gives the last word of a path that is no id: notes, for /users/1/notes/{{id}}.
func resourceOf(path string) string {
	path, _, _ = strings.Cut(path, "?")
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		if segment != "" && !strings.ContainsAny(segment, "{0123456789") {
			return segment
		}
	}
	return ""
}

// request sends to a path below the target's URL. Later steps look at the answer.
func (d *driver) request(ctx context.Context, scene *step.Scene, method string, path step.Template, sent body) error {
	text, base := scene.FillAs(path, step.InURL), d.setting.URL
	if prefix := strings.TrimSuffix(base.EscapedPath(), "/"); strings.HasPrefix(text, "/") && !strings.HasPrefix(text+"/", prefix+"/") {
		text = prefix + text
	}
	address, err := base.Parse(strings.ReplaceAll(text, " ", "%20"))
	if err != nil {
		return step.Fail("%s is no URL", scene.Show(text))
	}
	if !egress.SameOrigin(address, base) {
		return step.Block("%s is not the target, and requests go nowhere else", address.Host)
	}
	d.last, err = d.send(ctx, scene, method, address, sent)
	scene.Command = d.curl(method, address, sent)
	if e := d.last; e != nil {
		scene.Seen = func() string { return fmt.Sprintf("%s answered %d %s", e, e.status, e.shown(scene)) }
	}
	if err == nil && method == http.MethodDelete && d.last.status/100 == 2 {
		d.deleted = append(d.deleted, addressOf(scene, path, d.user))
	}
	return err
}
