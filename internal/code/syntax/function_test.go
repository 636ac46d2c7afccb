package syntax

import (
	"fmt"
	"slices"
	"testing"
)

func TestFunctions(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       []string
	}{
		{
			"a.go", "package a\n\n// Put stores.\nfunc (s *Shelf[T]) Put() {\n\tsort := func() {}\n" +
				"}\nvar x = 1 // Trails.\nvar cmd = C{Run: func() {}}\nfunc asm()\n",
			[]string{"Shelf.Put 3,4,6 [] false", ".sort 5,5,5 [] false", ".Run 8,8,8 [] false"},
		},
		{"a_test.go", "package a\nvar f = func() {}\n", []string{".f 2,2,2 [] true"}},
		{
			"a.py", "class Shelf:\n    # Stores.\n    @route('/')\n    def put(self):\n        def inner(): pass\nkey = lambda x: x\n",
			[]string{"Shelf.put 2,4,5 [route('/')] false", ".inner 5,5,5 [] false", ".key 6,6,6 [] false"},
		},
		{
			"a.ts", "/** Lends. */\nexport const lend = async () => {};\nclass Shelf {\n  @Get()\n  put() {}\n" +
				"  take = () => 1;\n  abstract x(): void;\n}\nconst api = { 'list': function () {}, drop() {} };\nrun(() => {});\n",
			[]string{".lend 1,2,2 [] false", "Shelf.put 4,5,5 [Get()] false", "Shelf.take " +
				"6,6,6 [] false", "api.list 9,9,9 [] false", "api.drop 9,9,9 [] false"},
		},
		{
			"a.js", "exports.lend = function () {};\nclass A {\n  @log\n  put() {}\n  take = () => 1;\n}\nexport default function main() {}\n",
			[]string{".lend 1,1,1 [] false", "A.put 3,4,4 [log] false", "A.take 5,5,5 [] false", ".main 7,7,7 [] false"},
		},
		{
			"a.rs", "impl<T> Store for Shelf<T> {\n    /// Stores.\n    #[inline]\n    fn put(&self) {}\n}\n#[cfg(test)]\n" +
				"mod tests {\n    fn help() {}\n}\n#[tokio::test]\nasync fn lends() {}\n#[cfg(not(test))]\nfn real() {}\n",
			[]string{
				"Shelf.put 2,4,4 [inline] false", ".help 8,8,8 [] true", ".lends 10,11,11 [tokio::test] true", ".real 12,13,13 [cfg(not(test))] false",
			},
		},
		{
			"A.java", "class Shelf {\n  /** Stores. */\n  @Override\n  public void put() {\n  }\n  Shelf() {}\n  abstract void x();\n}\n",
			[]string{"Shelf.put 2,4,5 [Override] false", "Shelf.Shelf 6,6,6 [] false"},
		},
	} {
		var got []string
		for _, f := range Functions(Parse(c.path, c.text)) {
			got = append(got, fmt.Sprintf("%s.%s %d,%d,%d %v %t", f.Owner, f.Name, f.FirstLine, f.Line, f.EndLine, f.Decorators, f.InTest))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.path, got, c.want)
		}
	}
}
