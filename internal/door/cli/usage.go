package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/specreferee/referee/internal/base/lists"
)

// unusedFlags lists the common flags that mean nothing to a command. It refuses them, and its help leaves them out.
func unusedFlags(command *cobra.Command) []string {
	switch command.Name() {
	case "serve", "mcp", "hook":
		return []string{"server", "format", "output", "force", "quiet", "verbose"}
	case "init":
		return []string{"server", "format", "output", "force", "verbose"}
	case "ci":
		return []string{"server", "format", "output"}
	case "rules":
		return []string{"server"}
	}
	return nil
}

// explainUsage words help and wrong usage alike for every command, cobra's own too.
func explainUsage(root *cobra.Command) {
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		for _, name := range unusedFlags(command) {
			if command.Flags().Changed(name) {
				return fmt.Errorf("%s takes no --%s", command.Name(), name)
			}
		}
		return nil
	}
	root.SetFlagErrorFunc(explainFlag)
	printUsage := root.UsageFunc()
	root.SetUsageFunc(func(command *cobra.Command) error {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			flag.Hidden = flag.Hidden || slices.Contains(unusedFlags(command), flag.Name)
			if flag.Value.Type() == "bool" {
				flag.Value = struct{ pflag.Value }{flag.Value} // Without its IsBoolFlag method, pflag adds no "[=true|false]".
			}
		})
		return printUsage(command)
	})
	// Left alone, these answer a misspelt word with help and the exit code of a pass.
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "help" {
			command.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		} else if command.HasSubCommands() {
			command.Args, command.RunE = cobra.ArbitraryArgs, wantSubcommand
		}
	}
}

func wantSubcommand(command *cobra.Command, args []string) error {
	names := lists.Map(command.Commands(), (*cobra.Command).Name)
	if len(args) == 0 {
		return fmt.Errorf("name one of %s", strings.Join(names, ", "))
	}
	return fmt.Errorf("name one of %s, not %q", strings.Join(names, ", "), args[0])
}

// explainFlag suggests what a misspelt flag, or a long one with a single dash, may have meant.
func explainFlag(command *cobra.Command, err error) error {
	unknown, is := errors.AsType[*pflag.NotExistError](err)
	if !is {
		return err
	}
	typed, dashes := unknown.GetSpecifiedName(), "--"
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		typed, _, _ = strings.Cut(letters, "=")
		dashes = "-"
	}
	// cobra finds near names only among commands.
	names := &cobra.Command{SuggestionsMinimumDistance: 2}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(unusedFlags(command), flag.Name) {
			names.AddCommand(&cobra.Command{Use: flag.Name, Run: func(*cobra.Command, []string) {}})
		}
	})
	if near := names.SuggestionsFor(typed); len(near) > 0 {
		if slices.Contains(near, typed) {
			near = []string{typed}
		}
		return fmt.Errorf("there is no flag %s%s; did you mean --%s?", dashes, typed, strings.Join(near, " or --"))
	}
	return fmt.Errorf("there is no flag %s%s", dashes, typed)
}

// exactlyOne says which argument is wanted, where cobra would only count them. The advice is for one who gave more.
func exactlyOne(what, advice string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("name one %s", what)
		}
		return atMostOne(what, advice)(command, args)
	}
}

// atMostOne refuses an empty argument too: it is a variable that was not set, and the default would be judged in its place.
func atMostOne(what, advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return errors.New(strings.TrimSuffix(fmt.Sprintf("name one %s, not %d (%s); %s", what, len(args), quoteFirst(args), advice), "; "))
		case len(args) == 1 && args[0] == "":
			return fmt.Errorf("name one %s, not an empty argument", what)
		}
		return nil
	}
}

func noArguments(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes only flags, not %s", command.Name(), quoteFirst(args))
	}
	return nil
}

func quoteFirst(args []string) string {
	if len(args) > 3 {
		return quoteFirst(args[:3]) + " …"
	}
	return strings.Join(lists.Map(args, strconv.Quote), " ")
}

// exclusive refuses a command line that has both flags of a pair.
func exclusive(pairs ...[2]string) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		for _, pair := range pairs {
			if command.Flags().Changed(pair[0]) && command.Flags().Changed(pair[1]) {
				return fmt.Errorf("give --%s or --%s, not both", pair[0], pair[1])
			}
		}
		return nil
	}
}
