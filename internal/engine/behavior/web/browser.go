package web

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	browserVariable = "REFEREE_BROWSER"
	startTime       = 60 * time.Second
	lifetime        = 24 * time.Hour
)

// browser is a running Chromium that can reach only the target.
type browser struct {
	folder *scratch.Folder
	proxy  *egress.Proxy
	// connection is a pair of pipes. A debug port would let any user of the machine drive the browser.
	connection *chromedp.PipeConn
	process    *proc.Process
	ctx        context.Context
	disconnect context.CancelFunc
	// readOnly is nil if the run may write, and withheld names what it did not send.
	readOnly *egress.ReadOnly
	withheld atomic.Pointer[string]
}

// FindBrowser gives the browser's program, or an Obstacle that says how to get one.
func FindBrowser() (string, error) {
	if named := os.Getenv(browserVariable); named != "" {
		if !proc.Installed(named) {
			return "", step.Block("%s names %s, which is no program; set it to Chromium, Chrome or Edge", browserVariable, named)
		}
		return named, nil
	}
	usual := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell", "microsoft-edge", "msedge",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`, `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
	}
	if at := slices.IndexFunc(usual, proc.Installed); at >= 0 {
		return usual[at], nil
	}
	return "", step.Block("no browser was found; install Chromium (`apt install chromium`) or Chrome, or set %s to its program",
		browserVariable)
}

func (b *browser) arguments(program string, pipes []*os.File) []string {
	arguments := []string{
		program, "--headless", "--remote-debugging-pipe", "--user-data-dir=" + b.folder.Dir, "--lang=en-US",
		// Loopback too goes through the proxy, and nothing may go round it by UDP or a look-up.
		// WebSockets take the entry for socks, whatever kind of proxy it names.
		"--proxy-server=http=" + b.proxy.Address + ";https=" + b.proxy.Address + ";socks=http://" + b.proxy.SocketAddress,
		"--proxy-bypass-list=<-loopback>", "--disable-quic",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--no-first-run", "--no-default-browser-check", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-gpu", "--disable-extensions", "--disable-breakpad", "--disable-crash-reporter", "--disable-dev-shm-usage", "--mute-audio",
		"--password-store=basic", "--use-mock-keychain", "--block-new-web-contents", "--hide-scrollbars", "--disable-back-forward-cache",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
		// The browser's own toolbars are web pages, which take longer to load than most targets.
		"--no-startup-window", "--disable-features=InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup," +
			"PreloadTopChromeWebUI,SpareRendererForSitePerProcess,Translate,MediaRouter,OptimizationHints,HttpsUpgrades," +
			"AutofillServerCommunication," +
			// The browser posts these reports by itself, past the check of a page's requests.
			"Reporting,NetworkErrorLogging",
		// Headless Chromium otherwise says that it has no mouse, and pages leave out what appears on hovering.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // Chromium does not start as root with its sandbox.
	}
	if runtime.GOOS == "windows" { // Elsewhere they are descriptors 3 and 4.
		arguments = append(arguments, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", pipes[0].Fd(), pipes[1].Fd()))
	}
	return arguments
}

func startBrowser(ctx context.Context, setting *step.Setting) (*browser, error) {
	program, err := FindBrowser()
	if err != nil {
		return nil, err
	}
	b := &browser{}
	if err := b.start(ctx, program, setting); err != nil {
		b.close()
		return nil, step.Block("the browser %s cannot be started: %s", program, setting.Excerpt(err.Error(), 600))
	}
	return b, nil
}

func (b *browser) start(ctx context.Context, program string, setting *step.Setting) (err error) {
	lasting := context.WithoutCancel(ctx)
	ctx, stop := context.WithTimeout(ctx, startTime)
	defer stop()
	if b.folder, err = scratch.New(scratch.Web); err != nil {
		return err
	}
	if setting.ReadOnly {
		b.readOnly = &egress.ReadOnly{Target: setting.URL, Withheld: func(what string) { b.withheld.CompareAndSwap(nil, &what) }}
	}
	if b.proxy, err = egress.StartProxy(lasting, setting.Dial, b.readOnly); err != nil {
		return err
	}
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		closeAll(theirCommands, commands)
		return err
	}
	b.connection = chromedp.NewPipeConn(answers, commands)
	theirs := []*os.File{theirCommands, theirAnswers}
	// The browser is the server's own, and could not start its sandbox if it were contained.
	b.process, err = proc.Start(contain.Outside(lasting), proc.Command{
		Args: b.arguments(program, theirs), Env: []string{"HOME=" + b.folder.Dir, "TMPDIR=" + b.folder.Dir}, Files: theirs,
		Isolated: true, Timeout: lifetime, MaxOutput: 16 << 10,
	})
	closeAll(theirs...)
	if err != nil {
		return err
	}
	allocator, disconnect := chromedp.NewAllocatorContext(lasting, b)
	defer context.AfterFunc(ctx, disconnect)()
	b.disconnect = disconnect
	silent := func(string, ...any) {} // Its log may quote the page.
	b.ctx, _ = chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent))
	_, err = chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny"})
	if err != nil {
		return b.explain(err)
	}
	return b.attendRequests()
}

// explain prefers the last words of a browser that has exited to the broken pipe that it left.
func (b *browser) explain(err error) error {
	select {
	case <-b.process.Done():
		result := b.process.Stop()
		return step.Block("it exited with %d: %s", result.ExitCode, result.Output())
	case <-time.After(patience):
		return err
	}
}

func (b *browser) close() {
	if b.proxy != nil {
		b.proxy.Close()
	}
	if b.process != nil {
		b.process.Stop()
	}
	if b.disconnect != nil {
		b.disconnect()
	}
	if b.connection != nil {
		_ = b.connection.Close() // The browser may have closed it.
	}
	if b.folder == nil {
		return
	}
	defer b.folder.Remove()
	// A child that was just killed may still finish a write.
	for deadline := time.Now().Add(patience); os.RemoveAll(b.folder.Dir) != nil && time.Now().Before(deadline); {
		time.Sleep(interval)
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // Nothing was written to it.
	}
}

// Allocate implements chromedp.Allocator for a browser that is running.
func (b *browser) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, b.connection, options...)
}

// Wait implements chromedp.Allocator. The process is not chromedp's to wait for.
func (*browser) Wait() {}

// Attaches implements chromedp.Attacher.
func (*browser) Attaches() bool { return true }
