package knockout_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/syntax"
)

func TestSites(t *testing.T) {
	for _, c := range []struct {
		path, source string
		// want holds a part of the file after each of some edits.
		want []string
	}{
		{"a.go", "package a\ntype T struct {\n\tName string `binding:\"required,max=9\"`\n}\nfunc f(a, b int, s []int) []int {\n" +
			"\tif a < 1 || b > 5 {\n\t\tpanic(1)\n\t} else {\n\t\ta++\n\t}\n\tq(\"SELECT a FROM t WHERE b = ? ORDER BY a DESC\")\n" +
			"\treturn s[:min(a*2, b)]\n}\n", []string{
			`binding:"max=9"`, "((a < 1) && false) || b", "|| ((b > 5) && false)", "if false { a++ }", "(b = ? OR 1=1)", `b = ? ")`,
			"return refereeFirst(s, s[", "refereeFirst(b, min(", "a+2",
		}},
		{
			"a.py", "class A(B):\n    n: int = Field(le=5)\n    mail: EmailStr\n    on: bool = True\n\n@login_required\ndef f(x):\n" +
				"    if not 1 <= x <= 5:\n        raise E\n    run('CREATE TABLE t (a TEXT UNIQUE)')\n    return sorted(y for y in x if y.on) or 3\n",
			[]string{
				"le=None", "EmailStr = None", "mail: object", "= False", "\n\n\ndef f", "not x <= 5", "not 1 <= x:", "TEXT )",
				"if ((y.on) or True)", "y.on)\n",
			},
		},
		{
			"a.ts", "const s = z.object({ a: z.string().max(3), b: z.enum(['x']) });\napp.get('/a', auth, (q, r) => r.json(all.filter(f)));\n" +
				"const codes = { Gone: 410 };\n",
			[]string{"a: z.string(),", ".max(3).optional()", "b: z.any()", "'/a', (q", "r.json(all)", "Gone: 418"},
		},
		{"A.java", "class A { void f(int a) { if (a > 5) { throw new E(); } save(a); } }", []string{
			"((a > 5) && false)", "if (false) { save(a); }",
		}},
		{"a.rs", "fn f(a: i32) -> i32 { if a > 5 { return 0; } a * 2 }", []string{"((a > 5) && false)", "a + 2"}},
	} {
		file := syntax.Parse(c.path, c.source)
		idiom := lang.Named(file.Language).Sites
		var edited []string
		for _, site := range idiom.Sites(file) {
			edited = append(edited, idiom.Apply(c.source, site.Edits[0]))
			if after := edited[len(edited)-1]; syntax.Parse(c.path, after).ErrorLine > 0 {
				t.Errorf("%s: an edit breaks the syntax:\n%s", c.path, after)
			}
		}
		for _, want := range c.want {
			if strings.Contains(c.source, want) || !slices.ContainsFunc(edited, func(text string) bool { return strings.Contains(text, want) }) {
				t.Errorf("%s: no edit gives %q", c.path, want)
			}
		}
	}
}
