// Package adopt takes a feature's routes from where they are already written: its plan, tasks and other
// files, a person's contract, and the code. It puts them in place of what was inferred from the spec.
package adopt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Folder holds a feature's contracts, beside its spec.
const Folder = "contracts"

// PageNames are the files beside a spec that may spell out routes, the most exact first.
// research.md is not among them: its routes are mostly other parties', and choices that were turned down.
func PageNames() []string {
	return []string{"design.md", "tasks.md", "plan.md", "proposal.md", "quickstart.md"}
}

// Label names a file from its feature's folder, so that no byte depends on where that lies.
func Label(name string) string {
	name = "/" + openapi.CleanPath(name)
	// A folder called contracts may also lie above the feature.
	if at := strings.LastIndex(strings.ToLower(name), "/"+Folder+"/"); at >= 0 && !isBesideSpec(name) &&
		strings.Count(name[at+1:], "/") <= FolderDepth {
		return name[at+1:]
	}
	return path.Base(name)
}

// FolderDepth is how many levels of Folder are read.
const FolderDepth = 2

func isBesideSpec(name string) bool {
	return slices.Contains(PageNames(), strings.ToLower(path.Base(name))) && !strings.EqualFold(path.Base(path.Dir(name)), Folder)
}

// IsSiblingSpec reports whether a file is taken for another spec of the same OpenSpec change.
func IsSiblingSpec(name string) bool { return strings.EqualFold(openapi.BaseName(name), "spec.md") }

// Pages picks the Markdown files that may spell out routes, in the order in which they are believed.
func Pages(files []*pb.Document) (pages []*pb.Document) {
	rank := func(file *pb.Document) int { return slices.Index(PageNames(), strings.ToLower(Label(file.GetPath()))) }
	for _, file := range files {
		label := strings.ToLower(Label(file.GetPath()))
		isOfContracts := strings.HasPrefix(label, Folder+"/") && path.Ext(label) == ".md" &&
			!text.OneOf(path.Base(label), "spec.md", "data-model.md", "contracts-summary.md")
		if rank(file) >= 0 || isOfContracts {
			pages = append(pages, file)
		}
	}
	slices.SortStableFunc(pages, func(a, b *pb.Document) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(Label(a.GetPath()), Label(b.GetPath())))
	})
	return pages
}

// MayBeContract goes by a file's name.
func MayBeContract(name string) bool {
	return text.OneOf(strings.ToLower(path.Ext(name)), ".yaml", ".yml", ".json")
}

var versionKey = lazy.Regexp(`(?m)(?:^|[{,])\s*["']?(?:openapi|swagger)["']?\s*:\s*["']?\d`)

// SaysContract reports whether a text declares itself an OpenAPI or Swagger document, be it well formed or not.
func SaysContract(content string) bool {
	return text.ContainsAny(content, "openapi", "swagger") && versionKey().MatchString(content)
}
