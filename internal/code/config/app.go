package config

import "github.com/specreferee/referee/internal/base/yamltree"

func (p *parser) app(node *yamltree.Node) {
	app := &p.config.App
	p.mapping(node, fields{
		"env":       func(node *yamltree.Node) { app.Env = p.names("env", node) },
		"env_files": func(node *yamltree.Node) { app.EnvFiles = p.names("env_files", node) },
		"auth_env":  func(node *yamltree.Node) { app.AuthEnv = p.text(node, "the name of a variable") },
		"disposable": func(node *yamltree.Node) {
			var isSaid bool
			if app.IsDisposable, isSaid = node.Bool(); !isSaid {
				p.refuse(node, "disposable is true or false, not %s", node.Describe())
			}
		},
	})
}

func (p *parser) names(key string, node *yamltree.Node) (names []string) {
	if !node.IsList() && !node.IsNull() {
		p.refuse(node, "%s is a list of names, not %s", key, node.Describe())
	}
	for _, item := range node.Items() {
		names = append(names, p.text(item, "a name"))
	}
	return names
}
