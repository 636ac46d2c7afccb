package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	// maxEvents is how many exchanges and refused hosts a step's evidence lists.
	maxEvents = 20
	// maxRepeats is how often a page may ask for the same thing between actions before that is taken for polling.
	maxRepeats = 3
	// bodyTime is how long a response's body may pause. The end of one that the page does not read is never reported.
	bodyTime = time.Second
)

// traffic follows what a tab loads.
type traffic struct {
	target *url.URL

	mutex sync.Mutex
	state
	pending map[network.RequestID]*request
	repeats map[string]int
	refused map[string]bool
	events  []string
	// popup is a page that was to open in a new window.
	popup string
}

// state is what is known of the tab's document.
type state struct {
	// moves counts the navigations that have arrived.
	moves int
	// unreachable is the URL that could not be loaded, if the browser shows its own error page.
	unreachable string
	status      int64
	// posted says that it is the answer to a form.
	posted, crashed, threw bool
	// lostScript and lostService are hosts that it was refused a script and, beside the target, data from.
	lostScript, lostService string
}

type request struct {
	name           string
	loader         cdp.LoaderID
	status         int64
	posted         bool
	started, heard time.Time
}

func newTraffic(target *url.URL) *traffic {
	return &traffic{target: target, pending: map[network.RequestID]*request{}, repeats: map[string]int{}, refused: map[string]bool{}}
}

func (t *traffic) observe(event any) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		t.sent(event)
	case *network.EventWebSocketCreated:
		t.admit(event.URL)
	case *network.EventResponseReceived:
		t.answered(event)
	case *network.EventDataReceived:
		if r := t.pending[event.RequestID]; r != nil {
			r.heard = time.Now()
		}
	case *network.EventLoadingFinished:
		delete(t.pending, event.RequestID)
	case *network.EventLoadingFailed:
		delete(t.pending, event.RequestID)
	case *page.EventFrameNavigated:
		if event.Frame.ParentID == "" {
			t.arrived(event.Frame)
		}
	case *page.EventNavigatedWithinDocument:
		t.moves++
	case *page.EventWindowOpen:
		if _, isTarget := t.admit(event.URL); isTarget {
			t.popup = event.URL
		}
	case *page.EventJavascriptDialogOpening:
		t.note("accepted a dialog: " + event.Message)
	case *runtime.EventExceptionThrown:
		t.threw = true
	case *inspector.EventTargetCrashed:
		t.crashed = true
	}
}

// admit says whether a URL is the target's, and notes its host if the proxy will refuse it.
func (t *traffic) admit(written string) (address *url.URL, isTarget bool) {
	address, err := url.Parse(written)
	if err != nil || address.Host == "" {
		return nil, false
	}
	if isTarget = egress.Address(address) == egress.Address(t.target); !isTarget && len(t.refused) < maxEvents {
		t.refused[address.Host] = true
	}
	return address, isTarget
}

func (t *traffic) sent(event *network.EventRequestWillBeSent) {
	delete(t.pending, event.RequestID) // A redirect keeps its id.
	address, isTarget := t.admit(event.Request.URL)
	isData := event.Type == network.ResourceTypeFetch || event.Type == network.ResourceTypeXHR
	isScript := event.Type == network.ResourceTypeScript
	switch {
	case address == nil:
	case !isTarget && isScript:
		t.lostScript = address.Host
	case !isTarget && isData && isSameSite(address.Hostname(), t.target.Hostname()):
		t.lostService = address.Host
	// A worker's script has no loader, and its end is reported only to the worker.
	case isTarget && event.LoaderID != "" && (isData || isScript ||
		event.Type == network.ResourceTypeDocument || event.Type == network.ResourceTypeStylesheet):
		name := event.Request.Method + " " + address.Path
		if t.repeats[event.Request.URL]++; t.repeats[event.Request.URL] <= maxRepeats || !isData || event.Request.Method != http.MethodGet {
			t.pending[event.RequestID] = &request{
				name: name, loader: event.LoaderID, posted: event.Request.Method == http.MethodPost, started: time.Now(),
			}
		}
	}
}

func isSameSite(host, target string) bool {
	return host == target || host == "localhost" || host == "127.0.0.1" || strings.HasSuffix(host, "."+strings.TrimPrefix(target, "www."))
}

func (t *traffic) answered(event *network.EventResponseReceived) {
	r := t.pending[event.RequestID]
	if r == nil {
		return
	}
	r.status, r.heard = event.Response.Status, time.Now()
	if r.status >= http.StatusBadRequest || event.Type != network.ResourceTypeScript && event.Type != network.ResourceTypeStylesheet {
		t.note(fmt.Sprintf("  %s -> %d", r.name, r.status))
	}
	if event.Response.MimeType == "text/event-stream" {
		delete(t.pending, event.RequestID)
	}
}

func (t *traffic) arrived(frame *cdp.Frame) {
	t.state = state{moves: t.moves + 1, unreachable: frame.UnreachableURL}
	if r := t.pending[network.RequestID(frame.LoaderID)]; r != nil {
		t.status, t.posted = r.status, r.posted
	}
	maps.DeleteFunc(t.pending, func(_ network.RequestID, r *request) bool { return r.loader != frame.LoaderID })
}

func (t *traffic) note(event string) {
	if len(t.events) < maxEvents {
		t.events = append(t.events, event)
	}
}

func (t *traffic) now() state {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.state
}

// awaited says whether a request is under way, and names one that has had no answer within the limit.
func (t *traffic) awaited(limit time.Duration) (underWay bool, overdue string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, r := range t.pending {
		if time.Since(r.started) < limit {
			underWay = underWay || r.status == 0 || time.Since(r.heard) < bodyTime
		} else if r.status == 0 {
			overdue = max(overdue, r.name)
		}
	}
	return underWay, overdue
}

// lostHost gives an Obstacle if the page plainly needs a host that it was refused, so that it is not to blame.
func (t *traffic) lostHost() error {
	switch now := t.now(); {
	case now.lostService != "":
		return step.Block("the page needs data from %s, and only the target's origin may be reached; serve both from one origin", now.lostService)
	case now.lostScript != "" && now.threw:
		return step.Block("the page broke without a script from %s, and only the target's origin may be reached; serve the script from there",
			now.lostScript)
	}
	return nil
}

func take[T any](t *traffic, field *T, empty T) (taken T) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	taken, *field = *field, empty
	return taken
}

// acted starts the count of repeated requests anew.
func (t *traffic) acted() { take(t, &t.repeats, map[string]int{}) }

func (t *traffic) takeEvents() []string { return take(t, &t.events, nil) }

func (t *traffic) takePopup() string { return take(t, &t.popup, "") }

func (t *traffic) takeRefused() []string {
	return slices.Sorted(maps.Keys(take(t, &t.refused, map[string]bool{})))
}
