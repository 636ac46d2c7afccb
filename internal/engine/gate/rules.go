package gate

import (
	"slices"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

var (
	testFailed = rules.Error("tests.failed", "A test fails, or the tests could not be run to their end.",
		"The code and its tests disagree. Run the named test, and fix whichever is wrong.")
	noTests = rules.Error("tests.none", "A project ran no test.",
		"With no test, nothing shows that the code works. Add tests, or correct the test command in `.referee.yaml`.")
)

var rules check.RuleSet

// Rules lists every rule that the gate reports by.
func Rules() []check.Rule {
	return slices.Concat(rules, testcases.Rules(), stubs.Rules(), parity.Rules(), acceptance.Rules(), migrations.Rules())
}
