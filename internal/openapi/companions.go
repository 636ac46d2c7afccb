package openapi

import (
	"context"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/workspace"
	"github.com/specreferee/referee/internal/yamltree"
)

// ReferencedFiles lists the files that a document's references name, for a
// client to send along. A document that cannot be parsed names none: saying
// why is left to Load.
func ReferencedFiles(ctx context.Context, document *pb.Document) []string {
	text, err := workspace.Text(document)
	if err != nil || onlyLocalReferences(text) {
		return nil
	}
	root, _ := yamltree.Parse(ctx, document.GetPath(), text)
	var names []string
	eachString(root, func(_ *yamltree.Node, key, value string) {
		address, _, _ := strings.Cut(value, "#")
		if key != "$ref" || address == "" {
			return
		}
		if name, isFile := referencedFile(document.GetPath(), address); isFile {
			names = append(names, name)
		}
	})
	return names
}

// onlyLocalReferences spares the usual contract, which is one file, a second parse.
func onlyLocalReferences(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "$ref")
		if !found {
			return true
		}
		if text = strings.TrimLeft(rest, "\"': >-\n"); !strings.HasPrefix(text, "#") {
			return false
		}
	}
}
