// Package stubs finds code that pretends: by the words in it (layer 1), and by
// what a body does against what its name and signature promise (layer 2).
package stubs

import "github.com/specreferee/referee/internal/check"

var (
	keyword = rules.Warning("stub.keyword", "Code that is not a test is marked as unfinished, or holds an invented value.",
		"Unfinished work is easily shipped by mistake. Finish it, or move the note to the issue tracker.")
	saysSo = rules.Error("stub.says-so", "A concrete function says that its work is still to be written.",
		"A call to it fails or does nothing. Write the function, or remove it and its callers.")
	emptyBody = rules.Error("stub.empty", "A function promises work, and its body is empty or returns nothing.",
		"Callers go on as if the work had been done. Write the body, or waive the finding with the reason why doing nothing is right.")
	noWork = rules.Error("stub.no-work",
		"A function promises work, and only logs, sleeps, or returns literal, random or unchanged values.",
		"The function looks as if it works, and tests of its shape may pass. Make it do what its name says.")
	alwaysYes = rules.Error("stub.always-yes", "A function verifies or authorises, and always says yes.",
		"Anyone and anything gets through. Write the check, and a test in which it says no.")
	confessed = rules.Error("stub.confessed", "A comment admits that a function is not the real thing, and the body does no real work.",
		"Callers get a stand-in for the work. Write the real thing, and remove the comment.")
	confession = rules.Warning("stub.confession", "A comment admits that a working function is not the real thing.",
		"The function may do less than its callers expect. Finish it, or remove the comment if it is out of date.")
)

var rules check.RuleSet

// Rules lists the rules of both layers.
func Rules() []check.Rule { return rules }
