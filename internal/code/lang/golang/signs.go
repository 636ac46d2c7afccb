package golang

import "github.com/specreferee/referee/internal/code/language"

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{Code: `testing \. (?:Testing|Short|Verbose|CoverMode) `},
		{Code: `\w+ \. Testing \( \)`, Beside: `\w+ "testing" `},
		{Code: `Lookup \( "test\.\w+"`},
		{Code: `"(?:[^" ]*[*/])?[._]test(?:\.exe)?\$?"|"--?test\.[\w=]*"|"/_test/"`, Beside: `os \. (?:Args|Executable) `},
		{Code: `"_test\.go"|"testing\.(?:tRunner)?"`, Beside: `runtime \. (?:Callers?|Stack) |debug \. Stack `},
		{Code: `(?:Getenv|LookupEnv) \( "(?:GO_?TEST\w*|(?:UNDER|IN|IS|UNIT)_TESTS?|TESTING)"`},
		{Code: `Getenv \( "(?:GO|APP)_ENV" \) [!=]= "test(?:ing)?"`},
	},
	LibraryCode: `\w+ (?:\* testing \. [TBFM]|testing \. TB) `,
}
