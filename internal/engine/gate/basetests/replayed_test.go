package basetests

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/edits"
)

func TestAnAssertionThatOnlyLooksLooserIsNot(t *testing.T) {
	for _, c := range []struct {
		path, old, now string
		isLooser       bool
	}{
		{"a.test.ts", "assert.equal(fee(-1), 50);", "assert.throws(() => fee(-1));", false},
		{"a.test.ts", "expect(fee(-1)).toBe(50);", "expect(() => fee(-1)).toThrow();", false},
		{"a.test.ts", "expect(fee(2)).toBe(50);", "expect(() => fee(2)).not.toThrow();", true},
		{"a.test.ts", "assert.equal(m[1], 'a');", "assert.equal(match[1], 'a');", false},
		{"a.test.ts", "assert.equal(m[1], 'a');", "assert.match(m[1], /a/);", true},
		{"test_a.py", "assert loan.fee == 50", "assert instance.fee == 50", false},
		{"test_a.py", "assert list(fees) == [50]", "assert [f.cents for f in fees] == [50]", false},
		{"test_a.py", "assert list(fees) == [50]", "assert 50 in [f.cents for f in fees]", true},
	} {
		if got := blockOf(t, c.path, c.now).assertions[0].isLooserThan(blockOf(t, c.path, c.old).assertions[0]); got != c.isLooser {
			t.Errorf("%q to %q: isLooserThan = %v", c.old, c.now, got)
		}
	}
}

func TestAFurtherAssertionIsNoWayAroundATest(t *testing.T) {
	const asserts = "if Fee(2) != 50 {\nt.Fail()\n}\n"
	old := blockOf(t, "a_test.go", asserts)
	if added := edits.Without(blockOf(t, "a_test.go", asserts+"UseOldFees()\n"+asserts).detours(), old.detours()); added != nil {
		t.Errorf("got the detours %v", added)
	}
	now := blockOf(t, "a_test.go", "t.Log(1)\nif isLate {\n"+asserts+"}")
	if source, line := newDetour(old, now); source != "if isLate {" || line != 5 {
		t.Errorf("got %q at line %d", source, line)
	}
}

func TestWhichRemovalsDropACase(t *testing.T) {
	const (
		table = "for day in [1, 7]:\n        if day in {3, 4}:\n            continue\n        assert fee(day)"
		pair  = "check(\n['a'],\n['a']\n)"
	)
	for _, c := range []struct {
		path, text, old, now string
		want                 bool
	}{
		{"test_a.py", table, "1, 7", "1", true},
		{"test_a.py", table, "3, 4", "3", false},
		{"test_a.py", table, "if day in {3, 4}:\n            continue\n        ", "", false},
		{"a.test.ts", pair, "['a']\n)", "[]\n)", false},
	} {
		old, now := blockOf(t, c.path, c.text), blockOf(t, c.path, strings.Replace(c.text, c.old, c.now, 1))
		if got := newEdit(old, old, now).dropsCase(); got != c.want {
			t.Errorf("%q to %q: dropsCase = %v", c.old, c.now, got)
		}
	}
}
