package web

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// resolve reads a path as a link would, except that an app which is served from a folder has its paths under it.
func resolve(base *url.URL, written string) (*url.URL, error) {
	if written == "/" {
		return base, nil
	}
	if strings.HasSuffix(base.Path, "/") && !strings.HasPrefix(written, base.Path) && strings.HasPrefix(written, "/") {
		written = "." + written
	}
	address, err := base.Parse(written)
	if err != nil || !egress.SameOrigin(address, base) {
		return nil, step.Block("%s is not at the target's origin, which is all that may be reached", written)
	}
	return address, nil
}

func (d *driver) open(ctx context.Context, written string) error {
	address, err := resolve(d.setting.URL, written)
	if err != nil {
		return err
	}
	if d.tab.opened {
		if _, err := d.leave(ctx); err != nil {
			return err
		}
	}
	return d.navigate(ctx, address.String())
}

// leave lets the page finish what it is saving. That it could not be loaded is no reason to stay.
func (d *driver) leave(ctx context.Context) (view, error) {
	if failed := d.tab.traffic.now().unreachable; failed != "" {
		return view{URL: failed}, nil
	}
	defer func() { d.tab.settled = false }()
	return d.settle(ctx)
}

func (d *driver) navigate(ctx context.Context, address string) error {
	d.tab.opened = true
	moves := d.tab.traffic.now().moves
	result, err := send(ctx, d, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case err != nil:
		return err
	case strings.Contains(result.ErrorText, "ERR_CERT"):
		return step.Block("the browser does not trust the target's certificate: %s", result.ErrorText)
	case result.IsDownload || strings.Contains(result.ErrorText, "ERR_ABORTED"):
		return step.Fail("there is no page to show at %s", d.excerpt(address))
	}
	return d.arrive(ctx, moves)
}

// arrive waits for the navigation that follows a number of earlier ones.
func (d *driver) arrive(ctx context.Context, moves int) error {
	err := d.poll(ctx, func() (bool, error) { return d.tab.traffic.now().moves != moves, nil })
	if err == nil {
		_, err = d.look(ctx)
	}
	return err
}

func (d *driver) reload(ctx context.Context, _ *step.Scene) error {
	seen, err := d.leave(ctx)
	if err != nil {
		return err
	}
	now := d.tab.traffic.now()
	// Sending a form again would let a page that only echoes it seem to remember.
	if now.posted {
		address, _, _ := strings.Cut(seen.URL, "#")
		return d.navigate(ctx, address)
	}
	if _, err := send(ctx, d, page.Reload, page.ReloadParams{}); err != nil {
		return err
	}
	return d.arrive(ctx, now.moves)
}

func (d *driver) back(ctx context.Context, _ *step.Scene) error {
	if _, err := d.leave(ctx); err != nil {
		return err
	}
	history, err := send(ctx, d, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	if history.CurrentIndex < 1 || history.Entries[history.CurrentIndex-1].URL == "about:blank" {
		return step.Fail("there is no page to go back to")
	}
	moves := d.tab.traffic.now().moves
	earlier := page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID}
	if _, err := send(ctx, d, page.NavigateToHistoryEntry, earlier); err != nil {
		return err
	}
	return d.arrive(ctx, moves)
}

// onOpenPage starts a contract that opens no page at the target's URL.
func (d *driver) onOpenPage(do step.Work) step.Work {
	return func(ctx context.Context, scene *step.Scene) error {
		if !d.tab.opened {
			if err := d.open(ctx, "/"); err != nil {
				return err
			}
		}
		return do(ctx, scene)
	}
}

// view is what the page shows.
type view struct {
	// Text has its letters as they were written, and Styled as they are drawn.
	Text, Styled, Title, URL string
	Loading, Busy, Blank     bool
}

// look gives the page once its document has loaded.
func (d *driver) look(ctx context.Context) (seen view, err error) {
	err = d.poll(ctx, func() (_ bool, err error) {
		seen, err = call[view](ctx, d, "view", nil)
		if failed := d.tab.traffic.now().unreachable; failed != "" && err == nil {
			err = d.notLoaded(failed)
		}
		return !seen.Loading, err
	})
	return seen, err
}

func (d *driver) notLoaded(written string) error {
	if address, err := url.Parse(written); err == nil && !egress.SameOrigin(address, d.setting.URL) {
		return step.Block("the page went to %s://%s, and only the target's origin may be reached", address.Scheme, address.Host)
	}
	return step.Fail("the page at %s could not be loaded", d.excerpt(written))
}

// catchUp lets the page take an action in. It is short, so that a message which fades is still there for the next step.
func (d *driver) catchUp(ctx context.Context) error {
	const longest = time.Second
	for calm, deadline := 0, time.Now().Add(longest); calm < 2 && time.Now().Before(deadline); calm++ {
		if err := pause(ctx); err != nil {
			return err
		}
		if underWay, _ := d.tab.traffic.awaited(longest); underWay {
			calm = -1
		}
	}
	_, err := d.look(ctx) // Once the page has answered, it has reported any window that the action opened.
	if popup := d.tab.traffic.takePopup(); popup != "" {
		return d.navigate(ctx, popup)
	}
	return err
}

// settle waits until the page has its answers, its short timers have fired, and it has stopped changing.
// Clocks and polls never stop, so only requests are awaited for longer than patience.
func (d *driver) settle(ctx context.Context) (view, error) {
	const calmTime = 100 * time.Millisecond
	var before view
	start := time.Now()
	for changed, answered, quiet := start, start, 0; ; quiet++ {
		seen, err := d.look(ctx)
		underWay, _ := d.tab.traffic.awaited(d.timeout())
		if err != nil || d.tab.settled && !underWay {
			return seen, err
		}
		timers, err := evaluate[int](ctx, d, 0, `window[Symbol.for("referee.timers")] ?? 0`)
		if errors.Is(err, errHung) {
			return seen, err
		}
		if underWay {
			answered = time.Now()
		}
		if underWay || err != nil || timers > 0 || seen.Busy || seen.Blank || seen != before {
			changed, before, quiet = time.Now(), seen, 0
		}
		// A timer may fire between a look and the count, so only the look after a quiet one is sure to be current.
		isCalm := quiet >= 2 && time.Since(changed) >= calmTime
		if isCalm || time.Since(answered) > patience+calmTime || time.Since(start) > d.timeout()+patience {
			d.tab.settled = true
			return seen, nil
		}
		if err := pause(ctx); err != nil {
			return seen, err
		}
	}
}

// persist tries until the page lets it succeed: for patience, and beyond that while a request is under way.
func (d *driver) persist(ctx context.Context, try func() error) error {
	start := time.Now()
	for answered := start; ; {
		err := try()
		if !step.IsFailure(err) {
			return err
		}
		if underWay, _ := d.tab.traffic.awaited(d.timeout()); underWay {
			answered = time.Now()
		}
		if time.Since(answered) > min(patience, d.timeout()) || time.Since(start) > d.timeout()+interval || pause(ctx) != nil {
			return err
		}
	}
}
