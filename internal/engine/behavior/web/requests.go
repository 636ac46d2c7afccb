package web

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/specreferee/referee/internal/base/egress"
)

// attendRequests has each request of the browser, a worker's too, wait for a decision.
// An answer fails only for a request that is gone, so none is looked at.
func (b *browser) attendRequests() error {
	err := chromedp.ListenBrowser(b.ctx, func(event any) {
		switch event := event.(type) {
		case *fetch.EventRequestPaused:
			go b.decide(event)
		case *fetch.EventAuthRequired:
			go b.authenticate(event)
		}
	})
	if err == nil {
		_, err = chromedp.CallBrowser(b.ctx, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	}
	return err
}

// decide stops a read-only run's writes in the browser itself, where those under TLS can be seen too.
func (b *browser) decide(paused *fetch.EventRequestPaused) {
	if b.readOnly == nil || b.onlyReads(paused.Request) {
		_, _ = chromedp.CallBrowser(b.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		return
	}
	refusal := fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted}
	_, _ = chromedp.CallBrowser(b.ctx, fetch.FailRequest, refusal)
}

func (b *browser) onlyReads(request *network.Request) bool {
	header := http.Header{}
	for name, value := range request.Headers {
		header.Set(name, fmt.Sprint(value))
	}
	address, err := url.Parse(request.URL)
	if err != nil {
		address = &url.URL{} // A browser takes a stray percent sign. The method still counts.
	}
	return b.readOnly.Admits(request.Method, address, header)
}

// authenticate gives the proxy its password, and a page that asks for one none.
func (b *browser) authenticate(asked *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if asked.AuthChallenge.Source == "Proxy" {
		answer = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: egress.ProxyUser, Password: b.proxy.Password}
	}
	params := fetch.ContinueWithAuthParams{RequestID: asked.RequestID, AuthChallengeResponse: answer}
	_, _ = chromedp.CallBrowser(b.ctx, fetch.ContinueWithAuth, params)
}
