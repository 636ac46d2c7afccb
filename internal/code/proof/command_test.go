package proof

import (
	"testing"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

func TestTheCommandIsThatOfTheRunnerWhichRanTheTest(t *testing.T) {
	const scenario, java = "Feature: Fees\n  Scenario: It pays\n", "class FeeTest { @Test void pays() {} }"
	for _, c := range []struct{ path, source, project, ranIn, want string }{
		{"api/f.feature", scenario, "Python in api", "api/f.feature", "cd ./api && python -m behave f.feature:2"},
		{"f.feature", scenario, "Python", "test_f.py", "python -m pytest test_f.py::pays"},
		{"f.feature", scenario, "JavaScript/TypeScript", "f.feature", "npx cucumber-js f.feature:2"},
		{"f.feature", scenario, "Java", "", "mvn test -Dcucumber.features=f.feature:2"},
		{"FeeTest.java", java, "Gradle", "", "gradle test --tests '*FeeTest*'"},
		{"FeeTest.kt", "class FeeTest {\n@Test fun pays() {}\n}", "Java", "", "mvn test '-Dtest=FeeTest#pays'"},
		{"FeeTests.cs", "class FeeTests { [Fact] void Pays() {} }", ".NET", "", "dotnet test --filter 'FullyQualifiedName~FeeTests.Pays'"},
		{"spec/fee_spec.rb", "describe Fee do\n  it('pays') { }\nend", "Ruby", "", "rspec spec/fee_spec.rb:2"},
		{"fee.py", "def fee():\n    '''\n    >>> fee()\n    '''\n", "Python", "", "python -m pytest --doctest-modules fee.py"},
	} {
		ran := &test{
			Test:   testcases.Scan(syntax.Parse(c.path, c.source)).Runnable()[0],
			passed: []toolchain.TestResult{{Name: "pays", Project: c.project, Path: c.ranIn}},
		}
		if got := ran.command(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
