package java

import "github.com/specreferee/referee/internal/code/language"

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{
			Code: `"[^" _]*(?i:junit|surefire|failsafe|testng|gradle\.test)[^" _]*"`,
			Beside: `(?:getStackTrace|getAllStackTraces|StackWalker|forName|loadClass|getResource|isPresent \( "[^" ]*"|` +
				`System \. getPropert(?:y|ies)|Boolean \. getBoolean|getenv|getInputArguments) `,
		},
		{Code: `(?:endsWith|contains) \( "Tests?"`, Beside: `(?:getStackTrace|StackWalker) `},
		{Code: `"[^" ]*test-classes[^" ]*"`, Beside: `"java\.class\.path" |getCodeSource `},
	},
	LibraryCode: `import (?:static )?org \. (?:junit|testng|apache \. maven \. surefire) `,
}
