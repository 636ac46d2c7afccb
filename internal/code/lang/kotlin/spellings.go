package kotlin

import (
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

const (
	softKeyword = `(?:open|final|set|get|data|value|inner|actual|expect|operator|override|suspend|inline|external|internal|public|private)`
	annotation  = `@[\w.:]+(?:\([^\n]*\))?`
	// name takes the place of a keyword.
	name = "namenamename"
)

// misread is valid Kotlin that the grammar takes for something else, and what Kotlin 2 added.
var misread = []syntax.Respelling{
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(get)\(\s*[^\s)]`), With: name},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(get) \{`), With: name},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(in|as|by|get|set|else|where)[\d_]`), With: name},
	{Pattern: lazy.Regexp(`(?m)(?:^|\{)[ \t]*(` + softKeyword + `)(?:\.| [-+]?= )`), With: name},
	{Pattern: lazy.Regexp(`(?m)(?:^|\{)[ \t]*(open|expect|data|value|actual)\(`), With: name},
	{Pattern: lazy.Regexp(`(;) *(?:(?:private|internal|protected) set\b|get\(\))`)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*((?:` + annotation + `\s+)+)(?:(?:private|internal|protected) )?(?:set\(\w+\) *[={]|get\(\) *[={])`)},
	{Pattern: lazy.Regexp(`\bclass \w+(?:<[^\n]*>)?((?:\s+(?:` + annotation + `|internal|private|protected|public|actual))*\s+)constructor\b`)},
	{Pattern: lazy.Regexp(`[\s(](\$\$+)"`)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(context\(\w+: [^\n]*?\))\s+(?:@|[a-z ]*(?:fun|val|var) )`)},
	{Pattern: lazy.Regexp(`::(class)\.`), With: name},
}

// troublesome is what is rewritten only in a file that has an error, since the patterns may fit other code.
var troublesome = []syntax.Respelling{
	// The last member of a class that is on one line.
	{Pattern: lazy.Regexp(`(?m)\b(?:class|object|interface)\b[^\n]*\{[^\n]*\b(?:fun|val|var) [^\n]*[^\s{;]( )\}[),]*[ \t\r]*$`), With: ";"},
	// The guard of a branch of when.
	{Pattern: lazy.Regexp(`(?m)^[ \t]*(?:!?is [\w.<>*]+|else|[\w.]+)( if [^\n{]*?) ->`)},
}

// spellings end in a line break, without which the grammar's scanner never leaves an annotation at the end of a file.
func spellings(source string) []string {
	known := syntax.Respell(source+"\n", misread...)
	return []string{known, syntax.Respell(known, troublesome...)}
}
