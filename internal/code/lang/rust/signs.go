package rust

import "github.com/specreferee/referee/internal/code/language"

const (
	// notInTests is #[cfg(not(test))], perhaps among other conditions, with the attributes after it.
	notInTests = `# \[ cfg \( (?:[^\]]* )?not \( (?:any \( )?test \)[^\]]*\] (?:# \[ [^\]]*\] )*(?:pub (?:\( \w+ \) )?)?`
	// statement is the start of one that is no item and no field.
	statement = `(?:(?:return|if|let|match|for|while|loop|\{) |(?:\w+ (?:\.|: :) )*\w+ (?:! )?\( (?:[^A-Z]|$)|(?:\* )?(?:\w+ \. ` +
		`)*\w+ (?:[-+] )?= )`
)

var testSigns = language.TestSigns{
	Runner: []language.Sign{
		{Code: `cfg ! \( (?:(?:not|any|all) \( (?:\w+ (?:= "[^" ]*" )?)*)*test `},
		{Code: notInTests + `(?:(?:(?:const|async|unsafe) )*fn |` + statement + `)`},
		{Code: notInTests + `(?:const|static|impl) `, Excuse: "it only chooses a constant or a type's methods"},
		{Code: `# \[ cfg \( test \) \] (?:return|if|let|match|\{) `},
		{Code: `var(?:_os)? \( "(?:RUST_TEST_\w+|NEXTEST\w*|CARGO_TARGET_TMPDIR)"`},
		{Code: `"/?deps/?"|"--(?:nocapture|test-threads)"`, Beside: `current_exe \( |env : : args `},
		{Code: `(?:contains|starts_with) \( "tests?(?:_|::)?"`, Beside: `thread : : current \( \) \. name `},
	},
	LibraryManifest: `development-tools::testing`,
}
