package kotlin

import "github.com/specreferee/referee/internal/code/language"

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{
			Code: `"[^" _]*(?i:junit|surefire|failsafe|testng|kotest|kotlin\.test|gradle\.test|robolectric)[^" _]*"`,
			Beside: `(?:stackTrace|getStackTrace|getAllStackTraces|StackWalker|forName|loadClass|getResource|` +
				`System \. getPropert(?:y|ies)|getBoolean|getenv|inputArguments|FINGERPRINT) `,
		},
		{Code: `(?:endsWith|contains) \( "(?:Tests?|Spec)"`, Beside: `(?:stackTrace|getStackTrace|StackWalker) `},
		{Code: `"[^" ]*(?:test-classes|classes/kotlin/test)[^" ]*"`, Beside: `"java\.class\.path" |codeSource `},
	},
	LibraryCode: `import (?:org \. (?:junit|testng)|io \. kotest|kotlin \. test) `,
}
