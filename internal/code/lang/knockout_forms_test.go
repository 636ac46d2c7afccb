package lang_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func samples(tb testing.TB) map[string]*syntax.File {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/knockouts.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string]*syntax.File{}
	for _, file := range archive.Files {
		files[file.Name] = syntax.Parse(file.Name, string(file.Data))
	}
	return files
}

// knockedOut gives a file with code put into all of its functions.
func knockedOut(file *syntax.File, code func(*knockout.Plan) string) string {
	source := file.Text
	for _, function := range slices.Backward(syntax.Functions(file)) {
		if plan := lang.Named(file.Language).KnockOut(file, function); plan != nil {
			source = source[:plan.At] + code(plan) + source[plan.At:]
		}
	}
	return source
}

func throwing(plan *knockout.Plan) string  { return plan.Throw }
func returning(plan *knockout.Plan) string { return plan.Return(plan.Constants[len(plan.Constants)-1]) }

func TestEveryKnockOutParses(t *testing.T) {
	for name, file := range samples(t) {
		idiom := lang.Named(file.Language).Sites
		edited := []string{file.Text, knockedOut(file, throwing), knockedOut(file, returning)}
		for _, site := range idiom.Sites(file) {
			for _, edit := range site.Edits {
				edited = append(edited, idiom.Apply(file.Text, edit))
			}
		}
		for _, source := range edited {
			if line := syntax.Parse(name, source).ErrorLine; line > 0 {
				t.Errorf("%s: this does not parse: %s", name, strings.Split(source, "\n")[line-1])
			}
		}
	}
}

// To force a guard to refuse would fail every test, and seem to prove the rule.
func TestAGuardIsTakenOutAndNeverForced(t *testing.T) {
	want := map[string]string{"Cart.cs": "&& !(", "Cart.kt": "&& !", "cart.rb": "|| true", "Cart.php": "&& false"}
	for name, file := range samples(t) {
		var edits []string
		for _, site := range lang.Named(file.Language).Sites.Sites(file) {
			if site.Kind == knockout.Branch && knockout.Refuses(site.Effect) {
				edits = append(edits, site.Edits[0].With)
			}
		}
		if len(edits) != 2 || !strings.Contains(edits[0], want[name]) || !strings.Contains(edits[1], want[name]) {
			t.Errorf("%s: got %q, want both bounds with %q", name, edits, want[name])
		}
	}
}

// Neither language has a compiler to refuse a constant of the wrong type, so a mistake here would look like a test that notices.
func TestKnockedOutScriptsRunAndGiveTheirConstants(t *testing.T) {
	for _, c := range []struct{ tool, name, calls, want string }{
		{
			"ruby", "cart.rb", `c = Cart.new; c.note = 1; puts [c.total, c.empty?, c.summary.to_a, c.bounds, c.cheap].inspect`,
			`[79, true, [[:size, 79], ["paid", true]], [79, 79], 79]`,
		},
		{
			"php", "Cart.php", `foreach (get_class_methods("Cart") as $name) echo get_debug_type((new Cart())->$name()), " "; echo $double(1);`,
			"float null array Line Line null Size Cart Cart Generator int array 79",
		},
	} {
		t.Run(c.tool, func(t *testing.T) {
			testenv.Tool(t, c.tool)
			command := exec.CommandContext(t.Context(), c.tool)
			command.Stdin = strings.NewReader(knockedOut(samples(t)[c.name], returning) + c.calls)
			if got, err := command.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != c.want {
				t.Errorf("got %s (%v), want %s", got, err, c.want)
			}
		})
	}
}
