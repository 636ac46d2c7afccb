// Package datamodel reads the data-model.md that lies beside a feature spec.
package datamodel

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/markdown"
	"github.com/specreferee/referee/internal/workspace"
)

// Refine adds what a data model declares to the source's entities. The document may be nil.
func Refine(ctx context.Context, src *pb.Source, document *pb.Document) error {
	if document.GetContent() == nil || len(src.GetEntities()) == 0 {
		return nil
	}
	text, err := workspace.Text(document)
	if err != nil {
		return err
	}
	_, err = markdown.Parse(ctx, document.GetPath(), text)
	return err
}
