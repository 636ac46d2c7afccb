package request

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// reading is what a sentence spells out, and what it does not.
type reading struct {
	text  string
	facts []*fact
	// unread lists the words that no step checks.
	unread []string
	// isConditional says that its outcome hangs on something that no step sets up.
	isConditional bool
}

var (
	word      = lazy.Regexp(`[\pL\d][\pL\d'’-]*|` + anyText + `|` + jsonText)
	condition = lazy.Regexp(`(?i)^(?:if|when|whenever|unless|without|until|once|given|for|` +
		`with|on|after|before|except|only|otherwise|or|no|not|never|\w+n['’]t|twice|again|second)$`)
)

// filler holds the words that say nothing to check.
const filler = "a an the it its this that then and also so i we you user " +
	"users can should must will shall does do is are be to of in now still " +
	"please run runs running ran call calling execute executing send sending " +
	"command program tool cli api app server endpoint request response " +
	"home homepage page list screen afterwards next first successfully make sure check verify ensure body output"

func (d *draft) read(s sentence) *reading {
	r, outline := &reading{text: strings.TrimSpace(s.text)}, []byte(s.outline)
	const claimed = "\x00"
	for _, c := range cues {
		if !slices.Contains(c.kinds, d.Target.GetType()) {
			continue
		}
		for _, at := range c.wording().FindAllSubmatchIndex(outline, -1) {
			groups := make([]string, len(at)/2)
			for i := range groups {
				if at[2*i] >= 0 {
					groups[i] = unwrap(s.text[at[2*i]:at[2*i+1]])
				}
			}
			if f := c.fact(groups); d.accepts(&f) {
				f.at, r.facts = at[0], append(r.facts, &f)
				copy(outline[at[0]:], strings.Repeat(claimed, at[1]-at[0]))
			}
		}
	}
	slices.SortFunc(r.facts, func(a, b *fact) int { return cmp.Compare(a.at, b.at) })
	r.order(s.outline)
	for _, at := range word().FindAllIndex(outline, -1) {
		written := s.text[at[0]:at[1]]
		isCondition := condition().MatchString(written)
		// "When I run `x`" sets up its own condition.
		isSetUp := isCondition && leadsToStep().Match(outline[at[0]:])
		if !isSetUp && !slices.Contains(strings.Fields(filler), strings.ToLower(written)) {
			r.unread = append(r.unread, written)
			r.isConditional = r.isConditional || isCondition && !r.describesResult(written, at[0])
		}
	}
	return r
}

var (
	leadsToStep = lazy.Regexp(
		`(?i)^(?:if|when|whenever|once|after|with|on)(?: +(?:i|you|we|a|the|user|runs?|running|calls?|sends?|page))* +\x00`)
	afterwards = lazy.Regexp(`(?i)\b(?:after|when|once|if)(?: +\w+){0,3} *$`)
)

// describesResult tells "returns 201 with the new note" from "with no token returns 401".
func (r *reading) describesResult(word string, at int) bool {
	before := slices.IndexFunc(r.facts, func(f *fact) bool { return f.expects && f.at < at })
	return strings.EqualFold(word, "with") && before >= 0 && r.facts[before].verb == "status" && r.facts[before].value[0] == '2'
}

// order puts first what a sentence says last: `shows "x" after a reload`, `prints "x" given a.txt holding "x"`.
func (r *reading) order(outline string) {
	isInput := func(f *fact) bool { return f.verb == "write" || f.verb == "stdin" }
	for i, f := range slices.Clone(r.facts) {
		to := i
		for to > 0 && r.facts[to-1].expects && !f.expects && (isInput(f) || !slices.ContainsFunc(r.facts[i:], isExpectation) &&
			afterwards().MatchString(outline[r.facts[to-1].at:max(r.facts[to-1].at, f.at)])) {
			to--
		}
		if isInput(f) && to > 0 && r.facts[to-1].verb == "run" && !slices.ContainsFunc(r.facts[i:], isRun) {
			to--
		}
		r.facts = slices.Insert(slices.Delete(r.facts, i, i+1), to, f)
	}
}

func isExpectation(f *fact) bool { return f.expects }
func isAction(f *fact) bool      { return !f.expects }
func isRun(f *fact) bool         { return f.verb == "run" }

var refersBack = lazy.Regexp(`(?i)^(?:it|this|that|then|afterwards|the (?:output|response|body|` +
	`page|file|command|list|status|exit)|stdout|stderr|(?:i|you) should)\b|^` + "[`\"]?" + fileName)

// continues reports whether a sentence has no meaning without the one before.
func (r *reading) continues(before *reading) bool {
	if len(r.facts) == 0 || !slices.ContainsFunc(before.facts, isAction) || r.isConditional || before.isConditional {
		return false
	}
	if !slices.ContainsFunc(before.facts, isExpectation) && len(before.unread) == 0 {
		return true
	}
	if first := r.facts[0]; first.verb == "click" || first.verb == "reload" || first.verb == "press" {
		return true
	}
	return r.facts[0].expects && (len(r.unread) == 0 || refersBack().MatchString(r.text))
}

func (r *reading) join(next *reading) {
	r.text, r.facts, r.unread = r.text+" "+next.text, append(r.facts, next.facts...), append(r.unread, next.unread...)
}
