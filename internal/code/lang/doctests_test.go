package lang_test

import (
	"fmt"
	"testing"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

func TestADoctestIsATestOfItsFunction(t *testing.T) {
	for _, c := range []struct{ path, source, result, want string }{
		{"a.py", "class Cart:\n    def fee(self):\n        '''\n        >>> fee()\n        5\n        '''\n", "a.Cart.fee", "Cart.fee true 1"},
		{"a.py", "def fee():\n    '''\n    >>> fee()\n    '''\n", "a.coffee", "fee false 0"},
		{"a.py", "def test_connection():\n    assert ping()\n", "test_connection", ""},
		{"a.rs", "impl Cart {\n/// ```\n/// assert_eq!(fee(), 5);\n/// ```\n" +
			"#[inline]\nfn fee() {}\n}", "a.rs - a::Cart::fee", "Cart::fee true 1"},
		{"a.rs", "/// ```no_run\n/// assert!(fee());\n/// ```\nfn fee() {}", "a.rs - fee", ""},
	} {
		got, run := "", testcases.NewRun([]toolchain.TestResult{{Path: c.path, Name: c.result}})
		for _, test := range testcases.Scan(syntax.Parse(c.path, c.source)).Runnable() {
			got += fmt.Sprint(test.Name, " ", test.Asserts, " ", len(run.Of(test)))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.source, got, c.want)
		}
	}
}
