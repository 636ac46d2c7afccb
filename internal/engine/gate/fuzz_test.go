package gate_test

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

// sourceSeeds holds, for each language, a file's name, a test file's name and a text for both.
var sourceSeeds = [][3]string{
	{"migrations/1_a.go", "a_test.go", `package a
import (
	"net/http"
)
type B struct{ N int ` + "`json:\"n\"`" + ` }
func init() { goose.AddMigration(Save, nil); http.HandleFunc("GET /a/{id}", func(w http.ResponseWriter, r *http.Request) {}) }
// AC-1: TODO
func Save(b *B) error { http.Get(fmt.Sprintf("/b/%d", b.N)); return nil }
func TestA(t *testing.T) { for _, c := range []struct{ n string }{{"x"}} { t.Run(c.n, func(t *testing.T) { t.Skip() }) } }
`},
	{"migrations/1_a.ts", "a.test.ts", "import express from 'express';\nconst app = express(), r = express.Router();\napp.use('/v1', r);\n" +
		"r.get('/a/:id', async (req, res) => res.json({ ok: true }));\n" +
		"export class A extends B { @Get() save(x: T[]) { return fetch(`/v1/b/${x}`, { method: 'PUT' }); } }\n" +
		"export const up = (knex) => knex.raw('DROP TABLE a\\n');\n" +
		"describe.each([1])('AC-1 %s', () => { it.skip('a' + `b${1}`, () => expect(1).toBe(1)); });\n"},
	{"a.jsx", "a.test.js", "const { a, b = 1, ...c } = require('axios');\n" +
		"module.exports = function verify(t) { try { a.post('/x', {}); } catch {} return <p>{t}</p>; };\n"},
	{"migrations/1_a.py", "test_a.py", "import requests\nfrom fastapi import FastAPI\n" +
		"app = FastAPI()\nrevision = 'a'\ndown_revision = None\nclass TestA(B):\n    n: int = 1\n" +
		"    @app.get('/a/{id}')\n    def test_save(self, x: list[int]) -> B:\n        '''AC-1'''\n" +
		"        requests.get(f'/b/{x[0]}')\n        raise NotImplementedError\ndef upgrade():\n    op.drop_table('a')\n"},
	{"src/a.rs", "tests/a.rs", "use axum::{Router, routing::*};\n#[derive(Serialize)]\nstruct A { n: Option<u8> }\n" +
		"impl A { fn save(&self, x: u8) -> Router { todo!(); Router::new().route(&format!(\"/{}\", x), get(h)) } }\n" +
		"#[cfg(test)]\nmod t { #[test] fn ac_1() { assert!(true); } }\n"},
	{"A.java", "ATest.java", "import static a.B.c;\n@RestController @RequestMapping(\"/a\")\nclass A extends B { int n;\n" +
		"  @PostMapping(value = \"/b\") public boolean verify(@RequestBody A a) { return true; }\n  @Test @Disabled void ac1() {} }\n"},
}

// FuzzSource sends source of each language through every check that reads code.
func FuzzSource(f *testing.F) {
	tree := testenv.NewTree(f, ".autopus/specs/SPEC-1/acceptance.md", "## AC-1: Saves\n")
	for language, seed := range sourceSeeds {
		tree.Write(seed[0], "", seed[1], "")
		f.Add(uint8(language), seed[2])
	}
	code, err := codebase.Open(f.Context(), tree.Dir, codebase.Options{All: true})
	if err != nil {
		f.Fatal(err)
	}
	defer code.Close()
	criteria, err := acceptance.Load(f.Context(), code, acceptance.Choice{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		text = strings.ToValidUTF8(strings.NewReplacer("\r", "", "\x00", "").Replace(text), "?") // As workspace.Text gives it.
		for _, name := range sourceSeeds[int(language)%len(sourceSeeds)][:2] {
			file := syntax.Parse(name, text)
			result := judgeSource(t, code, criteria, file)
			if again := judgeSource(t, code, criteria, file); !proto.Equal(result, again) {
				t.Errorf("first %v, then %v", result, again)
			}
			for _, finding := range result.GetFindings() {
				if line := int(finding.GetLocation().GetLine()); line < 0 || line > strings.Count(text, "\n")+1 {
					t.Errorf("outside the file: %v", finding)
				}
			}
		}
	})
}

func judgeSource(t *testing.T, code *codebase.Codebase, criteria *acceptance.Criteria, file *syntax.File) *pb.CheckResult {
	t.Helper()
	result, err := check.Try(t.Context(), func(pass *check.Pass) error {
		if file.Unavailable != "" {
			return nil
		}
		bodies := listOf(stubs.Scan(file))
		stubs.CheckKeywords(pass, code, bodies)
		stubs.CheckBodies(pass, code, bodies, criteria.Cite(links.Gather(listOf(criteria.Linker().Scan(file)))))
		return errors.Join(
			testcases.CheckHygiene(t.Context(), pass, code, listOf(testcases.Scan(file)), true),
			migrations.Check(t.Context(), pass, code, listOf(migrations.Scan(file))),
			parity.Check(t.Context(), pass, code, listOf(outline.Scan(file)), func(string) string { return "" }, nil))
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func listOf[Facts any](facts *Facts) []*Facts {
	if facts == nil {
		return nil
	}
	return []*Facts{facts}
}
