package basetests

import "testing"

func TestANewConditionAtTheTopCanEndATestUnseen(t *testing.T) {
	for _, c := range []struct {
		path, added, body string
		want              bool
	}{
		{"spec/a_spec.rb", "next unless ENV['SLOW']\n", "expect(fee(2)).to eq(50)", true},
		{"tests/ATest.php", "if (!getenv('SLOW')) { return; }\n", "$this->assertSame(50, fee(2));", true},
		{"a_test.go", "if testing.Short() {\nreturn\n}\n", "if Fee(2) != 50 {\nt.Fail()\n}", true},
		{"test_a.py", "if not SLOW:\n        return\n    ", "assert fee(2) == 50", true},
		{"a.test.ts", "if (isCold) warmUp();\n", "return expect(fee(2)).resolves.toBe(50);", false},
		{"a.test.ts", "const rate = () => { if (isCold) return 1; return 2; };\n", "expect(fee(2)).toBe(50);", false},
		{"a.test.ts", "if (isWindows) return context.skip();\n", "expect(fee(2)).toBe(50);", false},
	} {
		if got := newGuard(blockOf(t, c.path, c.body), blockOf(t, c.path, c.added+c.body)); got > 0 != c.want {
			t.Errorf("%q: got line %d", c.added, got)
		}
	}
}
