package golang

import (
	"context"

	"golang.org/x/mod/modfile"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Describe implements toolchain.Describer. go.sum answers for the modules, but for those that a folder replaces.
func (Toolchain) Describe(ctx context.Context, project *toolchain.Project) toolchain.Installation {
	found := project.AskVersions(ctx, goCommand(project, "env", "GOVERSION", "GOFLAGS", "GOEXPERIMENT", "GODEBUG", "GOOS", "GOARCH",
		"CGO_ENABLED", "CC", "CGO_CFLAGS", "CGO_LDFLAGS"))
	for _, module := range append(members(project.Code, project.Dir), project.Dir) {
		text, _ := project.Code.Read(module + "/go.mod") // The go command reports one that is missing or broken.
		if file, err := modfile.Parse("go.mod", []byte(text), nil); err == nil {
			for _, replaced := range file.Replace {
				found.Places = append(found.Places, replaced.New.Path)
			}
		}
	}
	text, _ := project.Code.Read(project.File("go.work"))
	if work, err := modfile.ParseWork("go.work", []byte(text), nil); err == nil {
		for _, used := range work.Use {
			found.Places = append(found.Places, used.Path)
		}
		for _, replaced := range work.Replace {
			found.Places = append(found.Places, replaced.New.Path)
		}
	}
	return found
}
