package ruby

import (
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

type texts = map[string]string

const cartFile = "lib/shop/cart.rb"

func TestSample(t *testing.T) {
	testenv.Tool(t, "rspec")
	testenv.Tool(t, "rubocop")
	inCart := func(old, text, at string) tooltest.Plant {
		return tooltest.Plant{Edits: []tooltest.Edit{{File: cartFile, Old: old, New: text}}, At: at}
	}
	failing := inCart("sum / 10", "sum / 5", "eq(18_000)")
	failing.File = "spec/cart_spec.rb"
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "ruby", FailingTest: failing,
		BuildError: inCart("@prices.sum", "@prices.sum)", "sum)"),
		LintError:  inCart("      sum = ", "      spare = 1\n      sum = ", "spare"),
		CoverageGap: inCart("    def total",
			"    def tax(cents)\n      cents *= 2\n      cents += 1\n      cents\n    end\n\n    def total", "*= 2"),
	}.Run(t)
}

func TestDetect(t *testing.T) {
	project := tooltest.Files(t, texts{
		"api/Gemfile": "", "api/app/a.rb": "", "api/test/a_test.rb": "", "api/test/dummy/Gemfile": "", "api/test/dummy/app/a.rb": "",
		"api/gems/pay/pay.gemspec": "", "api/gems/pay/lib/pay.rb": "", "api/engine/e.gemspec": "", "api/engine/spec/e_spec.rb": "",
		"docs/Gemfile": "", "docs/_plugins/a.rb": "", "kata/test/a_test.rb": "",
		"gem/a.gemspec": "", "gem/lib/a.rb": "", "lib/ab_test.rb.txt": "",
		"models/app/ab.rb": "",
	})
	if found := (Toolchain{}).Detect(project.Code); !slices.Equal(found, []string{"api", "api/engine", "gem", "kata"}) {
		t.Errorf("detected %q", found)
	}
}

func spec(body string) string {
	return "RSpec.describe 'A' do\n  it('first') { expect(1).to eq(1) }\n  " + body + "\nend\n"
}

func minitest(body string) string {
	return "require 'minitest/autorun'\nclass ATest < Minitest::Test\n  def test_first; assert true; end\n  " + body + "\nend\n"
}

func TestRunsThatMustNotPass(t *testing.T) {
	testenv.Tool(t, "rspec")
	const a, b = "spec/a_spec.rb", "test/a_test.rb"
	for name, c := range map[string]struct {
		tree texts
		want string
	}{
		"exit in an example":  {texts{a: spec("it('ends') { exit 0 }")}, "BLOCKED rspec stopped before its end*"},
		"exit in a spec file": {texts{a: spec("exit 0")}, "*"},
		"exit! in a test":     {texts{b: minitest("def test_ends; exit! 0; end")}, "BLOCKED minitest stopped before its end*"},
		"exit in a test file": {texts{b: minitest("exit 0")}, "FAIL " + b + ":4 SystemExit*"},
		"spec cannot load":    {texts{a: spec("require 'absent'")}, "FAIL " + a + ":3 *absent*"},
		"test cannot load":    {texts{b: minitest("require 'absent'")}, "FAIL " + b + ":4 LoadError*"},
		"hook fails":          {texts{a: spec("after(:context) { raise 'late' }")}, "FAIL " + a + ":3 *late*"},
		"test raises":         {texts{b: minitest("def test_nil; nil.size; end")}, "FAIL " + b + ":4 test_nil: NoMethodError*"},
		"exit code is reset":  {texts{a: "at_exit { exit! 0 }\n" + spec("it('no') { expect(1).to eq(2) }")}, "FAIL " + a + ":4 no: expected: 2*"},
		"gem is missing":      {texts{"Gemfile": "gem 'absent'", b: minitest("")}, "BLOCKED dependencies are not installed*bundle install`"},
		"runner not bundled":  {texts{"Gemfile": "", a: spec("")}, "BLOCKED rspec is not installed; add*"},
		"test-unit":           {texts{b: "require 'test/unit'"}, "BLOCKED some tests are for test-unit*"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := Toolchain{}.Test(t.Context(), tooltest.Files(t, c.tree))
			if tooltest.Says(t, outcome, c.want); !outcome.HasFailure() && outcome.Blocked == "" {
				t.Errorf("it passed: %+v", outcome)
			}
		})
	}
}

func TestNamesAndCoverage(t *testing.T) {
	testenv.Tool(t, "rspec")
	outcome := tooltest.Passes(t, Toolchain{}.Test(t.Context(), tooltest.Files(t, texts{
		".rspec": "--dry-run", "spec/a_spec.rb": spec(""), "lib/used.rb": "def used\n  1\nend\n", "lib/child.rb": "def child\n  1\nend\nchild\n",
		"lib/unused.rb": "def unused\n  1\nend\n", "lib/names.rb": "class Names; end\n",
		"test/a_test.rb": "require 'coverage'\nCoverage.start\nCoverage.result\nrequire 'used'\nrequire 'minitest/autorun'\n" +
			"describe 'A::B' do\n  describe('inner') { it('says \"é\"') { assert used && system('ruby', '-Ilib', '-erequire :child.to_s') } }\n" +
			"  it('waits') { skip }\nend\n",
	})))
	want := []toolchain.TestResult{
		{Name: "first", Suite: "A", Path: "spec/a_spec.rb", Status: toolchain.Skipped},
		{Name: "waits", Suite: "A::B", Path: "test/a_test.rb", Status: toolchain.Skipped, Message: "Skipped, no message given"},
		{Name: `says "é"`, Suite: "A::B > inner", Path: "test/a_test.rb", Status: toolchain.Passed},
	}
	if !slices.Equal(outcome.Tests, want) || len(outcome.Coverage) != 3 || int(tooltest.Percent(outcome.Coverage)) != 100*5/7 {
		t.Errorf("got %+v and %+v", outcome.Tests, outcome.Coverage)
	}
}

func TestForksNoticeNothingThatTheyDidNotRun(t *testing.T) {
	testenv.Tool(t, "ruby")
	project := tooltest.Files(t, texts{"lib/a.rb": "A = 1", "test/a_test.rb": minitest("def test_late; require 'a'; end")})
	broken := Toolchain{}.Test(t.Context(), tooltest.Fork(t, project, tooltest.Edit{File: "lib/a.rb", New: "def ("}))
	if !broken.DoesNotBuild || broken.Tests != nil {
		t.Errorf("got %+v", broken)
	}
	strays := tooltest.Edit{File: "test/a_test.rb", Old: "'a'", New: "'" + project.Abs("lib/a") + "'"}
	tooltest.Says(t, Toolchain{}.Test(t.Context(), tooltest.Fork(t, project, strays)), "BLOCKED *a.rb from the original folder*")
}

func TestSmokeAndWarnings(t *testing.T) {
	testenv.Tool(t, "rackup")
	project := tooltest.Files(t, texts{
		"a.gemspec": "", "lib/a.rb": "def a\n  spare = 1\n  1\nend\n", "config.ru": "run ->(_) { [200, {}, []] }",
		"bin/console": "#!/usr/bin/env ruby\nexit 1", "bin/tool": "#!/usr/bin/env ruby\nabort 'broken'",
	})
	tooltest.Says(t, Toolchain{}.Lint(t.Context(), project), "WARN lib/a.rb:2 assigned but unused variable - spare")
	started := Toolchain{}.Smoke(t.Context(), project)
	tooltest.Says(t, started, "FAIL bin/tool:1 ruby bin/tool --help exited with 1: broken")
	if !strings.Contains(started.Tool, "answered 200") {
		t.Errorf("got %+v", started)
	}
	if survey := (Toolchain{}).Survey(t.Context(), project); survey.Missing != nil || len(survey.Starts) != 2 {
		t.Errorf("got %+v", survey)
	}
}

func TestRailsIsServedOnlyWithAHealthRoute(t *testing.T) {
	testenv.Tool(t, "ruby")
	tree := texts{
		"Gemfile": "", "app/a.rb": "", "config/application.rb": "", "config/environment.rb": "abort 'no boot'", "bin/rails": "abort ARGV.first",
		"test/system/a_test.rb": "raise",
	}
	tooltest.Says(t, Toolchain{}.Smoke(t.Context(), tooltest.Files(t, tree)), "FAIL config/application.rb:1 *no boot")
	tree["config/routes.rb"] = `get "up" => "rails/health#show"`
	tooltest.Says(t, Toolchain{}.Smoke(t.Context(), tooltest.Files(t, tree)), "FAIL *the server did not stay up*rails server*server")
	tooltest.Passes(t, Toolchain{}.Test(t.Context(), tooltest.Files(t, tree)))
}

func TestMissingToolsAreNamed(t *testing.T) {
	project := tooltest.Sample(t, "ruby")
	tooltest.OnlyScripts(t, nil)
	tooltest.LacksTools(t, Toolchain{}, project)
}

func TestGemsOutsideTheRepositoryCount(t *testing.T) {
	testenv.Tool(t, "ruby")
	project := tooltest.Files(t, texts{"Gemfile": "gem 'a', path: '../a'", ".bundle/config": `BUNDLE_PATH: "/opt/gems"`})
	found := Toolchain{}.Describe(t.Context(), project)
	if !slices.Contains(found.Places, project.Abs("../a")) || !slices.Contains(found.Places, "/opt/gems") {
		t.Errorf("got %+v", found)
	}
}
