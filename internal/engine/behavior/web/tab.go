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
	if err := chromedp.Do(t.ctx, chromedp.EmulateViewport(windowWidth, windowHeight)); err != nil {
		return nil, step.Block("the browser cannot open a tab: %v", err)
	}
	_, focusErr := chromedp.Call(t.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	_, scriptErr := chromedp.Call(t.ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: timersScript})
	if err := cmp.Or(focusErr, scriptErr); err != nil {
		return nil, step.Block("the browser cannot open a tab: %v", err)
	}
	t.frame = cdp.FrameID(chromedp.FromContext(t.ctx).Target.TargetID)
	return t, nil
}

// send gives the browser a command, and the page the step's time to answer it.
func send[P, R any](ctx context.Context, d *Driver, command cdp.Command[P, R], params P) (R, error) {
	ctx, stop := context.WithTimeout(ctx, d.timeout())
	defer stop()
	result, err := chromedp.Call(ctx, command, params)
	if err != nil && (errors.Is(ctx.Err(), context.DeadlineExceeded) || d.tab.traffic.now().crashed) {
		err = errHung
	}
	return result, err
}

// call runs a function of the library in a world of its own, which the page's scripts can neither see nor change.
func call[T any](ctx context.Context, d *Driver, function string, argument any) (result T, err error) {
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

func evaluate[T any](ctx context.Context, d *Driver, world runtime.ExecutionContextID, expression string) (result T, err error) {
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
