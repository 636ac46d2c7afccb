package csharp

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// newSyntax is what C# 12 to 14 added, and the grammar lacks.
var newSyntax = []syntax.Respelling{
	{Pattern: lazy.Regexp(`(?:[=(,:\[{]|=>|\?[\s?]|\breturn|\bin)\s*(\[ ?\])`), With: "000"}, // An empty collection.
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(?:(?:public|internal|private|protected|file|sealed|static|abstract|partial|readonly|ref) )*` +
		`(?:class|struct|interface) \w+(?:[^{};/"]|"[^"\n]*")*(;\s)`), With: "{}"},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(extension)(?:<[^>\n]*>)?\([^;\n]*\)(?:\s*where [^{;]*)?\s*\{`), With: "class Ext"},
	{Pattern: lazy.Regexp(`(?m)^(#[:!])`), With: "//"},
	{Pattern: lazy.Regexp(`\b(allows ref struct)\b`), With: "notnull"},
	{Pattern: lazy.Regexp(`[(,]\s*(params )[A-Z]\w*<`)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*[\w.]+(\?)\.[\w.]+ [-+]?= `)},
	{Pattern: lazy.Regexp(`\[(method|field|param|property|type|module|assembly)[\],.]`), With: "namename"}, // It is no attribute's target.
	// A variable with a keyword's name.
	{Pattern: lazy.Regexp(`\b(required|scoped|file|async)[.,;)]`), With: "namenamename"},
}

var (
	dollars     = syntax.Respelling{Pattern: lazy.Regexp(`(\$\$+)"""`)}
	directive   = syntax.Respelling{Pattern: lazy.Regexp(`(?m)^[ \t]*(#[ \t]*(?:if|elif|else|endif)\b.*)`)}
	laterBranch = lazy.Regexp(`(?m)^[ \t]*#[ \t]*el(?:se|if)\b[^#]*`)
)

// spellings allow for an #if in the middle of a declaration or an expression, which the grammar takes only around whole ones.
func spellings(source string) []string {
	known := syntax.Respell(source+"\n", newSyntax...)
	if !strings.Contains(source, "#if") {
		return []string{known, syntax.Respell(known, dollars)}
	}
	// A branch that only words the same part otherwise can be left out. One that may hold a function or a stub cannot.
	firstBranches := laterBranch().ReplaceAllStringFunc(known, func(branch string) string {
		if text.ContainsAny(branch, "{", "}", "=>", "throw") {
			return branch
		}
		return strings.Repeat(" ", len(branch)-1) + "\n"
	})
	return []string{known, syntax.Respell(known, dollars, directive), syntax.Respell(firstBranches, dollars, directive)}
}
