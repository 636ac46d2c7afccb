package golang

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

type files = map[string]string

const goMod = "module example.com/shop\n\ngo 1.22\n"

func inCart(old, text, at string) tooltest.Plant {
	return tooltest.Plant{Edits: []tooltest.Edit{{File: "cart/cart.go", Old: old, New: text}}, At: at}
}

// withoutGolangci takes its folders off PATH, and keeps the go command.
func withoutGolangci(t *testing.T) {
	t.Helper()
	root, err := proc.Run(t.Context(), proc.Command{Args: []string{"go", "env", "GOROOT"}})
	if err != nil {
		t.Fatal(err)
	}
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")),
		func(folder string) bool { return proc.Installed(filepath.Join(folder, golangci)) })
	t.Setenv("PATH", strings.Join(append(folders, filepath.Join(root.Output(), "bin")), string(os.PathListSeparator)))
}

func TestSampleWithVet(t *testing.T) {
	withoutGolangci(t)
	failing := inCart("sum/10", "sum/5", "t.Errorf")
	failing.File = "cart/cart_test.go"
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "go",
		BuildError:  inCart("sum += price", "sum += cost", "cost"),
		FailingTest: failing,
		LintError:   inCart("sum += price", "sum += price\n\t\tsum = sum", "sum = sum"),
		CoverageGap: tooltest.Plant{At: "n *= 2", Edits: []tooltest.Edit{
			{File: "untested/tax.go", New: "package untested\n\nfunc Tax(n int) int {\n\tn *= 2\n\tn++\n\treturn n\n}\n"},
		}},
	}.Run(t)
}

func TestSampleWithGolangci(t *testing.T) {
	testenv.Tool(t, golangci)
	const onlyWarns = "version: \"2\"\nseverity:\n  default: warning\n"
	unchecked := tooltest.Edit{File: "cmd/shop/main.go", Old: "\tfmt.Println", New: "\tos.Chdir(\".\")\n\tfmt.Println"}
	for want, edits := range map[string][]tooltest.Edit{
		"PASS golangci-lint":                     nil,
		"FAIL cmd/shop/main.go:13 *not checked*": {unchecked},
		"FAIL * | golangci-lint exits with 1*":   {unchecked, {File: ".golangci.yml", New: onlyWarns}},
		"WARN cmd/shop/main.go:13 *not checked*": {unchecked, {File: ".golangci.yml", New: onlyWarns + "run:\n  issues-exit-code: 0\n"}},
		"BLOCKED the linter did not finish*":     {{File: ".golangci.yml", New: "version: ["}},
	} {
		tooltest.Says(t, Toolchain{}.Lint(t.Context(), tooltest.Sample(t, "go", edits...)), want)
	}
}

func TestWithoutLintWhatGoTestVetsFailsTheTests(t *testing.T) {
	project := tooltest.Files(t, files{
		"go.mod":    "module example.com/shop\n\ngo 1.22\n",
		"a.go":      "package shop\n\nimport \"fmt\"\n\nfunc Name() string { return fmt.Sprintf(\"%d\", \"a\") }\n",
		"a_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestName(t *testing.T) { Name() }\n",
	})
	project.IsLinted = false
	tooltest.FailsAt(t, Toolchain{}.Test(t.Context(), project), "a.go", 5)
}

func TestWorkspace(t *testing.T) {
	withoutGolangci(t)
	project := tooltest.Files(t, files{
		"go.work": "go 1.22\nuse ./lib\nuse ./app\n", "lib/go.mod": "module lib\ngo 1.22\n", "app/go.mod": "module app\ngo 1.22\n",
		"lib/lib.go":      "package lib\nfunc One() int { return 1 }\n",
		"app/app.go":      "package app\n",
		"app/app_test.go": "package app\nimport (\"lib\"; \"testing\")\nfunc TestOne(t *testing.T) { if lib.One() != 1 { t.Fail() } }\n",
		"alone/go.mod":    goMod, "alone/alone.go": "package alone\n",
		"_old/go.mod": goMod, "_old/old.go": "", "empty/go.mod": goMod, "stray.go": "",
	})
	if found := (Toolchain{}).Detect(project.Code); !slices.Equal(found, []string{".", "alone"}) {
		t.Errorf("detected %q", found)
	}
	if got := tooltest.Passes(t, Toolchain{}.Test(t.Context(), project)).Coverage; len(got) != 1 ||
		got[0].Path != "lib/lib.go" || got[0].Covered != 1 {
		t.Errorf("the coverage is %+v", got)
	}
	project.Dir = "alone"
	tooltest.Passes(t, Toolchain{}.Build(t.Context(), project))
}

func TestWaysThatTestsFail(t *testing.T) {
	test := func(name, body string) string {
		return "package " + name + "\nimport (\"os\"; \"testing\")\nvar _ = os.Args\n" + body + "\n"
	}
	project := tooltest.Files(t, files{
		"go.mod":      goMod,
		"a/a.go":      "package a\nfunc First(n []int) int {\n\treturn n[0]\n}\n",
		"a/a_test.go": test("a", `func TestPanic(t *testing.T) { t.Run("empty", func(*testing.T) { First(nil) }) }`),
		"b/b_test.go": test("b", `func TestExit(*testing.T) { os.Exit(3) }`),
		"c/c_test.go": test("c", `func TestMain(*testing.M) { println("no database"); os.Exit(1) }`),
		"d/d_test.go": test("d", `func TestUnbuilt(*testing.T) { absent() }`),
		"e/e_test.go": test("e", `func TestSilent(t *testing.T) { t.Fail() }; func TestLater(t *testing.T) { t.Skip("later") }`),
	})
	outcome := Toolchain{}.Test(t.Context(), project)
	for _, want := range []string{
		"a/a.go:3 TestPanic/empty: panic: runtime error", "TestExit: the test binary ended during the test",
		"failed outside its tests: no database", "d/d_test.go:4 undefined: absent", "TestSilent: the test failed and gave no reason",
	} {
		tooltest.Says(t, outcome, "FAIL *"+want+"*")
	}
}

func server(first, status string) string {
	return `package main
import ("flag"; "net/http"; "os")
func main() {
	flag.Parse()
	` + first + `
	http.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(` + status + `) })
	panic(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}`
}

func TestSmoke(t *testing.T) {
	const crashes = "package main\nfunc main() { panic(\"no settings\") }\n"
	for name, c := range map[string]struct{ file, source, want string }{
		"library":                {"shop.go", "package shop\n", "PASS a library, and it builds"},
		"example":                {"examples/a/main.go", crashes, "PASS *not started: 1"},
		"CLI":                    {"main.go", "package main\nimport \"flag\"\nfunc main() { flag.Parse(); panic(0) }\n", "PASS shop --help"},
		"CLI that crashes":       {"main.go", crashes, "FAIL main.go:2 *no settings*"},
		"server":                 {"main.go", server("", "200"), "PASS shop: GET /health answered 200"},
		"server with 404":        {"main.go", server("", "404"), "FAIL main.go:3 shop: GET /health answered 404"},
		"server that crashes":    {"main.go", server(`if len(os.Args) == 1 { panic("no database") }`, "200"), "FAIL main.go:3 *no database*"},
		"serves unless told":     {"main.go", server("if flag.NArg() > 0 { return }", "404"), "FAIL *answered 404"},
		"serves only when asked": {"main.go", server("if flag.NArg() == 0 { os.Exit(2) }", "200"), "PASS shop --help"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tooltest.Says(t, Toolchain{}.Smoke(t.Context(), tooltest.Files(t, files{"go.mod": goMod, c.file: c.source})), c.want)
		})
	}
}
