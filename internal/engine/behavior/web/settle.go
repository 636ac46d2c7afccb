package web

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// view is what the page shows.
type view struct {
	// Text has its letters as they were written, and Styled as they are drawn.
	Text, Styled, Title, URL string
	Loading, Busy, Blank     bool
}

// look gives the page once its document has loaded.
func (d *Driver) look(ctx context.Context) (view, error) {
	for deadline := time.Now().Add(d.timeout()); time.Now().Before(deadline); {
		seen, err := call[view](ctx, d, "view", nil)
		if err != nil {
			return seen, err
		}
		if failed := d.tab.traffic.now().unreachable; failed != "" {
			return seen, d.notLoaded(failed)
		}
		if !seen.Loading {
			return seen, nil
		}
		if err := pause(ctx); err != nil {
			return seen, err
		}
	}
	return view{}, errHung
}

func (d *Driver) notLoaded(written string) error {
	if address, err := url.Parse(written); err == nil && !egress.SameOrigin(address, d.setting.URL) {
		return step.Block("the page went to %s://%s, and only the target's origin may be reached", address.Scheme, address.Host)
	}
	return step.Fail("the page at %s could not be loaded", d.excerpt(written))
}

// catchUp lets the page take an action in. It is short, so that a message which fades is still there for the next step.
func (d *Driver) catchUp(ctx context.Context) error {
	const longest = time.Second
	for calm, deadline := 0, time.Now().Add(longest); calm < 2 && time.Now().Before(deadline); calm++ {
		if err := pause(ctx); err != nil {
			return err
		}
		if underWay, _ := d.tab.traffic.awaited(longest); underWay {
			calm = -1
		}
	}
	if popup := d.tab.traffic.takePopup(); popup != "" {
		return d.navigate(ctx, popup)
	}
	_, err := d.look(ctx)
	return err
}

// settle waits until the page has its answers, its short timers have fired, and it has stopped changing.
// Clocks and polls never stop, so only requests are awaited for longer than patience.
func (d *Driver) settle(ctx context.Context) (view, error) {
	const calmTime = 100 * time.Millisecond
	var before view
	start := time.Now()
	for changed, answered := start, start; ; {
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
			changed, before = time.Now(), seen
		}
		if time.Since(changed) >= calmTime || time.Since(answered) > patience+calmTime || time.Since(start) > d.timeout()+patience {
			d.tab.settled = true
			return seen, nil
		}
		if err := pause(ctx); err != nil {
			return seen, err
		}
	}
}

// persist tries until the page lets it succeed: for patience, and beyond that while a request is under way.
func (d *Driver) persist(ctx context.Context, try func() error) error {
	start := time.Now()
	for answered := start; ; {
		err := try()
		if !isFailure(err) {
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
