package openapi

import (
	"context"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// Gather reads the files that a contract's references name, and those that
// they name. Where read gives no file, the reference is left to dangle.
func Gather(ctx context.Context, contract *pb.Document, read func(name string) (*pb.Document, error)) ([]*pb.Document, error) {
	files, seen := []*pb.Document{contract}, map[string]bool{CleanPath(contract.GetPath()): true}
	for i := 0; i < len(files); i++ {
		for _, name := range referencedFiles(ctx, files[i]) {
			if seen[name] {
				continue
			}
			seen[name] = true
			if file, err := read(name); err != nil {
				return nil, err
			} else if file != nil {
				files = append(files, file)
			}
		}
	}
	return files[1:], nil
}

// referencedFiles lists the files that a document's references name. One that
// cannot be parsed names none: saying why is left to Load.
func referencedFiles(ctx context.Context, document *pb.Document) []string {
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
		var isKey bool
		if text, isKey = strings.CutPrefix(strings.TrimLeft(rest, "\"' \t\n"), ":"); isKey && !isLocal(text) {
			return false
		}
	}
}

// isLocal reports whether a value plainly starts with "#". Outside quotes, that would be a comment before the value.
func isLocal(value string) bool {
	value = strings.TrimLeft(value, " \t\n")
	if folded, isFolded := strings.CutPrefix(value, ">-\n"); isFolded {
		return strings.HasPrefix(strings.TrimLeft(folded, " "), "#")
	}
	return strings.HasPrefix(value, `"#`) || strings.HasPrefix(value, "'#")
}
