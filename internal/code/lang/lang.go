// Package lang lists the languages. To import it is to register them with the packages that read code.
package lang

import (
	"github.com/specreferee/referee/internal/code/lang/csharp"
	"github.com/specreferee/referee/internal/code/lang/gherkin"
	"github.com/specreferee/referee/internal/code/lang/golang"
	"github.com/specreferee/referee/internal/code/lang/java"
	"github.com/specreferee/referee/internal/code/lang/javascript"
	"github.com/specreferee/referee/internal/code/lang/kotlin"
	"github.com/specreferee/referee/internal/code/lang/php"
	"github.com/specreferee/referee/internal/code/lang/python"
	"github.com/specreferee/referee/internal/code/lang/ruby"
	"github.com/specreferee/referee/internal/code/lang/rust"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// All holds the languages in the order in which their toolchains run.
var All = []language.Language{
	golang.Language,
	javascript.Language,
	javascript.TypeScript,
	python.Language,
	rust.Language,
	java.Language,
	kotlin.Language,
	csharp.Language,
	ruby.Language,
	php.Language,
	gherkin.Language,
}

// Named finds a language. It is empty for one that is not parsed.
func Named(name syntax.Language) language.Language {
	for _, l := range All {
		if l.Syntax.Name == name {
			return l
		}
	}
	return language.Language{}
}

func init() {
	for _, l := range All {
		syntax.Register(l.Syntax)
		testcases.Register(l.Syntax.Name, l.Tests)
		outline.Register(l.Syntax.Name, l.Outline)
	}
}
