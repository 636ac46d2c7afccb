// Package api has the steps for an HTTP API.
package api

import (
	"context"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Driver sends requests to the target and looks at the responses.
type Driver struct {
	setting   *step.Setting
	transport *http.Transport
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
func New(setting *step.Setting, document *openapi.Document) *Driver {
	d := &Driver{setting: setting, sessions: map[string]*session{}}
	if document != nil {
		d.documented = newDocumented(document)
	}
	return d
}

func newSession() *session {
	jar, _ := cookiejar.New(nil) // It fails only for options.
	return &session{header: http.Header{}, query: url.Values{}, jar: jar}
}

func (s *session) keep(from cookiesFrom) {
	s.jar.SetCookies(from.url, from.cookies)
	s.cookies = append(s.cookies, from)
}

// Begin gives the clause the headers and cookies of those that it follows, and no others.
func (d *Driver) Begin(scene *step.Scene) {
	d.session, d.last = newSession(), nil
	for _, id := range scene.Follows {
		if earlier := d.sessions[id]; earlier != nil {
			maps.Copy(d.header, earlier.header)
			maps.Copy(d.query, earlier.query)
			for _, from := range earlier.cookies {
				d.keep(from)
			}
		}
	}
}

// End keeps the clause's headers and cookies for those that follow it.
func (d *Driver) End(_ context.Context, scene *step.Scene) error {
	d.sessions[scene.Clause] = d.session
	return nil
}

// Close drops the open connections.
func (d *Driver) Close() {
	if d.transport != nil {
		d.transport.CloseIdleConnections()
	}
}
