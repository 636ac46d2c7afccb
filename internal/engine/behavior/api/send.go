package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	defaultTimeout = 10 * time.Second
	maxBodyBytes   = 16 << 20
	maxRedirects   = 10
	maxStalls      = 3
	maxRetries     = 3
	excerptBytes   = 600
)

// exchange is a request and its response.
type exchange struct {
	method string
	url    *url.URL
	sent   body
	status int
	header http.Header
	text   string
	value  any
	isJSON bool
	// redirect is the first response, if that was a redirect which was followed.
	redirect *http.Response
}

func (e *exchange) String() string { return e.method + " " + e.url.Path }

// send makes a request. Probes of an OpenAPI document come in a burst, so they wait where the target asks.
func (d *driver) send(ctx context.Context, scene *step.Scene, method string, address *url.URL, sent body) (*exchange, error) {
	if d.stalls >= maxStalls {
		return nil, step.Block("the target has stopped answering")
	}
	d.learnFields(sent.fields, 0)
	scene.Note("> %s", strings.TrimSpace(method+" "+address.RequestURI()+" "+d.setting.Excerpt(string(sent.content), excerptBytes)))
	for attempt := 0; ; attempt++ {
		e := &exchange{method: method, url: address, sent: sent}
		if err := d.exchange(ctx, e); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		d.stalls = 0
		pause, _ := strconv.Atoi(e.header.Get("Retry-After")) // Without a number, there is no telling how long to wait.
		if e.status != http.StatusTooManyRequests || d.documented == nil || attempt == maxRetries || pause < 1 || pause > 5 {
			scene.Note("< %s", strings.TrimSpace(strconv.Itoa(e.status)+" "+d.setting.Excerpt(e.text, excerptBytes)))
			return e, nil
		}
		if err := step.Sleep(ctx, time.Duration(pause)*time.Second); err != nil {
			return nil, err
		}
	}
}

func (d *driver) timeout() time.Duration { return cmp.Or(d.setting.Timeout, defaultTimeout) }

func (d *driver) exchange(ctx context.Context, e *exchange) error {
	ctx, cancel := context.WithTimeout(ctx, d.timeout())
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, e.method, e.url.String(), bytes.NewReader(e.sent.content))
	if err != nil {
		return d.explain(e, err)
	}
	request.Header = http.Header{"Accept": {"application/json, */*;q=0.8"}, "User-Agent": {"referee/" + version.Number}}
	if e.sent.mediaType != "" {
		request.Header.Set("Content-Type", e.sent.mediaType)
	}
	maps.Copy(request.Header, d.header.Clone())
	if len(d.query) > 0 {
		request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+d.query.Encode(), "&")
	}
	if d.setting.ReadOnly && egress.UnsafeMethod(e.method, request.URL, request.Header) != "" {
		return step.Block("%s asks to be taken for a method that writes, and the run is read-only", e)
	}
	response, err := d.client(e).Do(request)
	if err != nil {
		return d.explain(e, err)
	}
	defer response.Body.Close()
	d.learnResponse(response)
	content, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes+1))
	if len(content) > maxBodyBytes {
		return step.Block("the answer to %s is larger than the limit of %d MiB", e, maxBodyBytes>>20)
	}
	e.status, e.header, e.text = response.StatusCode, response.Header, string(content)
	if e.value, e.isJSON = step.Decode(e.text); e.isJSON {
		d.learnFields(e.value, 0)
	}
	if err != nil {
		return d.explain(e, err)
	}
	return nil
}

// client follows redirects only within the target's origin.
func (d *driver) client(e *exchange) *http.Client {
	// A new connection for each request, so that none is stale after a restart, and none is sent twice.
	transport := &http.Transport{DialContext: d.setting.Dial, DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 20}
	return &http.Client{Transport: transport, Jar: d.jar, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects || !egress.SameOrigin(next.URL, d.setting.URL) {
			return http.ErrUseLastResponse
		}
		d.learnResponse(next.Response)
		if e.redirect == nil {
			e.redirect = next.Response
		}
		return nil
	}}
}

func (d *driver) explain(e *exchange, err error) error {
	if wrapped, is := errors.AsType[*url.Error](err); is {
		err = wrapped.Err // The wrapper repeats the URL, whose query may hold a key.
	}
	failed, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, egress.ErrForbidden), isNetwork && failed.Op == "dial", strings.Contains(err.Error(), "tls:"):
		return step.Block("the target cannot be reached: %v", err)
	case errors.Is(err, context.DeadlineExceeded):
		d.stalls++
		return step.FailLate("%s was not answered within the time limit of %s", e, d.timeout())
	case isNetwork:
		err = failed.Err
	}
	return step.Fail("%s got no whole answer: %s", e, d.setting.Excerpt(err.Error(), excerptBytes))
}

func (d *driver) learn(secret string) {
	const shortest = 6 // A cookie such as theme=dark would mask every "dark".
	if len(secret) >= shortest {
		d.setting.Secrets.Add(secret)
	}
}

func (d *driver) learnHeader(name, value string) {
	if !redact.IsSecretName(name) && !strings.Contains(strings.ToLower(name), "-auth") {
		return
	}
	if cookies, err := http.ParseCookie(value); err == nil && strings.EqualFold(name, "Cookie") {
		for _, cookie := range cookies {
			d.learn(cookie.Value)
		}
	} else {
		d.learn(value[strings.LastIndexByte(value, ' ')+1:])
	}
}

func (d *driver) learnResponse(response *http.Response) {
	cookies := response.Cookies()
	for _, cookie := range cookies {
		d.learn(cookie.Value)
	}
	if len(cookies) > 0 {
		d.cookies = append(d.cookies, cookiesFrom{response.Request.URL, cookies})
	}
	for name := range response.Header {
		if name != "Set-Cookie" && name != "Www-Authenticate" {
			d.learnHeader(name, response.Header.Get(name))
		}
	}
}

func (d *driver) learnFields(value any, depth int) {
	const deepest = 4
	switch value := value.(type) {
	case []any:
		// A long listing would make every later masking slow. Excerpts mask such fields by name.
		for _, item := range value[:min(len(value), deepest)] {
			d.learnFields(item, depth+1)
		}
	case map[string]any:
		for name, field := range value {
			if text, isText := field.(string); isText && redact.IsSecretName(name) {
				d.learn(text)
			} else if depth < deepest {
				d.learnFields(field, depth+1)
			}
		}
	}
}
