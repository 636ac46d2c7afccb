package javascript

import (
	"context"
	"slices"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey reads the manifests of the package and its members.
func (Toolchain) Survey(_ context.Context, base *toolchain.Project) (survey toolchain.Survey) {
	p := open(base)
	if survey.Need("node", installNode) {
		survey.Need("npm", installNode+" with npm")
	}
	var missing []string
	for _, each := range append([]*project{p}, p.members...) {
		missing = append(missing, slices.DeleteFunc(each.declared(), each.hasModule)...)
		for _, command := range leaves(each.Bin) {
			survey.Start(p.Local(each.File(command)), false)
		}
		if each.isServer() {
			survey.Start("the start script of "+each.File("package.json")+" ("+each.Scripts["start"]+")", true)
		}
	}
	if blocked := (toolchain.Outcome{}).BlockedByMissing(missing, installDependencies).Blocked; blocked != "" {
		survey.Missing = append(survey.Missing, blocked)
	}
	return survey
}
