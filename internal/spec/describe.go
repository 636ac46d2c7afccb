package spec

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/description"
)

// DescribedPath is the path of the source that Describe gives.
const DescribedPath = "spec.md"

// describedMatter keeps a description low-confidence when it is read back from its file.
const describedMatter = "---\nconfidence: low\n---\n\n"

// Describe writes a plain description as a feature spec, and gives that with
// what Read makes of it. The error is a refusal, or the context's.
func Describe(ctx context.Context, text string) (src *pb.Source, markdown string, err error) {
	if text, err = workspace.Text(workspace.TextDocument("the description", text)); err != nil {
		return nil, "", err
	}
	draft, err := description.Read(ctx, text)
	if err != nil {
		return nil, "", err
	}
	if draft.Empty() && !spelledRoute().MatchString(text) {
		return nil, "", refusal.In(refusal.SourceInvalid, "", "nothing can be extracted from the description; looked for English that says "+
			`what someone can do ("Customers can place an order") or what a thing has ("An order has a total"), and for routes (GET /orders)`)
	}
	markdown = describedMatter + draft.Markdown()
	if src, err = Read(ctx, workspace.TextDocument(DescribedPath, markdown)); err != nil {
		return nil, "", err
	}
	return src, markdown, nil
}
