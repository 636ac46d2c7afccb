package kotlin

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

const (
	softKeyword = `(?:open|final|set|get|data|value|inner|actual|expect|operator|override|suspend|inline|external|internal|public|private)`
	annotation  = `@[\w.:]+(?:\([^\n]*\))?`
	// withArguments is an annotation up to its closing bracket.
	withArguments = `@[\w.]+\((?:"(?:[^"\\\n]|\\.)*"|[^()",\n]|\([^()\n]*\))+`
	inType        = `[\w.?*]|, `
	// atTop is what comes before the keyword of a declaration that is not indented.
	atTop = `(?m)^(?:@[^\n/]* )?(?:[a-z]+ )*`
	// name takes the place of a keyword.
	name         = "namenamename"
	longestTypes = 400
)

// misread is valid Kotlin that the grammar takes for something else, and what Kotlin 2 added.
var misread = []syntax.Respelling{
	// The grammar reads f<T>(x) as two comparisons. The type becomes a part of the name, which refine undoes.
	{Pattern: lazy.Regexp(`\w(<(?:` + inType + `|<(?:` + inType + `|<(?:` +
		inType + `)+>)+>)+>)(?:\(| ?\{)`), With: strings.Repeat("_", longestTypes)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(get) ?(?:\(\s*[^\s)]|\{)`), With: name},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(in|as|by|get|set|else|where)[\d_]`), With: name},
	{Pattern: lazy.Regexp(`(?m)(?:^|\{)[ \t]*(` + softKeyword + `)(?:\.| [-+]?= )`), With: name},
	{Pattern: lazy.Regexp(`(?m)(?:^|\{)[ \t]*(open|expect|data|value|actual)\(`), With: name},
	{Pattern: lazy.Regexp(`(;) *(?:(?:private|internal|protected) set\b|get\(\))`)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*((?:` + annotation + `\s+)+)(?:(?:private|internal|protected) )?(?:set\(\w+\) *[={]|get\(\) *[={])`)},
	{Pattern: lazy.Regexp(`\bclass \w+(?:<[^\n]*>)?((?:\s+(?:` + annotation +
		`|internal|private|protected|public|actual))*\s+)constructor\b`)},
	{Pattern: lazy.Regexp(`[\s(](\$\$+"(?:[^"\\\n]|\\.)+)"`), With: `"`},
	{Pattern: lazy.Regexp(`[\s(](\$\$+)"`)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(context\(\w+: [^\n]*?\))\s+(?:@|[a-z ]*(?:fun|val|var) )`)},
	// At the top of a file it reads an annotated declaration as infix calls. These rule that out: a class with brackets or
	// a semicolon, a modifier that is written as an annotation, and a comma after an annotation's last argument.
	{Pattern: lazy.Regexp(atTop + `(object) \w+ \{\s`), With: "class"},
	{Pattern: lazy.Regexp(atTop + `(?:class|interface) +\w+( \{\s)`), With: "(){"},
	{Pattern: lazy.Regexp(atTop + `(?:class|interface|object) \w+(\r?\n)\r?\n`), With: ";"},
	{Pattern: lazy.Regexp(atTop + `([a-df-z]|ex)[a-z]{3,} (?:class|fun|object|interface) `), With: "@x"},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*@[^\n/]* ` + withArguments + `(\)\s)`), With: ",)"},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(?:@[\w.:]+ )*` + withArguments + `(\)\s)`), With: ",)"},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(?:!?is [\w.]+(?:<[^>\n]*>)?|[A-Z][\w.]*)( if )`), With: ","}, // The guard of a branch of when.
	{Pattern: lazy.Regexp(`::(class)\.`), With: name},
}

// troublesome is what is rewritten only in a file that has an error, since the patterns may fit other code.
var troublesome = []syntax.Respelling{
	// The last member of a class that is on one line.
	{Pattern: lazy.Regexp(
		`(?m)\b(?:class|object|interface)\b[^\n]*\{[^\n]*\b(?:fun|val|var|object|class) [^\n]*[^\s{;]( )\}[),]*[ \t\r]*$`), With: ";"},
	{Pattern: lazy.Regexp(`[\s({](` + softKeyword + `)(?:[.),]| = )`), With: name},
	{Pattern: lazy.Regexp(`[\w})\]"] (get|set|where) [\w("]`), With: name},
	{Pattern: lazy.Regexp(`[\s(!](where|suspend)(?:[.?,)]|!!| [!=]?= |: [A-Z(]| \{)`), With: name},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(else if) [^\n{]* ->`)},
}

// spellings end in a line break, without which the grammar's scanner never leaves an annotation at the end of a file.
func spellings(source string) []string {
	known := syntax.Respell(source+"\n", misread...)
	return []string{known, syntax.Respell(known, troublesome...)}
}
