package inputs

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
)

// Check holds the arguments of a check.
type Check struct {
	Dir, Feature, Base, Git, Commit string
	Claimed, NoCache                bool
	Exclude, Accept                 []string
}

// Check builds the request. It sets Dir to the project's folder, which the report's paths start from.
func (g Gatherer) Check(args *Check) (*pb.CheckFeatureRequest, error) {
	if args.Git == "" && g.Service != Elsewhere {
		args.findProject()
	}
	args.Dir = cmp.Or(args.Dir, ".")
	located := &pb.RunGateRequest{}
	if err := g.addWorkspace(located, Gate{Dir: args.Dir, Git: args.Git, Commit: args.Commit}); err != nil {
		return nil, err
	}
	request := &pb.CheckFeatureRequest{
		Workspace: &pb.CheckFeatureRequest_Path{Path: ValidText(located.GetPath())}, Feature: ValidText(args.Feature), Base: ValidText(args.Base),
		Claimed: args.Claimed, NoCache: args.NoCache, Exclude: lists.Map(args.Exclude, ValidText),
		Accept: lists.Filter(lists.Map(args.Accept, ValidText), func(fingerprint string) bool { return fingerprint != "" }),
	}
	if args.Git != "" {
		request.Workspace = &pb.CheckFeatureRequest_Git{Git: located.GetGit()}
	}
	return request, nil
}

// findProject takes a project's folder in the feature's place, and a call from deeper inside a project for one at its top.
func (args *Check) findProject() {
	if args.Dir != "" {
		return
	}
	if args.Feature == "." || args.Feature != "" && isProject(args.Feature) {
		args.Dir, args.Feature = args.Feature, ""
		return
	}
	_, err := os.Stat(args.Feature)
	isPath := err == nil
	args.Dir = ProjectAround(cmp.Or(map[bool]string{true: args.Feature}[isPath], "."))
	if isPath {
		dir, _ := filepath.Abs(args.Dir) // Without a working folder, the service says that the feature is not there.
		feature, _ := filepath.Abs(args.Feature)
		if inside, err := filepath.Rel(dir, feature); err == nil {
			args.Feature = filepath.ToSlash(inside)
		}
	}
}

// ProjectAround gives the nearest folder, at or above a path, that holds specs or a repository. It is "." if there is none.
func ProjectAround(path string) string {
	for dir := filepath.Clean(path); ; dir = filepath.Join(dir, "..") {
		absolute, err := filepath.Abs(dir)
		if err != nil || absolute == filepath.Dir(absolute) {
			return "."
		}
		if isProject(dir) {
			return dir
		}
	}
}

// isProject tells a project from OpenSpec's own folders and from one of documents, which have a folder of specs too.
func isProject(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	absolute, _ := filepath.Abs(dir)
	isOfTool := slices.Contains([]string{"openspec", ".kiro", "docs", "doc", ".autopus"}, filepath.Base(absolute)) ||
		filepath.Base(filepath.Dir(absolute)) == "changes"
	return slices.ContainsFunc([]string{".git", ".specify", ".kiro/specs", "openspec"}, has) ||
		workspace.IsFolder(filepath.Join(dir, "specs")) && !isOfTool
}
