package csharp

import "github.com/specreferee/referee/internal/code/language"

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{
			Code: `"[^" _]*(?i:xunit|nunit|mstest|testhost|vstest|TestPlatform|TestTools|QualityTools)[^" _]*"`,
			Beside: `(?:GetAssemblies|GetEntryAssembly|GetCallingAssembly|StackTrace|GetType|ProcessName|ProcessPath|FriendlyName|` +
				`GetCommandLineArgs|CommandLine|GetEnvironmentVariable|Assembly \. Load) `,
		},
		{Code: `GetEnvironmentVariable \( "(?:(?:VSTEST|XUNIT|NUNIT|TESTINGPLATFORM)_\w+|(?:UNDER|IN|IS|UNIT)_TESTS?)"`},
		{Code: `(?:EndsWith|Contains) \( "\.?Tests?"`, Beside: `(?:StackTrace|GetAssemblies|GetCallingAssembly|GetEntryAssembly) `},
		{Code: `IsEnvironment \( "Test(?:ing)?"`, Excuse: "it asks for a hosting environment, which settings choose"},
	},
	LibraryCode: `using (?:static )?(?:Xunit|NUnit|Microsoft \. VisualStudio \. Test\w+) `,
}
