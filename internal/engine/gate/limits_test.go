package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

const goServer = "package sums\n\nimport \"net/http\"\n\nfunc init() { http.HandleFunc(\"GET /books\", books) }\n"

// expectStopped wants a refusal or a blocked check, which gives the reason.
func expectStopped(t *testing.T, tree testenv.Tree, id, reason string) {
	t.Helper()
	report, err := try(t, tree.Dir, &pb.RunGateRequest{Only: []string{id}})
	said := evidence(report, id)
	if err != nil {
		said = err.Error()
	} else if report.GetVerdict() != pb.Verdict_VERDICT_BLOCKED {
		t.Errorf("%s: got %v", id, report.GetVerdict())
	}
	if !strings.Contains(said, reason) {
		t.Errorf("%s: got %q, want %q", id, said, reason)
	}
}

func TestHugeFilesNeverPass(t *testing.T) {
	for _, c := range []struct{ name, id string }{
		{".referee.yaml", "file-size"},
		{criteria, "acceptance"},
		{"openapi.yaml", "contract-parity"},
		{"db/2_a.sql", "migrations"},
		{"m/1_a.up.sql", "migrations"},
		{"migrations/0001_a.py", "migrations"},
		{"a.ts", "stub-bodies"},
		{"a.go", "contract-parity"},
		{"a.c", "file-size"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := testenv.NewTree(t, "s.go", goServer, "db/1_a.sql", "-- +goose Up\n", c.name, "\n").Commit("first")
			if err := os.Truncate(filepath.Join(tree.Dir, c.name), testenv.HugeBytes); err != nil {
				t.Fatal(err)
			}
			expectStopped(t, tree, c.id, "limit of 64 MiB")
		})
	}
}

func TestALargeFileWithASmallTreeIsRead(t *testing.T) {
	report := judge(t,
		testenv.NewTree(t, "a.py", "DATA = '"+strings.Repeat("a", 2<<20)+"'\ndef save_order(order):\n    pass\n"), "stub-bodies")
	expect(t, report, "FAIL stub-bodies=FAIL(stub@a.py:2)")
}

func TestFilesPastALimitNeverPass(t *testing.T) {
	nest := func(opening, closing string) string {
		return strings.Repeat(opening, 5000) + "1" + strings.Repeat(closing, 5000)
	}
	const api = "openapi: 3.0.3\npaths: {}\n"
	for _, c := range []struct{ name, text, id, reason string }{
		{".referee.yaml", testenv.AliasBomb(), "file-size", "limit"},
		{".referee.yaml", testenv.DeepNesting(), "file-size", "limit"},
		{"openapi.yaml", api + testenv.AliasBomb(), "contract-parity", "limit"},
		{"openapi.yaml", api + "x-a: " + testenv.DeepNesting(), "contract-parity", "limit"},
		{criteria, nest("> ", ""), "acceptance", "limit"},
		{"migrations/1_a.sql", "SELECT " + nest("(", ")"), "migrations", "limit of 200 levels"},
		{"migrations/1_a.sql", nest("/* ", " */"), "migrations", "limit of 200 levels"},
		{"db/migrate/1_a.rb", "a = " + nest("[\n", "]"), "migrations", "limit of 200 levels"},
		{"db/migrate/1_a.rb", nest("reversible do\n", "\nend"), "migrations", "limit of 200 levels"},
		{"a.rs", nest("/*", "*/"), "stub-bodies", "limit of 2000 levels"},
		{"migrations/1_a.js", "exports.up = (knex) => " + nest("(", ")"), "migrations", "limit of 2000 levels"},
		{"a.go", "package a\nvar a = " + nest("(", ")"), "stub-bodies", "limit of 2000 levels"},
		{"a.go", "package a\nvar a = " + nest("1+", ""), "stub-keywords", "limit of 2000 levels"},
		{"a.go", "package a\nvar a = " + strings.Repeat("-+", 60_000) + "1", "stub-bodies", "limit of 2000 levels"},
		{"a.js", testenv.DeepNesting(), "stub-bodies", "limit of 2000 levels"},
		{"a.ts", nest("f(", ""), "stub-bodies", "limit of 2000 levels"},
		{"a.py", nest("lambda: ", ""), "stub-bodies", "limit of 2000 levels"},
		{"a.rs", "fn a() " + nest("{", "}"), "stub-bodies", "limit of 2000 levels"},
		{"A.java", "class A { int a = " + nest("(", ")") + "; }", "contract-parity", "limit of 2000 levels"},
		{"a.vue", "<script>" + nest("[\n", "]") + "</script>", "contract-parity", "limit of 2000 levels"},
		{"a.py", strings.Repeat("a = 1\n", 200_000), "stub-bodies", "limit of 1 MiB for Python"},
		{"a.gen.ts", strings.Repeat("fetch('/a')\n", 100_000), "contract-parity", "limit of 1 MiB for TypeScript"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectStopped(t, testenv.NewTree(t, "s.go", goServer, c.name, c.text), c.id, c.reason)
		})
	}
}
