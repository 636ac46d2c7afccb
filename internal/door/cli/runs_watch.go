package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/door/render"
)

type watchFlags struct {
	out, evidence string
	after         int32
	patience      time.Duration
}

func newRunsWatch(common *commonFlags) *cobra.Command {
	var f watchFlags
	command := &cobra.Command{
		Use:   "watch ID",
		Short: "Follow a run to its end, print its report and exit with its code",
		Long: `Follows a run to its end, prints its report and exits with its code. If the server goes
away, it reconnects and goes on from the last event. Ctrl-C leaves the run as it is.`,
		Example: `  referee runs watch "$id"
  referee runs watch "$id" --out contracts
  referee runs watch "$id" --after 12 --reconnect-for 10m`,
		Args: exactlyOne("run id", ""),
		RunE: withRuns(common, f.run),
	}
	flags := command.Flags()
	flags.Int32Var(&f.after, "after", 0, "show only the events after this `number`")
	flags.DurationVar(&f.patience, "reconnect-for", defaultPatience, "give up when the server has not answered for this `duration`")
	flags.StringVar(&f.out, "out", "", "save a generation's files in this `folder`")
	flags.BoolVar(&common.force, "force", false, "with --out, --output or --evidence, replace files that a person wrote or edited")
	flags.StringVar(&f.evidence, "evidence", "", "keep a behavior run's transcripts and screenshots in this `folder`")
	return command
}

func (f *watchFlags) run(c *runsCall) error {
	switch {
	case f.after < 0 || f.patience < 0:
		return refusal.Invalid("--after and --reconnect-for cannot be negative")
	case c.force && f.out == "" && c.output == "" && f.evidence == "":
		return refusal.Invalid("--force goes with --out, --output or --evidence")
	}
	following := &follower{runs: c.client, shown: newProgress(c.stderr, c.quiet), patience: f.patience, id: c.id, last: f.after}
	report, err := f.follow(c, following)
	switch {
	case err != nil && c.ctx.Err() != nil:
		return exit{exitBlocked, "stopped watching; " + following.wayBack()}
	case err != nil:
		return err
	case f.out != "":
		return f.saveFiles(c.call, report)
	case f.evidence != "":
		return (&behaviorFlags{evidence: f.evidence}).deliver(c.call, report)
	}
	if report.GetGeneration() != nil && len(report.GetFiles()) > 0 {
		return c.conclude(report, nil, "To save the files, add: --out DIR")
	}
	return c.conclude(report, nil)
}

func (f *watchFlags) follow(c *runsCall, following *follower) (*pb.Report, error) {
	defer following.shown.clear()
	run, err := following.get(c.ctx)
	if err == nil {
		err = c.adopt(run)
	}
	if err == nil {
		err = f.checkOutputs(run.GetEngine())
	}
	if err != nil {
		return nil, err
	}
	following.lostAt = time.Time{}
	if run.GetState() == pb.RunState_RUN_STATE_QUEUED {
		following.shown.note("The run waits for a worker")
	}
	finished, err := following.watch(c.ctx)
	if err != nil {
		return nil, err
	}
	return reportOf(finished)
}

// checkOutputs refuses, before the wait, what could not be written after it.
func (f *watchFlags) checkOutputs(engine pb.Engine) error {
	switch {
	case f.out != "" && engine != pb.Engine_ENGINE_GENERATE:
		return refusal.Invalid("--out saves the files of a generate run, and this is a %s run", render.Word(engine))
	case f.evidence != "" && engine != pb.Engine_ENGINE_BEHAVIOR:
		return refusal.Invalid("--evidence keeps what a behavior run saw, and this is a %s run", render.Word(engine))
	}
	if err := outputs.CheckFolder("out", f.out); err != nil {
		return err
	}
	return outputs.CheckFolder("evidence", f.evidence)
}

func (f *watchFlags) saveFiles(c *call, report *pb.Report) error {
	src := report.GetGeneration().GetSource()
	folder := outputs.Folder{Path: f.out}
	// A description is itself among the files, and has no source on disk to protect.
	if !slices.ContainsFunc(report.GetFiles(), func(file *pb.Document) bool { return file.GetPath() == src.GetPath() }) {
		folder.Source = src.GetPath()
	}
	return (&generateFlags{}).save(c, report, &outputs.Generation{Folder: folder, Earlier: folder.EarlierFiles(src)})
}
