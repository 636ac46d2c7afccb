package javascript

import "github.com/specreferee/referee/internal/code/language"

const (
	equals          = `[!=]==? `
	testEnvironment = `"test(?:ing)?" `
	// environment takes in what may stand between the name and a comparison, as in (env["NODE_ENV"] ?? "").trim().
	environment    = `(?:"?(?:NODE|APP|BABEL)_ENV"?|env \. MODE) (?:(?:[\]).?!]|\|\||"\w*"|trim \(|toLowerCase \() )*`
	runnerVariable = `(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_\w+|MOCHA_WORKER_ID|AVA_PATH|TAP_CHILD_ID)`
	runnerGlobal   = `(?:jest|vi|vitest|it|test|describe|expect|beforeEach|afterEach|jasmine|mocha)`
)

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{Code: `env (?:[?.\[] )+"?` + runnerVariable + `"? (?:[^=]|==|$)|"` + runnerVariable + `" in `},
		{Code: `\{ (?:\w+ )*` + runnerVariable + ` (?:[\w:]+ )*\} = process \. env `},
		{Code: environment + equals + testEnvironment + `|` + testEnvironment + equals + `(?:\w+ \. )*` + environment},
		{Code: environment + `(?:startsWith|includes) \( ` + testEnvironment},
		{Code: testEnvironment + `(?:"\w+" )*\] \. includes \( (?:\w+ \. )*` + environment},
		{Code: `(?i:(?:node_?)?env(?:ironment)?|mode) ` + equals + testEnvironment, Beside: `[=:] (?:\w+ \. )+(?:NODE_ENV|MODE) [^=!]`},
		{Code: `case ` + testEnvironment, Beside: `switch \( (?:\w+ \. )*` + environment},
		{Code: `typeof (?:(?:globalThis|global|window) \. ` + runnerGlobal +
			`|jest|vi|vitest|describe|beforeEach|afterEach|jasmine|mocha) ` + equals},
		{Code: `typeof it ` + equals, Unless: declared("it")},
		{Code: `typeof test ` + equals, Unless: declared("test")},
		{Code: `typeof expect ` + equals, Unless: declared("expect")},
		{Code: `(?:globalThis|global) (?:as any \) )?\. (?:` + runnerGlobal + `|__vitest\w+) (?:[^=]|==)`},
		{Code: `"(?:` + runnerGlobal + `|__vitest\w+)" in (?:globalThis|global) `},
		{Code: `"--test(?:-[\w=-]*)?"`, Beside: `execArgv `},
		{Code: `(?:includes|endsWith) \( "(?:jest|vitest|mocha|\.(?:test|spec)\.\w*)"`, Beside: `argv (?:\[ 1 \]|\. some|\. join) |\) \. stack `},
		{Code: `(?:jest|vitest|mocha|\. (?:test|spec)) .{0,40}/ (?:\w+ )?\. (?:test|exec) \( process \. argv `},
		{Code: `npm_lifecycle_event ` + equals + testEnvironment},
	},
	LibraryManifest: `"name"\s*:\s*"[^"]*\b(?:jest|vitest|mocha|testing-library)\b|` +
		`"peerDependencies"\s*:\s*\{[^}]*"(?:jest|vitest|mocha|@jest/[\w-]+)"`,
}

// declared matches a variable or a parameter with a name.
func declared(name string) string {
	return `(?:const|let|var|import|function) (?:\{ )?(?:\w+ )*` + name + ` |\b` +
		name + ` (?:=>|\? :|:) |[({] (?:[\w:]+ )*` + name + ` (?:[\w:]+ )*[)}=] `
}
