package gate_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// part is a file, or with # in its name many, whose item is written once for each number.
type part struct{ name, head, item, tail string }

const (
	express  = "import express from 'express';\nconst app = express();\n"
	criteria = ".autopus/specs/SPEC-1/acceptance.md"
	// junit stands in for a test runner, so that only the gate's own work is measured.
	junit = "commands: {tests: 'cp results.xml \"$REFEREE_JUNIT\"'}"
)

var shapes = []struct {
	name, checks string
	size         int
	parts        []part
}{
	{"files", "file-size,stub-keywords,stub-bodies,contract-parity,migrations", 300, []part{
		{name: "p#/a.go", item: sums}, {name: "p#/a.py", item: "from . import a\nimport a\nclass A(B):\n" +
			"    def save(self, x):\n        pass\nclass B:\n    def save(self, x):\n        return a.b(x)\n"},
	}},
	{"go-file", "stub-keywords,stub-bodies,contract-parity", 1000, []part{
		{"a.go", "package a\nimport \"net/http\"\n", "// TODO\nfunc (a *A) Save#(x int) error { return nil }\n", ""},
	}},
	{"python-file", "stub-keywords,stub-bodies,contract-parity", 500, []part{
		{"a.py", "class A(B):\n", "    def save_#(self, x):\n        pass\n", ""},
	}},
	{"one-function", "stub-bodies,contract-parity", 500, []part{
		{"a.go", "package a\nimport \"net/http\"\nfunc Save(x int) {\n", "// for now\nv# := x; log.Print(v#)\n", "}\n"},
		{"a.ts", "function save(x) {\n", "// api\nconst v# = x; console.log(v#);\n", "}\n"},
	}},
	{"waivers", "stub-bodies", 1000, []part{{"a.go", "package a\n", "// referee:ignore migrations no\n" +
		"// referee:ignore stub-bodies by post\nfunc Save#(x int) error { return nil }\n", ""}}},
	{"routes", "contract-parity", 400, []part{{
		"s.ts", express, "app.get('/r#/:id/items', h);\n", "",
	}, {"c.ts", "", "fetch(`/r#/${id}/items`);\n", ""}}},
	{"unserved-calls", "contract-parity", 400, []part{{
		"s.ts", express, "app.get('/r#/items', h);\n", "",
	}, {"c.ts", "", "fetch(`/x#/${word}/items`);\n", ""}}},
	{"calls-below-a-base", "contract-parity", 400, []part{{
		"s.ts", express, "app.get('/api/r#/items', h);\n", "",
	}, {"c.ts", "", "fetch(`${base}/r#/items`);\n", ""}}},
	{"one-route", "contract-parity", 400, []part{{"s.ts", express, "app.get('/items', h);\n", ""}, {"c.ts", "", "fetch('/items');\n", ""}}},
	{"hidden-routes", "contract-parity", 400, []part{
		{"s.ts", express + "import lib from 'lib';\n", "app.get('/r#', h); app.use('/l#', lib()); app.use('/m#', load());\n", ""},
		{"c.ts", "", "fetch('/x#');\n", ""},
	}},
	{"go-routes", "contract-parity", 400, []part{
		{"s.go", "package a\nimport \"github.com/gorilla/mux\"\nfunc f() {\n" +
			"r := mux.NewRouter()\n", "r.HandleFunc(\"/r#\", h).Methods(\"GET\")\n", "}\n"},
		{"c.go", "package a\nimport \"net/http\"\nfunc g() {\n", "http.Get(\"http://localhost/r#\")\n", "}\n"},
	}},
	{"operations", "contract-parity", 300, []part{
		{"s.ts", express, "app.get('/r#/items', h);\n", ""},
		{"openapi.yaml", "openapi: 3.0.3\n" +
			"info: {title: a, version: '1'}\npaths:\n", "  /r#/items: {get: {responses: {'200': {description: OK}}}}\n", ""},
	}},
	{"fields", "contract-parity", 1000, []part{
		{"s.py", "from fastapi import FastAPI\nfrom pydantic import BaseModel\napp = FastAPI()\n" +
			"class A(BaseModel):\n", "    f#: int\n", "@app.post('/a')\ndef a(a: A): return a\n"},
		{"c.ts", "fetch('/a', {method: 'POST', body: JSON.stringify({\n", "f#: 1,\n", "})});\n"},
	}},
	{"covered-criteria", "acceptance", 400, []part{
		{criteria, "", "## AC-#: Saves an order\n", ""},
		{name: ".referee.yaml", head: junit},
		{"a.test.js", "", "// SPEC-1\nit('AC-# saves', () => expect(a).toBe(1));\n", ""},
		{"results.xml", "<testsuite>", `<testcase name="AC-# saves" file="a.test.js"/>`, "</testsuite>"},
	}},
	{"table-tests", "acceptance", 400, []part{
		{criteria, "", "## AC-#: Saves an order\n", ""},
		{name: ".referee.yaml", head: junit},
		{"a_test.go", "package a\nfunc TestA(t *testing.T) {\n", "t.Run(\"AC-#\", func(t *testing.T) { t.Fail() })\n", "}\n"},
		{"results.xml", "<testsuite>", `<testcase name="TestA/AC-#" file="a_test.go"/>`, "</testsuite>"},
	}},
	{"uncovered-criteria", "acceptance", 400, []part{
		{criteria, "", "- AC-#: Saves an order for a member\n", ""},
		{"a_test.go", "package a\n", "func TestSavesOrder#(t *testing.T) { t.Fail() }\n", ""},
	}},
	{"migrations", "migrations", 500, []part{
		{name: "m/#_a.up.sql", item: "DROP TABLE t#;"}, {name: "m/#_a.down.sql", item: "CREATE TABLE t#();"},
	}},
	{"one-migration", "migrations", 1000, []part{
		{"migrations/1_a.sql", "", "DROP TABLE t#; /* /* */ DELETE FROM u#;\n", ""},
		{"db/migrate/1_a.rb", "def change\n", "  remove_column :a, :c#\n", "end\n"},
	}},
}

func treeOf(tb testing.TB, parts []part, size int) testenv.Tree {
	tb.Helper()
	tree := testenv.NewTree(tb)
	for _, p := range parts {
		var items strings.Builder
		for i := 1; i <= size; i++ {
			if item := strings.ReplaceAll(p.item, "#", strconv.Itoa(i)); strings.Contains(p.name, "#") {
				tree.Write(strings.ReplaceAll(p.name, "#", strconv.Itoa(i)), item)
			} else {
				items.WriteString(item)
			}
		}
		if !strings.Contains(p.name, "#") {
			tree.Write(p.name, p.head+items.String()+p.tail)
		}
	}
	return tree
}

// BenchmarkScale runs the checks of files as attempts at a task, so that the state kept of their findings counts too.
func BenchmarkScale(b *testing.B) {
	for _, shape := range shapes {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", shape.name, times), func(b *testing.B) {
				b.Setenv("XDG_STATE_HOME", b.TempDir())
				tree := treeOf(b, shape.parts, times*shape.size)
				b.ReportAllocs()
				for b.Loop() {
					report, err := try(b, tree.Dir, &pb.RunGateRequest{Only: strings.Split(shape.checks, ","), Task: "scale", DebtFile: new(string)})
					if err != nil || report.GetVerdict() == pb.Verdict_VERDICT_BLOCKED {
						b.Fatal(report, err)
					}
				}
			})
		}
	}
}
