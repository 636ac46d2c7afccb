package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/hook"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/door/wiring"
)

type initFlags struct {
	agents []string
	ci     string
}

func newInit() *cobra.Command {
	var f initFlags
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Say what a check would find here, and wire it into a coding agent or CI",
		Long: `Lists the specs, the projects, the tools that are missing and how the app starts. It builds and starts nothing.
With --agent or --ci it also writes the wiring. It adds to the settings that are there, and is safe to repeat.`,
		Example: "  referee init\n  referee init --agent claude --ci github",
		Args:    atMostOne("folder", ""),
		RunE:    runs(f.run),
	}
	flags := command.Flags()
	flags.StringSliceVar(&f.agents, "agent", nil, "check the work of these `agents` when they stop: "+strings.Join(hook.Names(), ", "))
	flags.StringVar(&f.ci, "ci", "", "check each pull request on this `system`: github")
	completeWith(command, "agent", hook.Names()...)
	completeWith(command, "ci", "github")
	return command
}

func (f *initFlags) run(command *cobra.Command, args []string) error {
	wish := wiring.Wish{GitHub: strings.EqualFold(f.ci, "github")}
	if command.Flags().Changed("ci") && !wish.GitHub {
		return refusal.NotOneOf("ci", f.ci, "github")
	}
	if command.Flags().Changed("agent") && len(f.agents) == 0 {
		return refusal.NotOneOf("agent", "", hook.Names()...)
	}
	for _, name := range lists.DistinctBy(f.agents, strings.ToLower) {
		agent, found := hook.Named(name)
		if !found {
			return refusal.NotOneOf("agent", name, hook.Names()...)
		}
		wish.Agents = append(wish.Agents, agent)
	}
	lines, err := wiring.Init(command.Context(), cmp.Or(strings.Join(args, ""), inputs.ProjectAround(".")), wish)
	if err != nil {
		return err
	}
	_, err = io.WriteString(command.OutOrStdout(), strings.Join(lists.Map(lines, render.LogLine), "\n")+"\n")
	return err
}
