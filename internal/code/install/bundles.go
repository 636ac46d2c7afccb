package install

import "github.com/specreferee/referee/internal/base/lists"

// bundlerRecipe leaves alone a bundle that the machine already has. The setting that it writes tells later commands where the gems are.
func bundlerRecipe(at folder) *recipe {
	top := lists.Find(at.upward(), func(above folder) bool { return above.has("Gemfile") })
	if top.dir == "" || top != at && !at.has("spec", "test") || !at.has("lib", "app", "spec", "test", "config.ru") {
		return nil
	}
	r := &recipe{in: top, tool: "bundle", isNeedless: []string{"bundle", "check", "--dry-run"}}
	r.steps = [][]string{{"bundle", "config", "set", "--local", "path", "vendor/bundle"}, {"bundle", "install"}}
	if top.has("Gemfile.lock") {
		r.env = []string{"BUNDLE_FROZEN=true"}
	}
	return r
}

func composerRecipe(at folder) *recipe {
	if !at.has("composer.json") || at.has("vendor/autoload.php") {
		return nil
	}
	return &recipe{in: at, tool: "composer", steps: [][]string{{"composer", "install", "--no-interaction", "--no-progress"}}}
}
