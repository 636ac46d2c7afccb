package behavior

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	// startTime is how long a launch command may take to answer. It may have to compile first.
	startTime = 60 * time.Second
	lifetime  = 24 * time.Hour
	maxLog    = 64 << 10
)

// target is an API or a web app, which the run may have to start.
type target struct {
	setting *step.Setting
	launch  string
	// isProgram says that it is run anew by each step, as a CLI is.
	isProgram bool
	process   *proc.Process
	started   bool
	// unready says why it cannot be reached.
	unready error
}

// ready makes sure, the first time that a clause needs it, that the target answers.
func (t *target) ready(ctx context.Context, pass *check.Pass, uses step.Means) error {
	if uses&(step.Network|step.Browser) == 0 && t.launch == "" {
		return nil
	}
	if t.setting.URL == nil {
		return step.Block("the target has no URL; add one to the contract's Target, or give --url")
	}
	if !t.started {
		t.started = true
		if t.launch != "" {
			pass.Progress("starting the target")
		}
		t.unready = t.start(ctx)
	}
	return t.unready
}

func (t *target) connect(ctx context.Context) error {
	conn, err := t.setting.Dial(ctx, "tcp", egress.Address(t.setting.URL))
	if err == nil {
		_ = conn.Close() // It was opened only to see that it could be.
	}
	return err
}

func (t *target) start(ctx context.Context) (err error) {
	switch err := t.connect(ctx); {
	case errors.Is(err, egress.ErrForbidden), t.launch == "" && err != nil:
		return step.Block("the target cannot be reached: %v", err)
	case t.launch == "":
		return nil
	case err == nil:
		return step.Block("another program already answers at %s, so the launch command's would not be the one judged", t.setting.URL.Host)
	}
	t.process, err = proc.Start(context.WithoutCancel(ctx), proc.Command{
		Args: proc.Shell(t.launch), Dir: cmp.Or(t.setting.Home, t.setting.Folder),
		Env: t.setting.Environ(), Isolated: true, Timeout: lifetime, MaxOutput: maxLog,
	})
	if err != nil {
		return step.Block("the launch command cannot be started: %v", err)
	}
	return t.await(ctx)
}

func (t *target) await(ctx context.Context) error {
	limit := max(startTime, t.setting.Timeout)
	waiting, stop := context.WithTimeout(ctx, limit)
	defer stop()
	for !t.answers(waiting) {
		select {
		case <-t.process.Done():
			result := t.process.Stop()
			return step.Block("the launch command exited with %d before it answered: %s", result.ExitCode, t.quote(result.Output()))
		case <-waiting.Done():
			return cmp.Or(ctx.Err(), step.Block("the launch command did not answer at %s within %s: %s",
				t.setting.URL.Host, limit, t.quote(t.process.Output())))
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// answers asks for a page, since a port may be open before the program behind it is ready.
func (t *target) answers(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.setting.URL.String(), nil)
	if err != nil {
		return false
	}
	response, err := (&http.Transport{DialContext: t.setting.Dial, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode != http.StatusServiceUnavailable && response.StatusCode != http.StatusBadGateway
}

func (t *target) restart(ctx context.Context) error {
	switch {
	case t.isProgram:
		return nil // Each run of a CLI is a new start.
	case t.launch == "":
		return step.Block("restart needs a launch command; add one to the contract's Target, or give --launch")
	}
	t.stop()
	t.unready = t.start(ctx)
	if step.IsObstacle(t.unready) {
		return step.Fail("the target did not come back: %v", t.unready)
	}
	return t.unready
}

func (t *target) stop() {
	if t.process != nil {
		t.process.Stop()
	}
}

func (t *target) quote(output string) string {
	return cmp.Or(t.setting.Excerpt(output, 600), "it printed nothing")
}

func parseURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, refusal.Invalid("the target's URL must be like http://127.0.0.1:3000, not %q", text)
	}
	if address.User != nil {
		return nil, refusal.Invalid("the target's URL holds a credential; name an environment variable for it instead")
	}
	return address, nil
}
