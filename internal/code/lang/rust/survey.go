package rust

import (
	"context"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey finds the programs by Cargo's usual layout. It runs no cargo, which may fetch a toolchain.
func (Toolchain) Survey(_ context.Context, project *toolchain.Project) (survey toolchain.Survey) {
	if survey.Need("cargo", install) {
		survey.Need("cargo-clippy", "run rustup component add clippy")
	}
	w := &workspace{project: project, texts: map[string]string{}, Root: project.Abs(".")}
	for _, name := range project.Files() {
		if doublestar.MatchUnvalidated("**/src/{main.rs,bin/*.rs,bin/*/main.rs}", name) {
			survey.Start("the program of "+name, isServer(w.programSource(name)))
		}
	}
	return survey
}

func isServer(source string) bool {
	return listens().MatchString(source) && !strings.Contains(strings.ToLower(source), "subcommand")
}
