package ruby

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey asks Ruby for the bundle and the test runners.
func (Toolchain) Survey(ctx context.Context, base *toolchain.Project) (survey toolchain.Survey) {
	p := open(base)
	if args, _ := p.server(); args != nil {
		survey.Start(args[0], true)
	}
	for _, program := range p.programs() {
		survey.Start(program, false)
	}
	if !survey.Need("ruby", installRuby) {
		return survey
	}
	asking := job{name: "survey"}
	for _, j := range p.testJobs() {
		asking.args = append(asking.args, map[string]string{"rspec": "rspec/core", "minitest": "minitest"}[j.name])
	}
	if blocked := p.do(ctx, "ruby", asking).Blocked; blocked != "" {
		survey.Missing = append(survey.Missing, blocked)
	}
	if program, gem := p.linter(); program != "" && !p.bundles(gem) {
		survey.Need(program, "install it with `gem install "+gem+"`")
	}
	return survey
}

// gemPlace matches where Bundler is told to keep gems, and a gem that the Gemfile or its lock takes from a folder.
var gemPlace = lazy.Regexp(`(?m)(?:^BUNDLE_(?:PATH|LOCAL__\w+): |^PATH\r?\n  remote: |\bpath(?::| =>)? +)["']?([^"'\r\n]+)`)

// Describe implements toolchain.Describer.
func (Toolchain) Describe(ctx context.Context, base *toolchain.Project) toolchain.Installation {
	found := base.AskVersions(ctx, proc.Command{Args: []string{"ruby", "-e", "puts RUBY_DESCRIPTION, Gem.path, $LOAD_PATH"}})
	found.Places = append(found.Lines(), os.Getenv("BUNDLE_PATH"))
	for _, name := range []string{".bundle/config", ".rspec", ".config/rspec", ".rubocop.yml", ".config/rubocop", ".standard.yml"} {
		found.Places = append(found.Places, toolchain.InHome(name))
	}
	gemfile := open(base).gemfile
	top := filepath.Join(base.Code.Dir, path.Dir(gemfile))
	for _, file := range []string{
		toolchain.InHome(".bundle/config"), filepath.Join(top, ".bundle/config"),
		filepath.Join(base.Code.Dir, gemfile), filepath.Join(base.Code.Dir, gemfile+".lock"),
	} {
		content, _ := contain.ReadFile(file) // Each may be missing.
		for _, match := range gemPlace().FindAllStringSubmatch(string(content), -1) {
			if !filepath.IsAbs(match[1]) {
				match[1] = filepath.Join(top, match[1])
			}
			found.Places = append(found.Places, match[1])
		}
	}
	return found
}
