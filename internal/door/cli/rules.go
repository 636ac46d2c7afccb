package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service/rules"
)

func newRules(common *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the rules that findings name, or explain one",
		Long:  "Explains the rule with an id, or lists those of an engine, those with a prefix, or all.",
		Example: `  referee rules stub.always-yes
  referee rules migration
  referee rules gate --format json`,
		Args: atMostOne("rule, prefix or engine", ""),
		ValidArgsFunction: func(_ *cobra.Command, _ []string, prefix string) (ids []string, _ cobra.ShellCompDirective) {
			for _, entry := range rules.Find(prefix) {
				ids = append(ids, entry.ID)
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: withCall(common, printRules),
	}
}

func printRules(c *call, name string) error {
	entries := rules.Find(name)
	if len(entries) == 0 {
		if near := rules.Near(name); len(near) > 0 {
			return refusal.Invalid("there is no rule %q; did you mean %s?", name, strings.Join(near, " or "))
		}
		return refusal.Invalid("there is no rule %q; `referee rules` lists them", name)
	}
	return c.emit(func(format string) (string, error) {
		switch format {
		case "json":
			return rules.JSON(entries)
		case "markdown":
			return rules.Markdown(entries), nil
		}
		return rules.Text(entries), nil
	})
}
