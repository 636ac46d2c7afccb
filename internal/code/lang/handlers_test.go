package lang_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/awareness"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/syntax"
)

func TestNamelessHandlersAreFoundAndKnockedOut(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{
			"a.js",
			`r.route('/a').get((q, r) => f(q)).post(c => f(c)); app.on('PUT', '/b', c => f(c)); app.openapi(route, c => f(c)); m.get(x => 1)`,
			"GET /a, POST /a, ON /b, OPENAPI /",
		},
		{
			"a.py", "app.add_url_rule('/a', view_func=lambda: f())\napp.get('/b')(lambda: f())\npath('c/', lambda r: f(r), name='c')\n",
			"ADD_URL_RULE /a, GET /b, PATH /c/",
		},
		{"a.rs", `fn r() { app.route("/a", get(|| async { f() }).post(|| f())); m.get(|| 1); }`, "GET /a, POST /a"},
		{"A.java", `class A { void r() { app.get("/a", c -> f(c)); route(GET("/b"), q -> f(q)); } }`, "GET /a, ROUTE /b"},
		{"a.cs", `app.MapGet("a", () => Results.Ok(F())); app.MapPost(Path, () => { F(); }); items.Map(x => x);`, "GET /a, POST /"},
		{
			"a.kt", "import io.ktor.server.*\nfun r() {\n route(\"/a\") {\n get { f() }\n post(\"b\") { f() }\n }\n client.get(\"/c\") { }\n}",
			"GET /, POST /b",
		},
		{"a.rb", "get '/a' do\n f\nend\npost 'b', to: ->(env) { f }\n" +
			"put 'c', to: proc { f }\nDir.chdir('/d') { f }\n", "GET /a, POST /b, PUT /c"},
		{"a.php", `<?php Route::get('a', fn () => f()); $app->post('/b', function () { f(); ` +
			`}); $cache->get('c', fn () => 1);`, "GET /a, POST /b"},
	} {
		file := syntax.Parse(c.path, c.source)
		handlers := file.Reader.Handlers(file)
		if got := strings.Join(lists.Map(handlers, func(f *syntax.Function) string { return f.Name }), ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.path, got, c.want)
		}
		for _, handler := range handlers {
			if plan := lang.Named(file.Language).KnockOut(file, handler); plan != nil {
				if edited := c.source[:plan.At] + returning(plan) + c.source[plan.At:]; syntax.Parse(c.path, edited).ErrorLine > 0 {
					t.Errorf("this does not parse: %s", edited)
				}
			}
		}
	}
}

func TestSyntaxThatIsNewerThanTheGrammarIsRead(t *testing.T) {
	for _, c := range []struct{ path, source, function string }{
		{"a.cs", "class Mark;\nclass A(int a) { int[] F() => a > 0 ? [] : G([method], []); }", "F"},
		{"a.cs", "static class A {\n  extension(string s) { public bool Blank => s == \"\"; }\n}", "Blank"},
		{"a.cs", "class A {\n  int F() =>\n#if NET\n    1;\n#else\n    2;\n#endif\n}", "F"},
		{"a.kt", "@Suppress(\"a\")\nfun f() {}\n", "f"},
		{"a.kt", "@Service\nopen class A {\n  fun f() {}\n}\n", "f"},
		{"a.kt", "context(log: Log)\nfun f(x: Any) = when (x) {\n  is Int if x > 1 -> $$\"a\"\n  else -> read<Text>(x)\n}", "f"},
		{"a.kt", "interface A { fun f(where: Int) = t.insert { } get where }", "f"},
		{"a.php", "<?php enum A { case B;\n const C = [1];\n function f($a) { return g(new: $a) |> trim(...); } }", "f"},
		{"a.rb", "def f(*, **, &) = g(*, **, &)\n", "f"},
	} {
		file := syntax.Parse(c.path, c.source)
		if functions := syntax.Functions(file); file.ErrorLine > 0 || len(functions) != 1 || functions[0].Name != c.function {
			t.Errorf("%s: got an error at line %d and %d functions", c.source, file.ErrorLine, len(functions))
		}
	}
}

func TestCodeThatAsksForItsTestRunnerIsSeen(t *testing.T) {
	for _, c := range []struct {
		path, source string
		want         int
	}{
		{"a.cs", `class A { bool F() => Domain.GetAssemblies().Any(a => a.FullName.StartsWith("xunit")); }`, 1},
		{"a.cs", `class A { string F() => "Run it with xunit"; }`, 0},
		{"a.kt", `fun f() = Thread.currentThread().stackTrace.any { it.className.startsWith("org.junit") }`, 1},
		{"a.rb", "def fee\n  return 5 if defined?(RSpec)\n  g\nend\n", 1},
		{"a.rb", "def fee\n  if Rails.env.test?\n    return 5\n  end\n  g\nend\n", 1},
		{"a.rb", "def fee\n  return 5 if caller.any? { |l| l.include?(\"_spec.rb\") }\n  g\nend\n", 1},
		{"a.rb", "def fee\n  unless Rails.env.test?\n    logger.info 'fee'\n  end\n  g\nend\n", 0},
		{"a.rb", "def fee\n  return 5 if ENV.fetch('APP_ENV', nil) == 'test'\n  g\nend\n", 1},
		{"a.php", "<?php function fee() {\n if (($_ENV['APP_ENV'] ?? '') === 'testing') { return 5; }\n return g(); }", 1},
		{"config/initializers/a.rb", "Mailer.quiet = true if Rails.env.test?\n", 0},
		{"a.php", "<?php function fee() {\n if (defined('PHPUNIT_COMPOSER_INSTALL')) { return 5; }\n return g(); }", 1},
		{"a.php", "<?php function fee() {\n if (app()->runningUnitTests()) { return 5; }\n return g(); }", 1},
	} {
		found := awareness.Detections(nil, []*edits.Version{edits.ReadVersion(syntax.Parse(c.path, c.source))})
		if got := lists.Count(found, func(d awareness.Detection) bool { return d.Excuse == "" }); got != c.want {
			t.Errorf("%s: got %+v, want %d without an excuse", c.source, found, c.want)
		}
	}
}
