//go:build !cgo

package gate_test

import (
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

const withoutCgo = "without cgo, so it parses only Go"

func oneTestPasses(t *testing.T) testenv.Tree {
	t.Helper()
	return testenv.NewTree(t, ".referee.yaml", junit, "results.xml", `<testsuite><testcase name="a"/></testsuite>`)
}

func TestWithoutCgoOtherLanguagesAreBlocked(t *testing.T) {
	for _, extension := range []string{".js", ".ts", ".py", ".rs", ".java"} {
		t.Run(extension, func(t *testing.T) {
			tree := oneTestPasses(t).Write(criteria, "## AC-1: Adds\n", "a"+extension, "a\n", "tests/aTest"+extension, "a\n")
			for _, id := range []string{"stub-keywords", "stub-bodies", "contract-parity", "acceptance", "tests"} {
				expectStopped(t, tree, id, withoutCgo)
			}
			expect(t, judge(t, tree, "file-size"), "PASS")
		})
	}
}

func TestWithoutCgoNothingElseGoesUnseen(t *testing.T) {
	for _, c := range []struct{ name, text, id string }{
		{"versions/a.py", "revision = 'a'\ndown_revision = None\n", "migrations"},
		{"migrations/0001_a.py", "import django\nclass Migration(M): pass\n", "migrations"},
		{"migrations/1_a.js", "exports.up = (knex) => knex.schema.dropTable('a')\n", "migrations"},
		{"a.vue", "<script>fetch('/films')</script>", "contract-parity"},
		{"client.gen.ts", "fetch('/films')", "contract-parity"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectStopped(t, testenv.NewTree(t, "s.go", goServer, c.name, c.text), c.id, withoutCgo)
		})
	}
	tree := oneTestPasses(t).Write("test_a.py", "def test_a(): assert a\n").Commit("first")
	tree.Git("rm", "--quiet", "test_a.py")
	expectStopped(t, tree, "tests", withoutCgo)
}

func TestWithoutCgoGoIsJudged(t *testing.T) {
	expect(t, judge(t, testenv.NewTree(t, "a.go", refund), "stub-bodies"), "FAIL stub-bodies=FAIL(stub@a.go:3)")
}
