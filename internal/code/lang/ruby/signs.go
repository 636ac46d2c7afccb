package ruby

import "github.com/specreferee/referee/internal/code/language"

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{Code: `(?:defined|const_defined) \? (?:\( )?(?:: )*"?(?:RSpec|Mini[tT]est|SimpleCov|Test : : Unit)\b`},
		{
			Code:   `(?:(?:include|end_with|match) \? (?:\( )?|= ~ |== |grep \( )(?:"[^" ]*|/ )(?:rspec|minitest|_spec|_test)\b`,
			Beside: `(?:caller|caller_locations|\$0|\$PROGRAM_NAME|\$LOADED_FEATURES|ARGV|loaded_specs) `,
		},
		{Code: `ENV (?:\[|\. (?:fetch|key \?) \() "(?:(?:RSPEC|MINITEST)\w*|TEST_ENV_NUMBER|(?:UNDER|IN|IS|UNIT)_TESTS?|TESTING)" ` +
			`(?:\] [^=]|\] ==|[^\]])`},
		{Code: `(?:Rails|Hanami) \. env (?:\. test \?|[!=]= "test")|"(?:RAILS|RACK|APP)_ENV" (?:(?:[\])]|\|\||"\w*"|nil) )+[!=]= "test"`},
	},
	LibraryCode:     `RSpec (?:\. configure|: : Matchers \. define) |module (?:Minitest|RSpec) `,
	LibraryManifest: `\.name\s*=\s*["'](?:rspec|minitest)-`,
}
