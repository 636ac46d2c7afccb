package cli

import (
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/service"
)

type checkFlags struct {
	inputs.Check
	acceptsLinks bool
}

func newCheck(common *commonFlags) *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check [FEATURE]",
		Short: "Say whether a feature is done, requirement by requirement",
		Long: `Finds the feature's spec, checks its contract, builds and tests the code, starts the app and probes it.
Each requirement is then done, broken or unproven, and the result ends with what to do next.
It works in a copy, and runs the project's code, so run it only on code that you would run yourself.

FEATURE is a name, a number or a path. Without it, the feature that is being worked on is judged, or else all.`,
		Example: `  referee check
  referee check 001-orders -o check.html
  referee check --claimed --base origin/main`,
		Args: atMostOne("feature", ""),
		RunE: withCall(common, f.run),
	}
	flags := command.Flags()
	flags.StringVarP(&f.Dir, "dir", "C", "", "judge the project in this `folder` (default: the one around the working folder)")
	flags.StringVar(&f.Base, "base", "", "compare with this `revision` (default: the default branch)")
	flags.BoolVar(&f.Claimed, "claimed", false, "for work in progress: judge only what is ticked and what is broken")
	flags.BoolVar(&f.acceptsLinks, "accept-links", false, "save the suggested links as pins, and judge again with them")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out the files that match this `pattern`, as in .gitignore (repeatable)")
	flags.StringSliceVar(&f.Accept, "accept", nil, "for this run, take the findings with these `fingerprints` as accepted by a person")
	flags.BoolVar(&f.NoCache, "no-cache", false, "run everything afresh, and keep no result")
	flags.StringVar(&f.Git, "git", "", "have the server fetch the repository at this `URL`; --dir is then a folder in it")
	flags.StringVar(&f.Commit, "commit", "", "with --git, the full `hash` of the commit to judge")
	common.addRunFlags(command)
	return command
}

func (f *checkFlags) run(c *call, feature string) error {
	f.Feature = feature
	if err := c.checkGitFlags(f.Git, f.Commit); err != nil {
		return err
	}
	if f.acceptsLinks && (f.Git != "" || c.requestID != "" || c.gatherer().Service == inputs.Elsewhere) {
		return refusal.Invalid("--accept-links changes the files here and judges them again, so it cannot go with --git, --request-id " +
			"or a server on another machine")
	}
	request, err := c.gatherer().Check(&f.Check)
	if err != nil {
		return err
	}
	c.judges(f.Dir, request.GetPath())
	request.Detach, request.RequestId = c.detach, c.requestID
	c.policy = service.Policy{Roots: []string{request.GetPath()}, AllowExec: true}
	report, err := callEngine(c, pb.NewCheckServiceClient, pb.CheckServiceClient.CheckFeature, request)
	if links := report.GetFeature().GetSuggestions(); f.acceptsLinks && len(links) > 0 {
		var saved []string
		if saved, err = outputs.SaveLinks(c.ctx, f.Dir, links, nil); err == nil {
			c.tell("Saved " + check.Count(len(links), "link") + " in " + strings.Join(saved, ", "))
			report, err = callEngine(c, pb.NewCheckServiceClient, pb.CheckServiceClient.CheckFeature, request)
		}
	}
	if err != nil {
		return err
	}
	return c.conclude(report, nil)
}
