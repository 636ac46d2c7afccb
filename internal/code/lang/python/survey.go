package python

import (
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey asks the project's interpreter which packages it has.
func (Toolchain) Survey(ctx context.Context, base *toolchain.Project) (survey toolchain.Survey) {
	p, wanted := open(ctx, base), []string{"pytest", "coverage"}
	app := p.findApp()
	if app != nil {
		server := map[bool]string{true: "flask", false: "uvicorn"}[app.isFlask]
		wanted = append(wanted, server)
		survey.Start(server+" "+p.module(app.file)+":"+app.name, true)
	}
	for _, command := range p.commands() {
		if app == nil || p.readsArguments(command.file) {
			survey.Start(command.target, false)
		}
	}
	if p.djangoSettings() != "" {
		wanted = append(wanted, "pytest-django")
	}
	var missing []string
	if blocked := p.ask(ctx, "missing", slices.Concat(wanted, p.requirements), &missing); blocked != "" {
		survey.Missing = append(survey.Missing, blocked)
	}
	hasFlake8 := p.configured("[flake8]", ".flake8", "setup.cfg", "tox.ini") != "" && p.find("flake8") != ""
	for tool, isRun := range map[string]bool{"ruff": !hasFlake8, "mypy": p.mypySettings() != "", "pyright": p.hasPyright()} {
		if isRun && p.find(tool) == "" {
			missing = append(missing, tool)
		}
	}
	if missing = distinct(missing); len(missing) > 0 {
		survey.Missing = append(survey.Missing, "packages are not installed; run "+p.install(strings.Join(missing, " ")))
	}
	return survey
}
