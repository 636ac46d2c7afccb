package cli

import (
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/render"
)

// errDetached ends a command, with success, once the run's id is printed.
var errDetached = exit{code: exitPass}

// addRunFlags adds the flags by which an engine's call becomes a run that a server keeps.
func (f *commonFlags) addRunFlags(command *cobra.Command) {
	command.Flags().BoolVar(&f.detach, "detach", false, "print only the run's id, and leave the run to the server; needs --server")
	command.Flags().StringVar(&f.requestID, "request-id", "",
		"name the request with this `id`, so that a repeat gives the same run; needs --server")
}

func (f *commonFlags) checkRunFlags(command *cobra.Command) error {
	switch {
	case f.detach && f.server == "":
		return needsServer("--detach")
	case f.requestID != "" && f.server == "":
		return needsServer("--request-id")
	case !utf8.ValidString(f.requestID):
		return refusal.Invalid("--request-id must be UTF-8 text")
	case f.requestID != "" && isGiven(command, "fix-command"):
		return refusal.Invalid(
			"--fix-command judges again after each fix, and a repeat of --request-id would only give the first run; use one of them")
	case !f.detach:
		return nil
	}
	for _, conflict := range []struct{ flag, advice string }{
		{"check", "it compares the result with the files here"},
		{"fix-command", "it runs here after each failure"},
		{"assist", "what the model proposes is saved here"},
		{"save-contract", "the contract is in the report of `referee runs watch ID --format json`"},
		{"evidence", "use `referee runs watch ID --evidence DIR`"},
		{"report", "use `referee runs watch ID --format markdown`"},
		{"force", "use `referee runs watch ID --out DIR --force`"},
	} {
		if isGiven(command, conflict.flag) {
			return refusal.Invalid("--detach does not wait for the result, so it cannot go with --%s; %s", conflict.flag, conflict.advice)
		}
	}
	return nil
}

func isGiven(command *cobra.Command, name string) bool {
	flag := command.Flags().Lookup(name)
	return flag != nil && flag.Value.String() != flag.DefValue
}

func needsServer(flag string) error {
	return refusal.Invalid("%s needs a server; start `referee serve`, and name it with --server", flag)
}

func (c *call) printRunID(stream eventStream) error {
	event, err := stream.Recv()
	if err != nil {
		return err
	}
	id := event.GetDetached().GetId()
	if id == "" {
		return refusal.Invalid("the server does not keep runs, so it cannot take --detach")
	}
	if _, err := fmt.Fprintln(c.stdout, render.Plain(id)); err != nil {
		return err
	}
	return errDetached
}
