package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/service"
)

type acceptFlags struct {
	git, revoke string
	list        bool
}

func newAccept(common *commonFlags) *cobra.Command {
	var f acceptFlags
	command := &cobra.Command{
		Use:   "accept [DIR]",
		Short: "Review what the gate asks a person about, and accept it or not",
		Long: `Shows each finding of the latest gate run on DIR that a person may accept, and asks at the terminal.
An acceptance is kept outside the code base, holds for later runs and stands in their reports.
Without a terminal it accepts nothing. CI passes fingerprints with referee gate --accept.`,
		Example: `  referee accept
  referee accept services/billing --list --format json
  referee accept --revoke 3f9c2a41d07be856
  referee accept --server referee.example.org:7420 --git https://git.example.org/shop.git`,
		Args:    atMostOne("folder", ""),
		PreRunE: exclusive([2]string{"list", "revoke"}),
		RunE:    withCall(common, f.run),
	}
	flags := command.Flags()
	flags.BoolVar(&f.list, "list", false, "only list what is open and what is accepted")
	flags.StringVar(&f.revoke, "revoke", "", "take back the acceptance of the finding with this `fingerprint`")
	flags.StringVar(&f.git, "git", "", "review what the server found in the repository at this `URL`; DIR is then a folder in it")
	return command
}

func (f *acceptFlags) run(c *call, dir string) error {
	switch {
	case c.isSet("git") && f.git == "":
		return refusal.Invalid("--git takes the repository's URL")
	case f.git != "" && c.server == "":
		return needsServer("--git")
	case !f.list && !c.isSet("revoke") && (c.format != "text" || c.output != ""):
		return refusal.Invalid("questions are asked as text; --format and --output go with --list or --revoke")
	}
	code, err := c.gatherer().Reviews(cmp.Or(dir, "."), f.git)
	if err != nil {
		return err
	}
	conn, release, err := connect(c.server, service.Policy{Roots: []string{code.Path}}, c.stderr)
	if err != nil {
		return err
	}
	defer release()
	r := review{c, pb.NewGateServiceClient(conn), code}
	if c.isSet("revoke") {
		return r.revoke(f.revoke)
	}
	reviews, err := ask(c.ctx, r.gate.ListReviews, code.List())
	if err != nil {
		return err
	}
	if !f.list && term.IsTerminal(int(os.Stdin.Fd())) {
		return r.askAbout(reviews.GetOpen(), os.Stdin)
	}
	if err := c.emit(func(format string) (string, error) { return render.Reviews(reviews, format) }); err != nil || f.list {
		return err
	}
	return refusal.Invalid("nothing was accepted, since standard input is no terminal; " +
		"a person runs this at one, and CI passes fingerprints with `referee gate --accept FINGERPRINT`")
}

// review is a person's sitting over one code base.
type review struct {
	*call
	gate pb.GateServiceClient
	code inputs.Reviews
}

func (r review) revoke(fingerprint string) error {
	revoked, err := ask(r.ctx, r.gate.RevokeAcceptance, r.code.Revoke(fingerprint))
	if err != nil {
		return err
	}
	return r.emit(func(format string) (string, error) { return render.Revoked(revoked, format) })
}

// askAbout saves each answer as it is given, so that leaving early loses none.
func (r review) askAbout(open []*pb.OpenFinding, terminal io.Reader) error {
	if len(open) == 0 {
		_, err := fmt.Fprintln(r.stdout, "Nothing is open. Run the gate first, with the same folder and server.")
		return err
	}
	answers, accepted := bufio.NewScanner(terminal), 0
	for i, each := range open {
		// The question goes with the prompt, so that nobody is asked about what a redirection hides.
		fmt.Fprintf(r.stderr, "[%d/%d] %s", i+1, len(open), render.Question(each.GetFinding()))
		agrees, err := r.confirm(answers)
		if err != nil {
			return err
		}
		if agrees {
			if _, err := ask(r.ctx, r.gate.AcceptFinding, r.code.Accept(each.GetFinding().GetFingerprint())); err != nil {
				return err
			}
			accepted++
		}
		fmt.Fprintln(r.stderr)
	}
	_, err := fmt.Fprintf(r.stdout, "%d accepted, %d left open. Run the gate again for its verdict.\n", accepted, len(open)-accepted)
	return err
}

// confirm asks until it has a yes or a no. An empty line is a no, and so is the end of the input.
func (r review) confirm(answers *bufio.Scanner) (bool, error) {
	for {
		fmt.Fprint(r.stderr, "Accept it? [y/N] ")
		answered := make(chan string, 1)
		go func() { // A read from a terminal does not end with an interrupt.
			answers.Scan()
			answered <- strings.ToLower(strings.TrimSpace(answers.Text()))
		}()
		select {
		case <-r.ctx.Done():
			return false, exit{exitBlocked, "interrupted; the answers so far hold"}
		case answer := <-answered:
			switch answer {
			case "y", "yes":
				return true, nil
			case "", "n", "no":
				return false, nil
			}
		}
	}
}
