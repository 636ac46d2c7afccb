//go:build unix

package csharp

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

type texts = map[string]string

func refersTo(name string) string { return `<ProjectReference Include="` + name + `" />` }

func TestDetect(t *testing.T) {
	code := tooltest.Files(t, texts{
		"a/All.sln":  `Project("{1}") = "A", "src\A.csproj", "{2}"` + "\n" + `Project("{1}") = "B", "b\B.csproj", "{3}"`,
		"a/b/B.slnx": `<Project Path="B.csproj" />`, "a/src/A.csproj": "", "a/b/B.csproj": "",
		"b/src/L.csproj": "", "b/app/App.csproj": refersTo(`..\src\L.csproj`), "b/tests/T.csproj": refersTo("../src/L.csproj"),
		"c/C.csproj": "<!--" + refersTo("../b/src/L.csproj") + "-->", "native/N.sln": `Project("{1}") = "N", "N.vcxproj", "{2}"`,
	}).Code
	if found := (Toolchain{}).Detect(code); !slices.Equal(found, []string{"a", "b", "c"}) || len(findGroups(code)["a"].targets) != 1 {
		t.Errorf("detected %+v", findGroups(code))
	}
}

const (
	cartFile, testFile = "src/Cart.cs", "tests/Checks.cs"
	vstestProject      = `<PackageReference Include="Microsoft.NET.Test.Sdk" />`
)

// replay makes a project whose dotnet is a script, in which `put NAME TEXT` writes into the folder of results.
func replay(t *testing.T, tree texts, script string) *toolchain.Project {
	t.Helper()
	all := texts{
		"Shop.slnx": `<Project Path="src/Shop.csproj" /><Project Path="tests/Tests.csproj" />`, "src/Shop.csproj": "", cartFile: "",
		"tests/Tests.csproj": vstestProject + refersTo("../src/Shop.csproj"), testFile: "namespace Shop;\nclass CartTests { void Adds() {} }",
	}
	maps.Copy(all, tree)
	project := tooltest.Files(t, all)
	tooltest.OnlyScripts(t, texts{
		"dotnet": `results=` + project.Scratch + `/tests/0; put() { mkdir -p $results; echo "$2" > $results/$1; }` + "\n" + script,
	})
	return project
}

func TestBuildAndLint(t *testing.T) {
	const warning = "$PWD/" + cartFile + "(3,9): warning CS0219: Unused [$PWD/src/Shop.csproj::TargetFramework=net8.0]\n"
	for printed, want := range (texts{
		warning + strings.Repeat(strings.Replace(warning, "warning", "error", 1), 2): "FAIL " + cartFile + ":3 Unused",
		"$PWD/src/Shop.csproj : error NU1301: Unable to load the service index":      "BLOCKED dotnet could not get*service index",
		"A compatible .NET SDK was not found.":                                       "BLOCKED dotnet could not get*",
		"Killed":                                                                     "FAIL dotnet build exited with 1: Killed",
	}) {
		tooltest.Says(t, Toolchain{}.Build(t.Context(), replay(t, nil, `echo "`+printed+`"; exit 1`)), want)
	}
	tooltest.Says(t, Toolchain{}.Lint(t.Context(), replay(t, nil, `echo "`+warning+`"`)), "WARN "+cartFile+":3 Unused")
}

func trxOf(title, class, method, outcome string) string {
	return `put a.trx '<TestRun ` +
		`xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results><UnitTestResult testId="1" testName="` +
		title + `" outcome="` + outcome + `"/></Results><TestDefinitions><UnitTest id="1"><TestMethod className="` + class + `" name="` + method +
		`"/></UnitTest></TestDefinitions></TestRun>'; `
}

func TestEachFrameworksNames(t *testing.T) {
	for script, want := range map[string]toolchain.TestResult{
		trxOf("Shop.CartTests.Adds(a: 1.5)", "Shop.CartTests", "Adds", "Passed"):            {Name: "Adds(a: 1.5)", Status: toolchain.Passed},
		trxOf("A title", "Shop.CartTests", "Shop.CartTests.Adds", "NotExecuted"):            {Name: "Adds", Status: toolchain.Skipped},
		trxOf("Adds(1.5)", "Shop.CartTests(2)", "Adds(1.5)", "Timeout"):                     {Name: "Adds(1.5)", Status: toolchain.Failed},
		trxOf("Adds (1)", "Shop.CartTests, Tests, Version=1.0.0.0", "Adds", "Inconclusive"): {Name: "Adds(1)", Status: toolchain.Skipped},
	} {
		want.Suite, want.Path = "Shop.CartTests", testFile
		if got := (Toolchain{}).Test(t.Context(), replay(t, nil, script)).Tests; !slices.Equal(got, []toolchain.TestResult{want}) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestRunsThatMustNotPass(t *testing.T) {
	platform := texts{"global.json": `{"test": {"runner": "Microsoft.Testing.Platform"}}`}
	for _, c := range []struct {
		tree         texts
		script, want string
	}{
		{nil, "", "BLOCKED dotnet test wrote no results*"},
		{platform, "", "BLOCKED dotnet test wrote no results*"},
		{platform, "exit 5", "BLOCKED the TRX reporter is not installed*"},
		{nil, "put a.trx '<Test'", "BLOCKED a TRX file cannot be read*"},
		{nil, "put a.trx '<TestRun><ResultSummary><RunInfos><RunInfo><Text>The active test run was aborted.</Text></RunInfo></RunInfos>" +
			"</ResultSummary></TestRun>'", "FAIL The active test run was aborted."},
	} {
		tooltest.Says(t, Toolchain{}.Test(t.Context(), replay(t, c.tree, c.script)), c.want)
	}
}

func TestOptionsFitTheRunner(t *testing.T) {
	for settings, want := range (texts{
		vstestProject:                          "test ./Shop.slnx --logger trx --results-directory * --collect Code Coverage;Format=Cobertura",
		vstestProject + `"coverlet.collector"`: "test ./Shop.slnx * --collect XPlat Code Coverage",
		`<Project Sdk="MSTest.Sdk/4.0.0">`:     "test ./tests/Tests.csproj -- --results-directory * --report-trx --coverage *",
		`"xunit.v3" "coverlet.MTP" <TestingPlatformDotnetTestSupport>true`: "test * --report-xunit-trx --coverlet *",
	}) {
		tooltest.Says(t, Toolchain{}.Test(t.Context(), replay(t, texts{"tests/Tests.csproj": settings}, `echo "$*"; exit 1`)), "FAIL *1: "+want)
	}
}

func TestProjectThatNoTestLoadsIsUncovered(t *testing.T) {
	outcome := Toolchain{}.Test(t.Context(), replay(t, texts{
		"app/App.csproj": refersTo("../src/Shop.csproj"), "app/Program.cs": "using Shop;\n\nvar cart = new Cart();\ncart.Add(1);\n",
	}, trxOf("Adds", "Shop.CartTests", "Adds", "Passed")+
		`put coverage.cobertura.xml '<coverage><packages><package><classes><class filename="/_/`+
		cartFile+`"><lines><line number="1" hits="1"/></lines></class></classes></package></packages></coverage>'`))
	if len(outcome.Coverage) != 2 || outcome.Coverage[0].Total != 2 || outcome.Coverage[0].Covered != 0 || outcome.Coverage[1].Covered != 1 {
		t.Errorf("got %+v", outcome)
	}
}

func TestSmoke(t *testing.T) {
	const exe = "<OutputType>Exe</OutputType><TargetFrameworks>net48;net8.0</TargetFrameworks>"
	for _, c := range []struct {
		tree         texts
		script, want string
	}{
		{texts{"src/Shop.csproj": exe}, "", "PASS dotnet run * --framework net8.0 -- --help"},
		{texts{
			"src/Shop.csproj": exe,
		}, "echo You must install or update .NET; exit 1", "BLOCKED the runtime of src/Shop.csproj is not installed*"},
		{texts{"src/Shop.csproj": exe, cartFile: "Host.CreateApplicationBuilder(args)"}, "exit 1", "PASS no web or console program*"},
		{texts{"src/Shop.csproj": `<Project Sdk="Microsoft.NET.Sdk.Web">`}, "exit 1", "FAIL src/Shop.csproj:1 the server did not stay up*"},
	} {
		tooltest.Says(t, Toolchain{}.Smoke(t.Context(), replay(t, c.tree, c.script)), c.want)
	}
}

func TestMissingToolsAreNamed(t *testing.T) {
	project := replay(t, texts{"src/Shop.csproj": "<OutputType>Exe"}, "")
	tooltest.OnlyScripts(t, nil)
	tooltest.LacksTools(t, Toolchain{}, project)
}
