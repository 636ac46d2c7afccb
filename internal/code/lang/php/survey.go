package php

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey looks for the packages, the runner, a way to measure coverage and the linters.
func (Toolchain) Survey(ctx context.Context, base *toolchain.Project) (survey toolchain.Survey) {
	p := open(base)
	if survey.Need("php", installPHP) && !p.canMeasure(ctx) {
		survey.Missing = append(survey.Missing, noDriver)
	}
	if missing := p.notInstalled(); missing != "" || p.runner() == "" {
		survey.Missing = append(survey.Missing, cmp.Or(missing, noPHPUnit))
	}
	for _, l := range p.linters() {
		if p.installed(l.program) == "" {
			survey.Need(l.program, l.install())
		}
	}
	if p.health() != nil {
		survey.Start("php -S "+frontController, true)
	}
	for _, program := range p.programs() {
		survey.Start("php "+program, false)
	}
	return survey
}

// describeScript prints the version, and where settings, extensions and the system's libraries lie.
const describeScript = `echo implode("\n", array_merge([PHP_VERSION, PHP_BINARY, php_ini_loaded_file(), ini_get("extension_dir")],
	array_map("trim", explode(",", (string) php_ini_scanned_files())), explode(PATH_SEPARATOR, get_include_path())));`

// Describe implements toolchain.Describer. The vendor folder lies in the repository, and counts with that.
func (Toolchain) Describe(ctx context.Context, base *toolchain.Project) toolchain.Installation {
	found := base.AskVersions(ctx, proc.Command{Args: []string{"php", "-r", describeScript}})
	p := open(base)
	found.Places = append(found.Lines(), p.runner(), p.vendor("."))
	for _, global := range []string{".composer", ".config/composer"} {
		found.Places = append(found.Places, toolchain.InHome(filepath.Join(global, "vendor")))
	}
	return found
}
