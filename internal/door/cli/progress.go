package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/render"
)

// progress shows events as they come: on a terminal in one line that is
// redrawn, elsewhere as plain lines.
type progress struct {
	out     io.Writer
	live    bool
	planned int
	// pending holds the checks that have not ended, which they may do in any order.
	pending []*pb.PlannedCheck
}

func newProgress(out io.Writer, quiet bool) *progress {
	if quiet {
		return &progress{out: io.Discard}
	}
	return &progress{out: out, live: isTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

func (p *progress) show(event *pb.Event) {
	switch {
	case event.GetStarted() != nil:
		p.pending = event.GetStarted().GetChecks()
		p.planned = len(p.pending)
	case event.GetRestarted() != nil:
		p.pending, p.planned = nil, 0
		p.note("Restarted: " + event.GetRestarted().GetMessage())
	case event.GetProgress() != nil:
		p.write(event.GetProgress().GetMessage())
		if p.live {
			return
		}
	case event.GetCheck() != nil:
		p.pending = slices.DeleteFunc(p.pending, func(c *pb.PlannedCheck) bool { return c.GetId() == event.GetCheck().GetId() })
		p.write(event.GetCheck().GetId() + " " + render.StatusName(event.GetCheck().GetStatus()))
	}
	if p.live && len(p.pending) > 0 {
		p.write(p.pending[0].GetTitle() + "…")
	}
}

func (p *progress) write(message string) {
	line := logLine(message)
	// One who joins a run late has not seen its plan.
	if p.planned > 0 {
		line = fmt.Sprintf("[%d/%d] %s", p.planned-len(p.pending), p.planned, line)
	}
	if !p.live {
		fmt.Fprintln(p.out, line)
		return
	}
	// A line that wrapped could not be redrawn, so wrapping is off while it is written.
	fmt.Fprint(p.out, eraseLine+"\x1b[?7l"+line+"\x1b[?7h")
}

// note writes a line that stays.
func (p *progress) note(message string) {
	p.clear()
	fmt.Fprintln(p.out, logLine(message))
}

// logLine makes a message into one line that a GitHub Actions log would not obey as a command.
func logLine(message string) string {
	line := strings.ReplaceAll(render.Plain(message), "##[", "## [")
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", ": :", 1)
	}
	return line
}

const eraseLine = "\r\x1b[K"

func (p *progress) clear() {
	if p.live {
		fmt.Fprint(p.out, eraseLine)
	}
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
