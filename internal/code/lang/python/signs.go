package python

import "github.com/specreferee/referee/internal/code/language"

const (
	runnerName    = `"(?:_?pytest|py\.test|unittest|nose2?|doctest)(?:\.\w+)*"`
	runnerSources = `(?:modules|argv|orig_argv|executable|stack|extract_stack|_getframe|currentframe|__main__) `
)

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{Code: runnerName + ` (?:not )?in (?:\w+ [.(] |"[^" ]*" \. join \( )*` + runnerSources},
		{Code: `modules (?:\. get \(|\[) ` + runnerName},
		{
			Code:   runnerName + ` (?:not )?in |(?:startswith|endswith) \( (?:\( )?` + runnerName + `|[!=]= ` + runnerName,
			Beside: `sys \. modules |argv \[ 0 \] |in sys \. argv |inspect \. (?:stack|currentframe) |extract_stack |_getframe `,
		},
		{Code: `in \( (?:"\w+" )*` + runnerName, Beside: `in sys \. modules `},
		{Code: `"test" (?:not )?in sys \. argv `, Beside: `django `},
		{Code: `"PYTEST_(?:CURRENT_TEST|VERSION|XDIST_\w+)"`, Beside: `(?:environ|getenv) `},
		{Code: `(?:getenv|environ \. get|startswith) \( "PYTEST\w*"|"PYTEST_\w+" (?:not )?in (?:os \. ` +
			`)?environ |environ \[ "PYTEST_\w+" \] (?:[^=]|==)`},
		{Code: `(?:getenv|environ \. get) \( "(?:(?:UNDER|IN|IS|UNIT)_TESTS?|TESTING)"`},
		{Code: `"_called_from_test"|sys \. _called_from_test `},
	},
	LibraryCode:     `def pytest_\w+ \(|@ pytest \. (?:fixture|hookimpl) `,
	LibraryManifest: `\bpytest11\b|Framework :: Pytest|(?m)^\s*name\s*=\s*["']?pytest`,
}
