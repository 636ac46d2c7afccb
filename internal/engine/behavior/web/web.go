// Package web has the steps for a web app, which it drives in headless Chromium.
package web

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	defaultTimeout = 10 * time.Second
	// patience is how long an element or a text may take to appear in a page that waits for no request.
	patience = 3 * time.Second
	interval = 25 * time.Millisecond
)

// Driver acts in one browser, which keeps its page, cookies and storage from clause to clause.
type Driver struct {
	setting *step.Setting
	browser *browser
	// unready says why the browser cannot be started.
	unready error
	tab     *tab
	// used says that the clause has used the browser, and pictured that its last step was a screenshot.
	used, pictured bool
}

// New makes a driver. The browser starts with the first step that needs it.
func New(setting *step.Setting) *Driver { return &Driver{setting: setting} }

func (d *Driver) timeout() time.Duration { return cmp.Or(d.setting.Timeout, defaultTimeout) }

// Begin starts a clause.
func (d *Driver) Begin(*step.Scene) { d.used, d.pictured = false, false }

// End takes a screenshot of a clause that used the browser, and notes what the page was refused.
func (d *Driver) End(ctx context.Context, scene *step.Scene) error {
	if !d.used || d.tab == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	err := d.withPage(ctx, scene, func(ctx context.Context) error {
		d.noteView(ctx, scene)
		if d.pictured {
			return nil
		}
		return d.screenshot(ctx, scene, "The page at the end of "+scene.Clause)
	})
	if d.tab != nil {
		for _, host := range d.tab.traffic.takeRefused() {
			scene.Note("not contacted, since it is not the target: %s", host)
		}
	}
	return err
}

// Close stops the browser and removes its files.
func (d *Driver) Close() {
	if d.browser != nil {
		d.browser.close()
	}
}

func (d *Driver) ready(ctx context.Context) (err error) {
	if d.setting.URL == nil {
		return step.Block("the target has no URL; add one to the contract's Target, or give --url")
	}
	if d.browser == nil && d.unready == nil {
		d.browser, d.unready = startBrowser(ctx, d.setting)
	}
	if d.unready == nil && d.tab == nil {
		d.tab, err = d.browser.openTab(ctx, d.setting.URL)
	}
	return cmp.Or(ctx.Err(), d.unready, err)
}

// withPage does some work in the tab, and turns each way in which that can go wrong into a verdict.
func (d *Driver) withPage(ctx context.Context, scene *step.Scene, work func(context.Context) error) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	d.used = true
	inTab, stop := context.WithCancel(d.tab.ctx)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	err := work(inTab)
	if !errors.Is(err, errHung) {
		d.learnSecrets(inTab)
	}
	for _, event := range d.tab.traffic.takeEvents() {
		scene.Note("%s", d.excerpt(event))
	}
	withheld := d.browser.withheld.Swap(nil)
	if errors.Is(err, errHung) {
		// The next clause gets a new tab.
		d.tab.close()
		d.tab, err = nil, step.Fail("the page did not answer within %s", d.timeout())
	}
	failed := isFailure(err)
	_, blocked := errors.AsType[*step.Obstacle](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case withheld != nil:
		return step.Block("the page tried to send %s, and the run is read-only", d.excerpt(*withheld))
	case failed && d.tab != nil:
		return cmp.Or(d.tab.traffic.handicap(), err)
	case err != nil && !failed && !blocked:
		return step.Block("the browser could not do it: %s", d.excerpt(err.Error()))
	}
	return err
}

func (d *Driver) noteView(ctx context.Context, scene *step.Scene) {
	if seen, err := call[view](ctx, d, "view", nil); err == nil {
		scene.Note("the page at %s shows: %s", d.excerpt(seen.URL), d.excerpt(seen.Text))
	}
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(interval):
		return nil
	}
}

func isFailure(err error) bool {
	_, is := errors.AsType[*step.Failure](err)
	return is
}
