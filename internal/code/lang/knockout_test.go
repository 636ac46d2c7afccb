package lang_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/syntax"
)

func TestAFunctionIsKnockedOutWithConstantsOfItsType(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.go", "package a\nfunc f() (n int, ok bool, err error) { return g() }", "0, false, nil | 79, true, nil"},
		{"a.go", "package a\nfunc f() (*Cart, []string) { return g() }", "new(Cart), []string{}"},
		{"a.py", "def f(x) -> Optional[tuple[int, str]]:\n    return g(x)", `(0, "referee",) | (79, "referee",)`},
		{"a.py", "def f(x):\n    if x:\n        return None\n    return x.a > 1", "False | True"},
		{"a.py", "def f(x):\n    found = []\n    found.append(x)\n    return found", "[]"},
		{"a.py", "def f(x):\n    return g(x)\ndef g(x):\n    return {'size': len(x), 'saved': True}", "{'size': 79, 'saved': True}"},
		{"a.py", "def f(x):\n    return g(x)", "[] | 79"},
		{"a.py", "def f(x):\n    yield x", ""},
		{"a.js", "function f(a) { const name = a.trim(); return { ...a, ok: true, name }; }", `{ok: true, name: "referee"}`},
		{"a.js", "function f(req, res) { res.json(g(req)); }", "res.end()"},
		{"a.ts", "function f(a: A): Promise<boolean | null> { return g(a); }", "Promise.resolve(false) | Promise.resolve(true)"},
		{"a.rs", "fn f() -> io::Result<Option<String>> { g() }", `Ok(Some("referee".into()))`},
		{"a.rs", "fn f(a: u8) -> Size { if a > 1 { Size::Large } else { g() } }", "Size::Large"},
		{"a.php", "<?php\n/** @return bool */\nfunction f() { return g(); }", "false | true"},
		{"A.java", "class A { Optional<Long> f() { return g(); } }", "java.util.Optional.ofNullable(0L) | java.util.Optional.ofNullable(79L)"},
		{"a.cs", "class A { IActionResult F() { return G(); } }", "new global::Microsoft.AspNetCore.Mvc.OkResult()"},
		{"a.cs", "class A { async Task<(bool Ok, Cart Cart)> F() { return await G(); } }", "(false, default) | (true, default)"},
		{"a.cs", "class A { IQueryable<B> F() { return G(); } }", "global::System.Linq.Queryable.AsQueryable(new " +
			"global::System.Collections.Generic.List<B>())"},
		{"a.kt", "fun f(a: Int): Boolean { contract { g() }\n return h(a) }", "false | true"},
		{"a.kt", "fun f(a: Int) = g(a)", "Unit | 79 | \"referee\" | emptyList()"},
		{"a.rb", "def to_s\n  g\nend", "\"referee\""},
		{"a.rb", "def f(a)\n  if a\n    'a'\n  else\n    g\n  end\nend", "\"referee\""},
		{"a.php", "<?php function f(): mixed { g(); }", "null"},
		{"a.php", "<?php function f($a): ?bool { return g($a); }", "false | true"},
		{"a.php", "<?php class A { public float $b { get { return g(); } } }", "0.0 | 79.0"},
		{"a.php", "<?php class A { function __toString() { return g(); } }", "\"referee\""},
	} {
		file := syntax.Parse(c.path, c.source)
		plan := lang.Named(file.Language).KnockOut(file, syntax.Functions(file)[0])
		if got := strings.Join(plan.Constants, " | "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.source, got, c.want)
		}
		for _, code := range []string{plan.Return(plan.Constants[0]), plan.Throw} {
			if edited := c.source[:plan.At] + code + c.source[plan.At:]; syntax.Parse(c.path, edited).ErrorLine > 0 {
				t.Errorf("this does not parse: %s", edited)
			}
		}
	}
}
