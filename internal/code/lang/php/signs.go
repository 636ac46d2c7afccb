package php

import "github.com/specreferee/referee/internal/code/language"

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{Code: `(?:defined|getenv|env) \( "_*(?:PHPUNIT\w*|PEST\w*|PARATEST|(?:UNDER|IN|IS|UNIT)_TESTS?|TESTING)"`},
		{Code: `(?:class|interface)_exists \( (?:"\\*(?:PHPUnit|Pest)[^" ]*"|(?:\\ )?(?:PHPUnit|Pest) |TestCase )`},
		{Code: `"[^" _]*(?i:phpunit|\bpest\b)[^" _]*"`, Beside: `(?:debug_backtrace|get_included_files|\$argv|"argv"|"SCRIPT_\w+"|"PHP_SELF") `},
		{Code: `runningUnitTests \(|(?:environment|isEnvironment) \( "testing" \)|"APP_ENV" (?:(?:[\])?]|"\w*"|null) )+[!=]==? "test(?:ing)?"`},
	},
	LibraryCode:     `use PHPUnit \\ (?:Runner|Event|Framework \\ (?:Assert|Constraint)) `,
	LibraryManifest: `"name"\s*:\s*"[^"]*(?:phpunit|pest-plugin)`,
}
