package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
)

// Installation is what a project's tools take from the machine, beside the environment and the programs on PATH.
type Installation struct {
	// Versions is what the tools say of themselves, since a program on PATH may only choose the real one.
	Versions string
	// Places holds the absolute paths of packages and settings, which need not exist.
	Places []string
	// IsUnknown says that a tool is there and did not answer, so no result can be kept.
	IsUnknown bool
}

// Describer is a Toolchain that knows its Installation. It writes nothing into the project.
type Describer interface {
	Describe(ctx context.Context, project *Project) Installation
}

// AskVersions runs a command that prints them. A tool that is missing has none.
func (p *Project) AskVersions(ctx context.Context, command proc.Command) Installation {
	result, err := proc.Run(ctx, p.Command(command))
	return Installation{Versions: result.Stdout, IsUnknown: !proc.IsMissing(err) && (err != nil || result.ExitCode != 0)}
}

// Lines gives the lines of Versions, for a tool that names its places there.
func (i Installation) Lines() []string {
	return strings.FieldsFunc(i.Versions, func(r rune) bool { return r == '\n' || r == '\r' })
}

// InHome gives a path in the user's home folder. Without one it is relative, and so no place.
func InHome(name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, name)
}
