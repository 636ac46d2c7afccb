package api

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/width"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Methods lists the HTTP methods for which there is a step.
var Methods = []string{
	http.MethodGet, http.MethodHead, http.MethodOptions, egress.MethodQuery,
	http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
}

// queryParameter tells the step `query NAME = VALUE` from a request by the method of that name.
var queryParameter = lazy.Regexp(`(?i)^query\s+[^/\s{][^/]*(?:[=＝]|$)`)

// Action reads a request, or something that later requests carry.
func (d *Driver) Action(s *step.Scanner) (*step.Action, error) {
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
		}}, nil
	}
	return nil, nil
}

func (d *Driver) readRequest(s *step.Scanner, method string) (*step.Action, error) {
	path, err := s.Text()
	if err != nil || !strings.HasPrefix(string(path), "/") &&
		!strings.HasPrefix(string(path), "{{") && !strings.Contains(string(path), "://") {
		return nil, errors.Join(err, fmt.Errorf("%s takes a path that starts with /", method))
	}
	if method == http.MethodDelete && s.Take("if it holds") {
		return d.readGuardedDelete(s, path)
	}
	makeBody, err := d.readBody(s)
	isSafe := egress.IsSafe(method)
	action := &step.Action{Uses: step.Network, Repeatable: isSafe, Unsafe: !isSafe, Resource: resourceOf(string(path))}
	action.Operation = d.documented.routeOf(method, path)
	action.Do = func(ctx context.Context, scene *step.Scene) error {
		address, err := d.address(scene, path)
		if err != nil {
			return err
		}
		sent, err := makeBody(scene)
		if err == nil {
			d.last, err = d.send(ctx, scene, method, address, sent)
		}
		return err
	}
	return action, err
}

// readGuardedDelete deletes only what a read shows to be the clause's own, since an id may be a lie or be used again.
func (d *Driver) readGuardedDelete(s *step.Scanner, path step.Template) (*step.Action, error) {
	template, err := s.JSON()
	route := d.documented.routeOf(http.MethodDelete, path)
	return &step.Action{Uses: step.Network, Unsafe: true, Operation: route, Do: func(ctx context.Context, scene *step.Scene) error {
		address, unfilled := d.address(scene, path)
		fields, err := scene.FillJSON(template)
		if err = cmp.Or(unfilled, err); err != nil {
			return err
		}
		if d.last, err = d.send(ctx, scene, http.MethodGet, address, body{}); err == nil && bodyHolds(scene, d.last, fields) == nil {
			d.last, err = d.send(ctx, scene, http.MethodDelete, address, body{})
		}
		return err
	}}, err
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

// inURL escapes a value, unless it is a saved link that starts the path.
func inURL(before string, value any) string {
	switch text := step.Text(value); {
	case before == "":
		return text
	case strings.Contains(before, "?"):
		return url.QueryEscape(text)
	case strings.Trim(text, ".") == "":
		return strings.ReplaceAll(text, ".", "%2E")
	default:
		return url.PathEscape(text)
	}
}

// address puts a path below the target's URL.
func (d *Driver) address(scene *step.Scene, path step.Template) (*url.URL, error) {
	text, err := scene.Fill(path, inURL)
	if err != nil {
		return nil, err
	}
	base := d.setting.URL
	if prefix := strings.TrimSuffix(base.EscapedPath(), "/"); strings.HasPrefix(text, "/") && !strings.HasPrefix(text+"/", prefix+"/") {
		text = prefix + text
	}
	address, err := base.Parse(strings.ReplaceAll(text, " ", "%20"))
	if err != nil {
		return nil, step.Fail("%s is no URL", scene.Show(text))
	}
	if !egress.SameOrigin(address, base) {
		return nil, step.Block("%s is not the target, and requests go nowhere else", address.Host)
	}
	return address, nil
}

func readPair(s *step.Scanner, separator string) (name string, value step.Template, err error) {
	rest, err := s.Rest()
	name, text, found := strings.Cut(string(rest), separator)
	if wide := width.Widen.String(separator); strings.Contains(name, wide) {
		name, text, found = strings.Cut(string(rest), wide)
	}
	if name, text = strings.TrimSpace(name), strings.TrimSpace(text); !found || name == "" {
		return "", "", fmt.Errorf("write NAME%s VALUE", separator)
	}
	if quoted := step.NewScanner(text); strings.HasPrefix(text, `"{{`) {
		if inner, err := quoted.Quoted(); err == nil && quoted.Done() {
			text = string(inner)
		}
	}
	return name, step.Template(text), err
}

func (d *Driver) readHeader(s *step.Scanner) (*step.Action, error) {
	name, template, err := readPair(s, ":")
	if err == nil && !httpguts.ValidHeaderFieldName(name) {
		err = fmt.Errorf("%q is no header's name", name)
	}
	if err == nil && template.IsFixed() {
		d.learnHeader(name, string(template)) // Before the contract is quoted anywhere.
	}
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		value, err := scene.Fill(template, step.AsText)
		if err != nil {
			return err
		}
		if value = credential(strings.TrimSpace(value)); !httpguts.ValidHeaderFieldValue(value) {
			return step.Block("the value for the header %s holds a line end or a control character", name)
		}
		if d.header.Del(name); value != "" {
			d.header.Set(name, value)
			d.learnHeader(name, value)
		}
		return nil
	}}, err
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

func (d *Driver) readQuery(s *step.Scanner) (*step.Action, error) {
	name, template, err := readPair(s, "=")
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		value, err := scene.Fill(template, step.AsText)
		if d.query.Set(name, value); redact.IsSecretName(name) {
			d.learn(value)
		}
		return err
	}}, err
}
