package web

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"github.com/chromedp/chromedp"
)

// pipes connect Referee to the browser. A debug port would let any user of the machine drive it.
type pipes struct {
	// theirs are the ends from which the browser reads commands and to which it writes answers.
	theirs     []*os.File
	connection *chromedp.PipeConn
}

func openPipes() (*pipes, error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		closeAll(theirCommands, commands)
		return nil, err
	}
	return &pipes{theirs: []*os.File{theirCommands, theirAnswers}, connection: chromedp.NewPipeConn(answers, commands)}, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // Nothing was written to it.
	}
}

// arguments tell the browser of its ends, which are descriptors 3 and 4 except on Windows.
func (p *pipes) arguments() []string {
	if runtime.GOOS == "windows" {
		return []string{"--remote-debugging-pipe", fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", p.theirs[0].Fd(), p.theirs[1].Fd())}
	}
	return []string{"--remote-debugging-pipe"}
}

// Allocate implements chromedp.Allocator for a browser that is running.
func (p *pipes) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, p.connection, options...)
}

// Wait implements chromedp.Allocator. The process is not chromedp's to wait for.
func (*pipes) Wait() {}

// Attaches implements chromedp.Attacher.
func (*pipes) Attaches() bool { return true }
