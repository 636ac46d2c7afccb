// Package web has the steps for a web app, which it drives in headless Chromium.
package web

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	defaultTimeout = 10 * time.Second
	// patience is how long an element or a text may take to appear in a page that waits for no request.
	patience = 3 * time.Second
	interval = 25 * time.Millisecond
)

// driver acts in one browser, which keeps its page, cookies and storage from clause to clause.
type driver struct {
	setting *step.Setting
	browser *browser
	// unready says why the browser cannot be started.
	unready error
	tab     *tab
	// used says that the clause has used the browser, and pictured that its last step was a screenshot.
	used, pictured bool
}

// New makes a driver. The browser starts with the first step that needs it.
func New(setting *step.Setting) step.Driver { return &driver{setting: setting} }

func (d *driver) timeout() time.Duration { return cmp.Or(d.setting.Timeout, defaultTimeout) }

func (d *driver) Begin(*step.Scene) { d.used, d.pictured = false, false }

// End takes a screenshot of a clause that used the browser, and notes what the page was refused.
func (d *driver) End(ctx context.Context, scene *step.Scene) error {
	if !d.used || d.tab == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	err := d.inTab(ctx, scene, func(ctx context.Context) error {
		if seen, err := call[view](ctx, d, "view", nil); err == nil {
			scene.Note("the page at %s shows: %s", d.excerpt(seen.URL), d.excerpt(seen.Text))
		}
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
func (d *driver) Close() {
	if d.browser != nil {
		d.browser.close()
	}
}

func (d *driver) ready(ctx context.Context) (err error) {
	if d.browser == nil && d.unready == nil {
		d.browser, d.unready = startBrowser(ctx, d.setting)
	}
	if d.unready == nil && d.tab == nil {
		d.tab, err = d.browser.openTab(ctx, d.setting.URL)
	}
	return cmp.Or(ctx.Err(), d.unready, err)
}

// inTab does some work, and turns each way in which that can go wrong into a verdict.
func (d *driver) inTab(ctx context.Context, scene *step.Scene, do func(context.Context) error) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	d.used = true
	inTab, stop := context.WithCancel(d.tab.ctx)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	err := do(inTab)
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
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case withheld != nil:
		return step.Block("the page tried to send %s, and the run is read-only", d.excerpt(*withheld))
	case step.IsFailure(err) && d.tab != nil:
		return cmp.Or(d.tab.traffic.lostHost(), err)
	case err != nil && !step.IsFailure(err) && !step.IsObstacle(err):
		return step.Block("the browser could not do it: %s", d.excerpt(err.Error()))
	}
	return err
}

func pause(ctx context.Context) error { return step.Sleep(ctx, interval) }

// poll tries at short intervals until something is done or fails. The error is errHung if the step's time runs out first.
func (d *driver) poll(ctx context.Context, try func() (done bool, err error)) error {
	for deadline := time.Now().Add(d.timeout()); ; {
		if done, err := try(); done || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return errHung
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

const windowWidth, windowHeight = 1280, 800

var (
	//go:embed scripts/see.js scripts/names.js scripts/find.js scripts/secrets.js
	modules embed.FS
	//go:embed scripts/timers.js
	timersScript string

	errHung = errors.New("the page did not answer")
)

// library joins the modules into one scope, each after those that it imports, since a page has nowhere to import them from.
var library = sync.OnceValue(func() string {
	var joined strings.Builder
	for _, name := range []string{"see", "names", "find", "secrets"} {
		source, _ := modules.ReadFile("scripts/" + name + ".js") // It is embedded.
		for line := range strings.Lines(string(source)) {
			if !strings.HasPrefix(line, "import ") {
				joined.WriteString(strings.TrimPrefix(line, "export "))
			}
		}
	}
	return joined.String()
})

// tab is the page in which steps are done.
type tab struct {
	ctx     context.Context
	close   context.CancelFunc
	frame   cdp.FrameID
	traffic *traffic
	// opened says that it has been sent to the target, and settled that it has come to rest since the last action.
	opened, settled bool
}

func (b *browser) openTab(ctx context.Context, target *url.URL) (*tab, error) {
	t := &tab{traffic: newTraffic(target)}
	t.ctx, t.close = chromedp.NewContext(b.ctx, chromedp.WithListener(func(event any) {
		if dialog, is := event.(*page.EventJavascriptDialogOpening); is {
			go func() {
				// It fails only if the dialog is gone.
				_, _ = chromedp.Call(t.ctx, page.HandleJavaScriptDialog,
					page.HandleJavaScriptDialogParams{Accept: true, PromptText: dialog.DefaultPrompt})
			}()
		}
		t.traffic.observe(event)
	}))
	ctx, stop := context.WithTimeout(ctx, startTime)
	defer stop()
	defer context.AfterFunc(ctx, t.close)()
	err := chromedp.Do(t.ctx, chromedp.EmulateViewport(windowWidth, windowHeight))
	if err == nil {
		_, err = chromedp.Call(t.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if err == nil {
		_, err = chromedp.Call(t.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: timersScript})
	}
	if err != nil {
		return nil, step.Block("the browser cannot open a tab: %v", err)
	}
	t.frame = cdp.FrameID(chromedp.FromContext(t.ctx).Target.TargetID)
	return t, nil
}

// send gives the browser a command, and the page the step's time to answer it.
func send[P, R any](ctx context.Context, d *driver, command cdp.Command[P, R], params P) (R, error) {
	ctx, stop := context.WithTimeout(ctx, d.timeout())
	defer stop()
	result, err := chromedp.Call(ctx, command, params)
	if err != nil && (errors.Is(ctx.Err(), context.DeadlineExceeded) || d.tab.traffic.now().crashed) {
		err = errHung
	}
	return result, err
}

// call runs a function of the library in a world of its own, which the page's scripts can neither see nor change.
func call[T any](ctx context.Context, d *driver, function string, argument any) (result T, err error) {
	expression := fmt.Sprintf("(() => {%s\nreturn %s(%s)})()", library(), function, step.Encode(argument))
	for deadline := time.Now().Add(d.timeout()); ; {
		var world page.CreateIsolatedWorldResult
		world, err = send(ctx, d, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: d.tab.frame, WorldName: "referee"})
		if err == nil {
			result, err = evaluate[T](ctx, d, world.ExecutionContextID, expression)
		}
		// The browser refuses while one document replaces another.
		if _, refused := errors.AsType[*cdproto.Error](err); !refused || time.Now().After(deadline) || pause(ctx) != nil {
			return result, err
		}
	}
}

func evaluate[T any](ctx context.Context, d *driver, world runtime.ExecutionContextID, expression string) (result T, err error) {
	answer, err := send(ctx, d, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, ContextID: world, ReturnByValue: new(true)})
	if err != nil {
		return result, err
	}
	if thrown := answer.ExceptionDetails; thrown != nil {
		return result, fmt.Errorf("the page cannot be read: %s", cmp.Or(thrown.Exception, &runtime.RemoteObject{}).Description)
	}
	err = json.Unmarshal(answer.Result.Value, &result)
	return result, err
}
