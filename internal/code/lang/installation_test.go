package lang_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestEachToolchainNamesWhatItTakesFromTheMachine(t *testing.T) {
	outside := testenv.NewTree(t)
	place := func(name string) string { return filepath.Join(outside.Dir, name) }
	outside.Write("site/lib-1.dist-info/direct_url.json", `{"url": "file://`+place("editable")+`", "dir_info": {"editable": true}}`)
	tree := testenv.NewTree(t, "json.py", "raise SystemExit(1)", "go.mod", "module a\n\nreplace b => "+place("replaced")+"\n",
		"go.work", "go 1.22\n\nuse .\nuse "+place("used")+"\n")
	t.Setenv("PYTHONPATH", place("site"))
	t.Setenv("NODE_PATH", place("modules"))
	code, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	wanted := map[string][]string{
		"Go": {"go", place("replaced"), place("used")}, "Python": {"python3", place("site"), place("editable")},
		"JavaScript/TypeScript": {"node", place("modules"), filepath.Join(filepath.Dir(code.Dir), "node_modules")},
		"Rust":                  {"rustc"}, "Java": {"java", toolchain.InHome(".m2")},
		"Gradle": {"java", toolchain.InHome(".m2")}, ".NET": {"dotnet", toolchain.InHome(".nuget/NuGet")},
		"Ruby": {"ruby", toolchain.InHome(".rspec")}, "PHP": {"php"},
	}
	for _, language := range lang.All {
		if language.Toolchain == nil {
			continue
		}
		t.Run(language.Toolchain.Name(), func(t *testing.T) {
			want := wanted[language.Toolchain.Name()]
			testenv.Tool(t, want[0])
			found := language.Toolchain.(toolchain.Describer).Describe(t.Context(), &toolchain.Project{Code: code, Dir: ".", Timeout: time.Minute})
			if found.IsUnknown || found.Versions == "" ||
				slices.ContainsFunc(want[1:], func(p string) bool { return !slices.Contains(found.Places, p) }) {
				t.Errorf("got %+v, want the places %v", found, want[1:])
			}
		})
	}
}
