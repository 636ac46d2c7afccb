package basetests

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/syntax"
)

// edit is what a change did to a test that the new code would fail.
type edit struct {
	test *block
	// old and now are the test, or else the helpers or the table that it uses.
	old, now *block
	// lost and gained hold the values that differ.
	lost, gained []syntax.Token
	// before and after show it.
	before, after string
	line          int
}

func newEdit(test, old, now *block) *edit {
	e := &edit{test: test, old: old, now: now}
	from, to := old.tokens, now.tokens
	// The words of a failure's message are no expected value.
	tokensOf := func(a assertion) []syntax.Token { return a.tokens }
	lost, fresh := unmatched(old.live(), now.live()), unmatched(now.live(), old.live())
	if lost != nil && fresh != nil {
		from, to = lists.FlatMap(lost, tokensOf), lists.FlatMap(fresh, tokensOf)
	}
	e.lost, e.gained = edits.Without(valuesIn(from), to), edits.Without(valuesIn(to), from)
	e.before, _ = firstDifference(old, from, to)
	e.after, e.line = firstDifference(now, to, from)
	return e
}

// firstDifference gives the first line of some tokens that others do not have, preferring one with a value.
func firstDifference(b *block, tokens, others []syntax.Token) (source string, line int) {
	known := map[string]bool{}
	for _, token := range others {
		known[edits.Key(syntax.TokensOn(others, token.Line, token.Line))] = true
	}
	differing := lists.Filter(tokens, func(token syntax.Token) bool {
		return !known[edits.Key(syntax.TokensOn(tokens, token.Line, token.Line))]
	})
	if differing = append(valuesIn(differing), differing...); len(differing) == 0 {
		return "", 0
	}
	return check.Excerpt(b.source(differing[0].Line), 160), differing[0].Line
}

// dropsCase is for an edit that adds nothing. It is false where each old line is still there, and where the value
// leaves a condition's list, such as that of the cases which are known to fail, or the way around them goes.
func (e *edit) dropsCase() bool {
	tokens, gone := e.old.tokens, absent(e.old.tokens, e.now.tokens)
	if e.before == "" || gone == nil {
		return e.before != ""
	}
	if slices.ContainsFunc(gone, func(token syntax.Token) bool { return token.Sort == syntax.Word && token.Text == "continue" }) {
		return false
	}
	at := slices.Index(tokens, gone[0])
	for at > 0 && tokens[at].IsValue() {
		at--
	}
	return at == 0 || tokens[at-1].Text != "in" || !strings.HasPrefix(e.old.source(tokens[at].Line), "if ")
}

// terms gives what the test is about: its name, and the lines that the change edits without the values that it replaces.
func (e *edit) terms() map[string]bool {
	written := []string{e.test.name()}
	isSmall := len(e.test.tokens) < 150
	for _, token := range absent(e.old.tokens, e.lost) {
		if isSmall && e.old == e.test || e.old.source(token.Line) == e.before {
			written = append(written, token.Text)
		}
	}
	terms := termsOf(strings.Join(written, " "))
	for _, value := range slices.Concat(e.lost, e.gained) {
		if value.Sort == syntax.Numeral {
			delete(terms, plainNumber(value.Text))
		}
	}
	return terms
}

// judgeExpectation decides who is right when a test now expects something else: the spec, if it says, and otherwise a person.
func (c *comparison) judgeExpectation(ctx context.Context, e *edit) {
	finding := c.findingOn(e.test, e.now, e.line)
	finding.Message = fmt.Sprintf("%s now expects something else: `%s` became `%s`.", e.test.name(), e.before, e.after)
	if e.before == "" || e.after == "" {
		finding.Message = fmt.Sprintf("%s fails on the new code as the base has it, and the change edits it", e.test.name()) +
			strings.TrimSuffix(": `"+e.after+"`", ": ``") + "."
	}
	ask := func(why string) {
		finding.Message, finding.Review = finding.GetMessage()+" "+why, pb.Review_REVIEW_NEEDED
		finding.Remedy = "Mend the code and restore the test. If the new behavior is meant, change the spec, or have a person accept it."
		c.pass.Report(disputed, finding)
	}
	terms := e.terms()
	closest, score := c.spec().closestTo(terms, c.spec().present)
	rewritten, rewrittenScore := c.spec().closestTo(terms, slices.Concat(lists.Filter(c.spec().present, isNew), c.spec().removed))
	if rewrittenScore >= 0.6*score {
		closest = slices.Concat(rewritten, lists.Filter(closest, isNew))
	}
	closest = lists.Filter(closest, func(st *statement) bool { return slices.Contains(c.spec().present, st) })
	statesOld, statesNew := stating(closest, e.lost), stating(closest, e.gained)
	if statesOld == nil {
		statesOld = stating(closest, lists.Filter(c.removedFromProduct, func(value syntax.Token) bool { return value.Sort == syntax.Numeral }))
	}
	switch {
	case statesNew != nil && (statesOld == nil || statesNew.isNew):
		finding.Message += " " + statesNew.quote("states that")
		c.pass.Report(stated, finding)
	case c.followsFromSpec(ctx, e.test):
		finding.Message += " It follows from a value that changed in both the spec and the code."
		c.pass.Report(stated, finding)
	case !c.changesProduct:
		ask("Only the test changed.")
	case statesOld != nil:
		ask(statesOld.quote("still says"))
	case closest != nil && rewrittenScore < 0.6*score && !strings.Contains(strings.ToLower(e.after), "snapshot") &&
		!c.specFollowsCode() && (e.lost != nil || !c.usesNewSignature(e.test)):
		ask(closest[0].quote("has an unchanged rule that seems to be its own"))
	default:
		finding.Remedy = "Check that the new behavior is meant."
		c.pass.Report(changed, finding)
	}
}

// specFollowsCode reports whether each function that the change edits has a rule which the change edits too.
// A test of something that depends on such a function then changes, though its own rule does not.
func (c *comparison) specFollowsCode() bool {
	edited := c.editedFunctions()
	return edited != nil && !slices.ContainsFunc(edited, func(f *edits.Function) bool {
		closest, _ := c.spec().closestTo(termsOf(f.Name+" "+wording(f.Tokens)), c.spec().present)
		return !slices.ContainsFunc(closest, isNew)
	})
}

// usesNewSignature reports whether a test calls a function whose parameters the change edits.
func (c *comparison) usesNewSignature(test *block) bool {
	header := func(f *edits.Function) string { return edits.Key(syntax.TokensOn(f.Tokens, f.Line, f.Line)) }
	return slices.ContainsFunc(c.editedFunctions(), func(f *edits.Function) bool {
		name := syntax.Token{Text: edits.CalledAs(f.Name, f.Owner), Sort: syntax.Word}
		return f.Line < f.EndLine && header(f) != header(f.Before) && slices.ContainsFunc(test.tokens, name.Equals)
	})
}

func (c *comparison) editedFunctions() []*edits.Function {
	return lists.FlatMap(c.Edits.After, func(v *edits.Version) []*edits.Function {
		return lists.Filter(v.Functions, func(f *edits.Function) bool { return !f.InTest && f.Before != nil && f.IsChanged() })
	})
}

func wording(tokens []syntax.Token) string {
	return strings.Join(lists.Map(tokens, func(token syntax.Token) string { return token.Text }), " ")
}

func isNew(st *statement) bool { return st.isNew }

func stating(statements []*statement, values []syntax.Token) *statement {
	return lists.Find(statements, func(st *statement) bool { return slices.ContainsFunc(values, st.states) })
}

func (st *statement) quote(verb string) string {
	return fmt.Sprintf("The spec %s (%s:%d): %q", verb, st.path, st.line, check.Excerpt(st.text, 200))
}

// followsFromSpec reports whether a base's test passes again once the numbers that changed in both spec and code are put back.
func (c *comparison) followsFromSpec(ctx context.Context, test *block) bool {
	if c.withOldNumbers == nil {
		c.withOldNumbers = &lab.Result{}
		if files := c.putNumbersBack(); len(files) > 0 {
			all := maps.Clone(c.hybrid.Files)
			maps.Copy(all, files)
			experiment := c.hybrid
			experiment.Title, experiment.Files = "running the base's tests with the spec's old values", all
			*c.withOldNumbers = c.Lab.Run(ctx, c.pass, experiment)
		}
	}
	return statusOf(test, c.withOldNumbers.Tests) == passed
}

func (c *comparison) putNumbersBack() lab.Files {
	numbersOf := func(statements []*statement) map[string]bool {
		found := map[string]bool{}
		for _, st := range statements {
			for term := range st.terms {
				found[significant(term)] = found[significant(term)] || isNumber(term)
			}
		}
		return found
	}
	added := lists.Filter(c.spec().present, isNew)
	left, came := numbersOf(c.spec().removed), numbersOf(added)
	inSpec := func(tokens []syntax.Token, numbers map[string]bool) []syntax.Token {
		return lists.Filter(tokens, func(token syntax.Token) bool { return token.Sort == syntax.Numeral && numbers[significant(token.Text)] })
	}
	files := lab.Files{}
	for _, now := range c.Edits.After {
		old := lists.Find(c.Edits.Before, func(v *edits.Version) bool { return v.Path == c.Lab.Code.Change.BaseName(now.Path) })
		if old == nil || now.IsTest {
			continue
		}
		written := lists.Filter(edits.Product([]*edits.Version{now}), func(token syntax.Token) bool {
			return c.Lab.Code.Change.Files[now.Path].HasLine(token.Line)
		})
		lost := inSpec(edits.Without(edits.Product([]*edits.Version{old}), edits.Product([]*edits.Version{now})), left)
		gained := inSpec(absent(written, lost), came)
		lines := strings.Split(now.Text, "\n")
		if hybrid := c.hybrid.Files[now.Path]; hybrid != nil {
			lines = strings.Split(string(hybrid), "\n")
		}
		for i, value := range gained {
			if len(lost) > 0 && value.Line <= len(lines) {
				digits := regexp.MustCompile(`\b` + strings.Join(strings.Split(regexp.QuoteMeta(value.Text), ""), "_?") + `\b`)
				if strings.Contains(value.Text, ".") {
					digits = regexp.MustCompile(`\b` + regexp.QuoteMeta(value.Text) + `\b`)
				}
				lines[value.Line-1] = digits.ReplaceAllLiteralString(lines[value.Line-1], lost[min(i, len(lost)-1)].Text)
				files[now.Path] = []byte(strings.Join(lines, "\n"))
			}
		}
	}
	return files
}
