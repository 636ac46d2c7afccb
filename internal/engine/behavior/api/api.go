// Package api has the steps for an HTTP API.
package api

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/width"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// driver sends requests to the target and looks at the responses.
type driver struct {
	setting *step.Setting
	// documented is nil where the contract names no OpenAPI document.
	documented *documented
	*session
	sessions map[string]*session
	last     *exchange
	// stalls counts the requests in a row that met the time limit.
	stalls int
}

// session is what a clause sends with each request.
type session struct {
	header http.Header
	query  url.Values
	jar    *cookiejar.Jar
	// cookies lists what the jar was given, for a clause that follows this one.
	cookies []cookiesFrom
}

type cookiesFrom struct {
	url     *url.URL
	cookies []*http.Cookie
}

// New makes a driver. The document may be nil.
func New(setting *step.Setting, document *openapi.Document) step.Driver {
	d := &driver{setting: setting, sessions: map[string]*session{}}
	if document != nil {
		d.documented = &documented{schema.NewReader(document), newRoutes(document.Operations)}
	}
	return d
}

func newSession() *session {
	jar, _ := cookiejar.New(nil) // It fails only for options.
	return &session{header: http.Header{}, query: url.Values{}, jar: jar}
}

// Begin gives the clause the headers and cookies of those that it follows, and no others.
func (d *driver) Begin(scene *step.Scene) {
	d.session, d.last = newSession(), nil
	for _, id := range scene.Follows {
		if earlier := d.sessions[id]; earlier != nil {
			maps.Copy(d.header, earlier.header)
			maps.Copy(d.query, earlier.query)
			d.cookies = append(d.cookies, earlier.cookies...)
		}
	}
	for _, from := range d.cookies {
		d.jar.SetCookies(from.url, from.cookies)
	}
}

// End keeps the clause's headers and cookies for those that follow it.
func (d *driver) End(_ context.Context, scene *step.Scene) error {
	d.sessions[scene.Clause] = d.session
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
	case s.Take("header"):
		return d.readHeader(s)
	case s.Take("query"):
		return d.readQuery(s)
	case s.Take("anonymous"):
		return &step.Action{Do: func(context.Context, *step.Scene) error {
			d.session = newSession()
			return nil
		}}
	}
	return nil
}

func (d *driver) readRequest(s *step.Scanner, method string) *step.Action {
	path := s.Text()
	if !text.HasAnyPrefix(string(path), "/", "{{") && !strings.Contains(string(path), "://") {
		s.Refuse("%s takes a path that starts with /", method)
	}
	isSafe := egress.IsSafe(method)
	action := &step.Action{Uses: step.Network, Repeatable: isSafe, Unsafe: !isSafe, Operation: d.documented.routeOf(method, path)}
	if method == http.MethodDelete && s.Take("if it holds") {
		action.Do = d.guardedDelete(path, s.JSON())
		return action
	}
	makeBody := d.readBody(s)
	action.Resource = resourceOf(string(path))
	action.Do = func(ctx context.Context, scene *step.Scene) error {
		sent, err := makeBody(scene)
		if err != nil {
			return err
		}
		return d.request(ctx, scene, method, path, sent)
	}
	return action
}

// guardedDelete deletes only what a read shows to be the clause's own, since an id may be a lie or be used again.
func (d *driver) guardedDelete(path, fields step.Template) step.Work {
	return func(ctx context.Context, scene *step.Scene) error {
		if err := d.request(ctx, scene, http.MethodGet, path, body{}); err != nil || bodyHolds(scene, d.last, scene.FillJSON(fields)) != nil {
			return err
		}
		return d.request(ctx, scene, http.MethodDelete, path, body{})
	}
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
	return err
}

func readPair(s *step.Scanner, separator string) (string, step.Template) {
	rest := string(s.Rest())
	name, value, found := strings.Cut(rest, separator)
	if wide := width.Widen.String(separator); strings.Contains(name, wide) {
		name, value, found = strings.Cut(rest, wide)
	}
	if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !found || name == "" {
		s.Refuse("write NAME%s VALUE", separator)
		return "", ""
	}
	if inner, isJSON := step.Decode(value); isJSON && strings.HasPrefix(value, `"{{`) {
		value = step.Text(inner)
	}
	return name, s.Template(value)
}

func (d *driver) readHeader(s *step.Scanner) *step.Action {
	name, template := readPair(s, ":")
	if name != "" && !httpguts.ValidHeaderFieldName(name) {
		s.Refuse("%q is no header's name", name)
	}
	if template.IsFixed() {
		d.learnHeader(name, string(template)) // Before the contract is quoted anywhere.
	}
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		value := credential(strings.TrimSpace(scene.Fill(template)))
		if !httpguts.ValidHeaderFieldValue(value) {
			return step.Block("the value for the header %s holds a line end or a control character", name)
		}
		d.header.Del(name)
		if value != "" {
			d.header.Set(name, value)
			d.learnHeader(name, value)
		}
		return nil
	}}
}

// credential forgives a scheme that the variable repeats, and encodes a user and password.
func credential(value string) string {
	scheme, rest, _ := strings.Cut(value, " ")
	switch {
	case strings.HasPrefix(rest, scheme+" ") && (scheme == "Bearer" || scheme == "Basic"):
		return rest
	case strings.EqualFold(scheme, "Basic") && strings.Contains(rest, ":"):
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(rest))
	}
	return value
}

func (d *driver) readQuery(s *step.Scanner) *step.Action {
	name, template := readPair(s, "=")
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		d.query.Set(name, scene.Fill(template))
		if redact.IsSecretName(name) {
			d.learn(d.query.Get(name))
		}
		return nil
	}}
}
