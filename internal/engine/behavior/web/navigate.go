package web

import (
	"context"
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

func (d *Driver) open(ctx context.Context, written string) error {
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
func (d *Driver) leave(ctx context.Context) (view, error) {
	if failed := d.tab.traffic.now().unreachable; failed != "" {
		return view{URL: failed}, nil
	}
	defer func() { d.tab.settled = false }()
	return d.settle(ctx)
}

func (d *Driver) navigate(ctx context.Context, address string) error {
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
func (d *Driver) arrive(ctx context.Context, moves int) error {
	for deadline := time.Now().Add(d.timeout()); d.tab.traffic.now().moves == moves; {
		if time.Now().After(deadline) {
			return errHung
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
	_, err := d.look(ctx)
	return err
}

func (d *Driver) reload(ctx context.Context) error {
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

func (d *Driver) back(ctx context.Context) error {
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
	if _, err := send(ctx, d, page.NavigateToHistoryEntry,
		page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID}); err != nil {
		return err
	}
	return d.arrive(ctx, moves)
}

// ensureOpen starts a contract that opens no page at the target's URL.
func (d *Driver) ensureOpen(ctx context.Context) error {
	if d.tab.opened {
		return nil
	}
	return d.open(ctx, "/")
}
