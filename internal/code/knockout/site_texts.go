package knockout

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	sqlOrder  = lazy.Regexp(`\bORDER BY [\w.]+(?: (?:ASC|DESC|COLLATE \w+))*(?:, *[\w.]+(?: ASC| DESC)?)*`)
	sqlFilter = lazy.Regexp(`\b(?:WHERE|AND) +([\w.]+ *(?:[<>!]?=|[<>]|I?LIKE|IS(?: NOT)?) *(?:\?|%s|[$:@]?\w+|'\w*'))`)
	sqlUnique = lazy.Regexp(`\b\w+ [A-Z][A-Z\d() ]* (UNIQUE)\b`)
	ruleTag   = lazy.Regexp(`\b(?:binding|validate):"([^"]+)"`)
)

// text finds the rules that are written in a string: the clauses of SQL, and the tags of a field.
func (f *finder) text(node *syntax.Node) {
	if !node.IsA(syntax.String, syntax.RawString, syntax.Template) {
		return
	}
	add := func(kind SiteKind, words string, from, to int, with, says string) {
		site := f.add(kind, node, []syntax.Token{{Text: words, Sort: syntax.Quoted}}, []Edit{{node.Start + from, node.Start + to, with, says}})
		site.Line += strings.Count(node.Text[:from], "\n")
	}
	for _, at := range sqlOrder().FindAllStringIndex(node.Text, -1) {
		add(Step, node.Text[at[0]:at[1]], at[0], at[1], "", "ORDER BY is taken out")
	}
	for _, at := range sqlFilter().FindAllStringSubmatchIndex(node.Text, -1) {
		clause := node.Text[at[2]:at[3]]
		add(Step, "where "+clause, at[2], at[3], "("+clause+" OR 1=1)", "the query's condition is made true")
	}
	for _, at := range sqlUnique().FindAllStringSubmatchIndex(node.Text, -1) {
		add(Declared, node.Text[at[0]:at[1]], at[2], at[3], "", "UNIQUE is taken out")
	}
	if at := ruleTag().FindStringSubmatchIndex(node.Text); at != nil {
		rules := strings.Split(node.Text[at[2]:at[3]], ",")
		for i, rule := range rules {
			add(Declared, rule, at[2], at[3], strings.Join(append(rules[:i:i], rules[i+1:]...), ","), "the tag "+rule+" is taken out")
		}
	}
}
