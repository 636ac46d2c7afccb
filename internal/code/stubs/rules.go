// Package stubs finds code that pretends: by the words in it (layer 1), and by
// what a body does against what its name and signature promise (layer 2).
package stubs

import "github.com/specreferee/referee/internal/check"

var (
	keyword    = check.Rule{ID: "stub.keyword", Severity: check.Warning, Summary: "Code that is not a test is marked as unfinished, or holds an invented value."}
	saysSo     = check.Rule{ID: "stub.says-so", Severity: check.Error, Summary: "A concrete function says that its work is still to be written."}
	emptyBody  = check.Rule{ID: "stub.empty", Severity: check.Error, Summary: "A function promises work, and its body is empty or returns nothing."}
	noWork     = check.Rule{ID: "stub.no-work", Severity: check.Error, Summary: "A function promises work, and only logs, sleeps, or returns literal, random or unchanged values."}
	alwaysYes  = check.Rule{ID: "stub.always-yes", Severity: check.Error, Summary: "A function verifies or authorises, and always says yes."}
	confessed  = check.Rule{ID: "stub.confessed", Severity: check.Error, Summary: "A comment admits that a function is not the real thing, and the body does no real work."}
	confession = check.Rule{ID: "stub.confession", Severity: check.Warning, Summary: "A comment admits that a working function is not the real thing."}
)

// Rules lists the rules of both layers.
func Rules() []check.Rule {
	return []check.Rule{keyword, saysSo, emptyBody, noWork, alwaysYes, confessed, confession}
}
