package lang_test

import (
	"path"
	"testing"

	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

// readAll runs the readers of code on a source, as a part of the product and as a test.
func readAll(t *testing.T, extension, source string) {
	t.Helper()
	for _, name := range []string{"src/a" + extension, "src/test/a" + extension} {
		file := syntax.Parse(name, source)
		if !file.IsParsed() || file.Root == nil {
			return
		}
		stubs.Scan(file)
		edits.ReadMentions(file)
		for _, site := range lang.Named(file.Language).Sites.Sites(file) {
			lang.Named(file.Language).Sites.Apply(source, site.Edits[0])
		}
		if version := edits.ReadVersion(file); version != nil {
			for _, function := range version.Functions {
				if plan := function.Plan; plan != nil && (plan.At > len(source) || plan.Return(plan.Constants[0]) == "") {
					t.Errorf("%s has a plan that cannot be carried out", function.Name)
				}
			}
		}
	}
}

// FuzzSource drives the readers of the languages whose trees are reshaped.
func FuzzSource(f *testing.F) {
	for name, file := range samples(f) {
		f.Add(path.Ext(name), file.Text)
		f.Add(path.Ext(name), file.Text[:len(file.Text)/2])
	}
	f.Add(".kt", "class A {\n  val a = 1\n  @Inject")
	f.Fuzz(func(t *testing.T, extension, source string) { readAll(t, extension, source) })
}
