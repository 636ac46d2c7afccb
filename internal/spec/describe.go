package spec

import (
	"context"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/description"
)

// describedMatter keeps a description low-confidence when it is read back from its file.
const describedMatter = "---\nconfidence: low\n---\n\n"

// Describe writes a plain description as a feature spec. The error is a refusal, or the context's.
func Describe(ctx context.Context, text string) (markdown string, err error) {
	if text, err = workspace.Text(workspace.TextDocument("the description", text)); err != nil {
		return "", err
	}
	draft, err := description.Read(ctx, text)
	if err != nil {
		return "", err
	}
	if draft.Empty() && !spelledRoute().MatchString(text) {
		return "", refusal.In(refusal.SourceInvalid, "", "nothing can be extracted from the description; looked for English that says "+
			`what someone can do ("Customers can place an order") or what a thing has ("An order has a total"), and for routes (GET /orders)`)
	}
	return describedMatter + draft.Markdown(), nil
}
