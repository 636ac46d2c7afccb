package syntax

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// IsFeatureFile reports whether a file holds scenarios in Gherkin.
func IsFeatureFile(name string) bool { return strings.EqualFold(path.Ext(name), ".feature") }

var (
	importsRunner = lazy.Regexp(`(?m)^(?:from|import) behave\b|(?:^[^/*\n]*\bfrom |^[^/*\n]*\brequire\()["']@cucumber/cucumber["']`)
	behaveHook    = lazy.Regexp(`(?m)^def (?:before|after)_(?:all|feature|scenario|step|tag)\(`)
)

// servesScenarios tells the steps and hooks under a folder named features or steps from the product code that often lies in one.
func servesScenarios(name, text string) bool {
	return Path{Folder: path.Dir(name) + "/"}.Under("features", "steps") &&
		(importsRunner().MatchString(text) || path.Base(name) == "environment.py" && behaveHook().MatchString(text))
}
