package render_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/render"
)

func startChromium(t *testing.T) context.Context {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features",
			"InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI"),
	)
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

func TestHTMLFiltersInChromiumAndMakesNoRequest(t *testing.T) {
	ctx, report := startChromium(t), pageTrace(500)
	report.Checks = pageAttachments(t)
	page := htmlOf(t, report, render.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("the page asked for %s", r.URL)
		}
		_, _ = io.WriteString(w, page)
	}))
	defer server.Close()
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, steps...); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(expression, want string) {
		t.Helper()
		if got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")")); err != nil || got != want {
			t.Errorf("%s gives %q (%v), want %q", expression, got, err, want)
		}
	}
	do()
	var requests sync.Map
	if err := chromedp.Listen(ctx, func(event any) {
		if sent, is := event.(*network.EventRequestWillBeSent); is && sent.Request.URL[:5] != "data:" {
			requests.Store(sent.Request.URL, true)
		}
	}); err != nil {
		t.Fatal(err)
	}
	const rowsLeft = `[[...document.querySelectorAll(".row")].filter((row) => row.checkVisibility()).length, ` +
		`document.querySelector("#shown").textContent]`
	search := chromedp.CSS("#search")

	do(chromedp.EmulateViewport(360, 700), chromedp.Navigate(server.URL))
	expect(rowsLeft, "500,500 of 500 rows")
	expect(`[document.images[0].naturalWidth, document.documentElement.scrollWidth <= innerWidth]`, "3,true")
	do(chromedp.SendKeys(search, "fr-01"))
	expect(rowsLeft, "10,10 of 500 rows")
	do(chromedp.KeyEvent(kb.Tab + kb.ArrowRight + kb.ArrowRight))
	expect(rowsLeft, "2,2 of 500 rows")
	do(chromedp.KeyEvent(kb.Tab + " "))
	expect(`document.querySelector(".row[open] dd").innerText`, "spec.md:10")
	do(chromedp.SendKeys(search, " absent"))
	expect(rowsLeft, "0,0 of 500 rows")
	expect(`document.querySelector("#none").checkVisibility()`, "true")

	if _, isSeen := requests.LoadAndDelete(server.URL + "/"); !isSeen {
		t.Error("requests are not being watched")
	}
	for address := range requests.Range {
		t.Errorf("the page asked for %s", address)
	}
	if got, err := chromedp.Run(ctx,
		chromedp.Evaluate[string](`fetch("/other").then(() => "sent", () => "refused")`, chromedp.EvalAwaitPromise)); got != "refused" {
		t.Errorf("the policy let a request through: %q, %v", got, err)
	}

	if _, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		t.Fatal(err)
	}
	do(chromedp.Navigate(server.URL+"/?without-script"), chromedp.Click(chromedp.CSS(`[value="bad"]`)))
	expect(rowsLeft, "100,")
}
