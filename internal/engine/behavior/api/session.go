package api

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/width"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// A clause starts as MainUser. A cleanup that its own user may not do is tried as GivenUser, if there is one.
const (
	MainUser  = "main"
	GivenUser = "given"
)

// session is what one user sends with each request.
type session struct {
	header http.Header
	query  url.Values
	// written holds each header as its step has it, and each query parameter after a question mark.
	written map[string]step.Template
	jar     *cookiejar.Jar
	// cookies lists what the jar was given, for a clause that follows this one.
	cookies []cookiesFrom
}

type cookiesFrom struct {
	url     *url.URL
	cookies []*http.Cookie
}

func (d *driver) actAs(name string) {
	if d.users[name] == nil {
		jar, _ := cookiejar.New(nil) // It fails only for options.
		d.users[name] = &session{header: http.Header{}, query: url.Values{}, written: map[string]step.Template{}, jar: jar}
	}
	d.user, d.session = name, d.users[name]
}

func (s *session) takeOver(earlier *session) {
	maps.Copy(s.header, earlier.header)
	maps.Copy(s.query, earlier.query)
	maps.Copy(s.written, earlier.written)
	for _, from := range earlier.cookies {
		s.keep(from)
	}
}

func (s *session) keep(from cookiesFrom) {
	s.cookies = append(s.cookies, from)
	s.jar.SetCookies(from.url, from.cookies)
}

// readSessionStep reads the steps that say who acts, and what goes with their requests.
func (d *driver) readSessionStep(s *step.Scanner) *step.Action {
	switch {
	case s.Take("header"):
		return d.readHeader(s)
	case s.Take("query"):
		return d.readQuery(s)
	case s.Take("cookie"):
		return d.readCookie(s)
	case s.Take("as"):
		name := strings.ToLower(s.Word())
		if !httpguts.ValidHeaderFieldName(name) {
			s.Refuse("write as NAME, with a name of your own for the user")
		}
		return &step.Action{Do: func(context.Context, *step.Scene) error {
			d.actAs(name)
			return nil
		}}
	case s.Take("anonymous"):
		return &step.Action{Do: func(context.Context, *step.Scene) error {
			delete(d.users, d.user)
			d.actAs(d.user)
			return nil
		}}
	}
	return nil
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
			d.written[http.CanonicalHeaderKey(name)] = template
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
		d.written["?"+name] = template
		if redact.IsSecretName(name) {
			d.learn(d.query.Get(name))
		}
		return nil
	}}
}

func (d *driver) readCookie(s *step.Scanner) *step.Action {
	name, template := readPair(s, "=")
	return &step.Action{Uses: step.Network, Do: func(_ context.Context, scene *step.Scene) error {
		cookie := &http.Cookie{Name: name, Value: scene.Fill(template), Path: "/"}
		if cookie.Valid() != nil {
			return step.Block("the cookie %s has a name or a value that HTTP does not allow", name)
		}
		if redact.IsSecretName(name) || len(step.EnvNames(string(template))) > 0 {
			d.learn(cookie.Value)
		}
		d.keep(cookiesFrom{d.setting.URL, []*http.Cookie{cookie}})
		return nil
	}}
}
