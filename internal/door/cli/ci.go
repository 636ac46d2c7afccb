package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/door/render"
)

type ciFlags struct {
	inputs.Check
	summary, sarif, category, acceptedBy, label string
}

func newCI(common *commonFlags) *cobra.Command {
	var f ciFlags
	command := &cobra.Command{
		Use:   "ci [FEATURE]",
		Short: "Run a check in a job of GitHub Actions, with annotations, a summary and SARIF",
		Long: `Referee's action runs this, once it has found the base and the maintainer's label. See referee init --ci github.
It prints the result of referee check and then the annotations, and exits as the check does.`,
		Example: `  referee ci --base origin/main --summary "$GITHUB_STEP_SUMMARY" --sarif referee.sarif`,
		Args:    atMostOne("feature", ""),
		RunE:    withCall(common, f.run),
	}
	flags := command.Flags()
	flags.StringVarP(&f.Dir, "dir", "C", "", "judge the project in this `folder` (default: the one around the working folder)")
	flags.StringVar(&f.Base, "base", "", "compare with this `revision` (default: the default branch)")
	flags.BoolVar(&f.Claimed, "claimed", true, "judge only what is ticked and what is broken")
	flags.StringVar(&f.summary, "summary", "", "add the report, as Markdown, to the end of this `file`")
	flags.StringVar(&f.sarif, "sarif", "", "write the report, as SARIF, to this `file`")
	flags.StringVar(&f.category, "category", "", "add this `name` to the code scanning category, to tell two jobs on one folder apart")
	flags.StringVar(&f.acceptedBy, "accepted-by", "", "for this run, take all that a person may accept as accepted by this `maintainer`")
	flags.StringVar(&f.label, "label", "", "say in the summary that a maintainer accepts with this `label`")
	return command
}

func (f *ciFlags) run(c *call, feature string) error {
	f.Feature, c.options.Category = feature, f.category
	if err := cmp.Or(outputs.CheckFile("sarif", f.sarif), outputs.CheckReplaceable("sarif", f.sarif, c.force)); err != nil {
		return err
	}
	report, err := f.judge(c)
	if err != nil {
		cause := "There is no verdict: " + render.Plain(classify(err).message)
		return cmp.Or(f.addToSummary("# Check\n\n"+markdown.Escape(cause)+"\n"), err)
	}
	texts := map[string]string{}
	for _, format := range []string{"text", "github", "markdown", "sarif"} {
		if texts[format], err = c.formatted(report, format); err != nil {
			return err
		}
	}
	if f.label != "" && render.Acceptable(report) != nil {
		texts["markdown"] += "\nA maintainer accepts the findings that have a fingerprint by adding the label " +
			markdown.Escape(f.label) + ". It covers no later push.\n"
	}
	_, err = io.WriteString(c.stdout, texts["text"]+render.FirstAnnotations(texts["github"]))
	if err = cmp.Or(err, f.addToSummary(texts["markdown"])); err == nil && f.sarif != "" {
		format, _ := render.ByName("sarif")
		err = outputs.SaveReport("sarif", f.sarif, texts["sarif"], format, c.force, c.tell)
	}
	return cmp.Or[error](err, exitFor(report))
}

// judge checks once more with what the maintainer has accepted. Accepted settings may bring new findings, and so a third check.
func (f *ciFlags) judge(c *call) (report *pb.Report, err error) {
	const mostChecks = 3
	for range mostChecks {
		if report, err = c.checkHere(&f.Check); err != nil {
			return nil, err
		}
		open := lists.Map(render.Acceptable(report), (*pb.Finding).GetFingerprint)
		if f.acceptedBy == "" || len(open) == 0 {
			break
		}
		f.Accept = append(f.Accept, open...)
	}
	for _, given := range render.Accepted(report) {
		if slices.Contains(f.Accept, given.GetFingerprint()) {
			given.AcceptedBy = inputs.ValidText(f.acceptedBy)
		}
	}
	return report, nil
}

func (f *ciFlags) addToSummary(text string) error {
	if f.summary == "" {
		return nil
	}
	file, err := os.OpenFile(f.summary, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return refusal.Invalid("--summary: %v", err)
	}
	return nil
}
