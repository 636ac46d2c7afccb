package basetests

import (
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

type assertion struct {
	testcases.Assertion
	tokens []syntax.Token
	// isToothless says that it calls a helper which cannot fail.
	isToothless bool
}

func (a assertion) key() string { return edits.Key(a.tokens) }

func (b *block) live() []assertion {
	return lists.Filter(b.assertions, func(a assertion) bool { return !a.IsSwallowed })
}

// unmatched gives the assertions that others do not repeat word for word.
func unmatched(assertions, others []assertion) []assertion {
	left := map[string]int{}
	for _, other := range others {
		left[other.key()]++
	}
	return lists.Filter(assertions, func(a assertion) bool {
		left[a.key()]--
		return left[a.key()] < 0
	})
}

// strictness says whether an assertion compares with one value, and counts the ways in which it accepts more.
func (a assertion) strictness() (isExact bool, latitude int) {
	same, different, either := []string{"==", "==="}, []string{"!=", "!=="}, []string{"||", "or"}
	if a.IsInverted {
		same, different, either = different, same, []string{"&&"}
	}
	isInLoop := false
	for i, token := range a.tokens {
		switch {
		case token.Sort == syntax.Quoted, a.isVariable(i), a.bracketsType(i):
		case token.Text == "for", token.Text == "in" && isInLoop:
			isInLoop = token.Text == "for"
		case slices.Contains(different, token.Text), slices.Contains(either, token.Text), text.OneOf(token.Text, "<", "<=", ">", ">="),
			token.Text == "not" && i > 1, token.Text == "in", token.Sort == syntax.Word && looseMatcher().MatchString(token.Text),
			token.Text == "Not" && i > 1, bareErrorMatcher().MatchString(token.Text) && a.isGivenNothing(i):
			latitude++
		case slices.Contains(same, token.Text), token.Sort == syntax.Word && exactMatcher().MatchString(token.Text):
			isExact = true
		}
	}
	return isExact, latitude
}

// bracketsType reports whether a token is one of the marks in Throws<LateException>, which compare nothing.
func (a assertion) bracketsType(i int) bool {
	spells := func(open int) bool {
		return open > 0 && open+2 < len(a.tokens) && a.tokens[open].Text == "<" &&
			a.tokens[open+1].Sort == syntax.Word && a.tokens[open+2].Text == ">"
	}
	return spells(i) || spells(i-2)
}

// isGivenNothing reports whether the matcher at an index has no argument but a block.
func (a assertion) isGivenNothing(i int) bool {
	rest := a.tokens[i+1:]
	return len(rest) == 0 || text.OneOf(rest[0].Text, "{", "do") || len(rest) > 1 && rest[0].Text == "(" && rest[1].Text == ")"
}

// isVariable reports whether a token is only named like a matcher, as `match` and `instance` often are.
func (a assertion) isVariable(i int) bool {
	word := a.tokens[i].Text
	isMember := i > 0 && text.OneOf(a.tokens[i-1].Text, ".", "to") || text.HasAnyPrefix(word, "assert_", "refute")
	isCalled := i+1 < len(a.tokens) && text.OneOf(a.tokens[i+1].Text, "(", "!", "<")
	return !isMember && !isCalled && word == strings.ToLower(word) && !text.OneOf(word, "typeof", "instanceof") &&
		looseMatcher().MatchString(word)
}

// expectsError reports whether an assertion holds only if the code throws.
func (a assertion) expectsError() bool {
	has := func(matches func(string) bool) bool {
		return slices.ContainsFunc(a.tokens, func(token syntax.Token) bool { return token.Sort == syntax.Word && matches(token.Text) })
	}
	return has(errorMatcher().MatchString) && !has(func(word string) bool { return text.OneOf(word, "not", "not_to", "to_not") })
}

// isLooserThan reports whether an assertion accepts results that the one which it replaces refused, and those that it accepted too.
func (a assertion) isLooserThan(old assertion) bool {
	if a.expectsError() && !old.expectsError() {
		return false // It expects something else.
	}
	wasExact, oldLatitude := old.strictness()
	isExact, latitude := a.strictness()
	// To compare with true or null is the same as to use the matcher for it.
	pinsValue := slices.ContainsFunc(absent(valuesIn(old.tokens), a.tokens), func(value syntax.Token) bool {
		return value.Sort != syntax.Constant && value.Text != "0" && value.Text != ""
	})
	onlyAdds := edits.Without(old.tokens, a.tokens) == nil && !slices.ContainsFunc(edits.Without(a.tokens, old.tokens), opensUp)
	return latitude > oldLatitude && !onlyAdds || wasExact && !isExact && pinsValue || a.widens(old) || a.forgetsToWait(old)
}

// opensUp tells what loosens an assertion by being added to it, from a further condition or a type's arguments.
func opensUp(token syntax.Token) bool {
	return text.OneOf(token.Text, "or", "||", "&&") ||
		token.Sort == syntax.Word && text.ContainsAny(strings.ToLower(token.Text), "approx", "any")
}

// forgetsToWait reports whether the test may now end before its assertion fails.
func (a assertion) forgetsToWait(old assertion) bool {
	return len(old.tokens) > 1 && old.tokens[0].Text == "await" && a.key() == edits.Key(old.tokens[1:]) &&
		text.ContainsAny(a.key(), "rejects", "resolves", "Async")
}

// widens reports whether the only edit moves a bound or a tolerance so as to accept more.
func (a assertion) widens(old assertion) bool {
	lost, gained := edits.Without(old.tokens, a.tokens), edits.Without(a.tokens, old.tokens)
	if len(lost) != 1 || len(gained) != 1 || len(a.tokens) != len(old.tokens) {
		return false
	}
	before, errBefore := strconv.ParseFloat(lost[0].Text, 64)
	now, errNow := strconv.ParseFloat(gained[0].Text, 64)
	at := 0
	for at < len(a.tokens)-1 && a.tokens[at].Equals(old.tokens[at]) {
		at++
	}
	if errBefore != nil || errNow != nil || at < 2 {
		return false
	}
	lead := strings.ToLower(a.tokens[at-2].Text + " " + a.tokens[at-1].Text)
	isUpper := text.HasAnySuffix(lead, " <", " <=") != a.IsInverted && text.HasAnySuffix(lead, " <", " <=", " >", " >=") ||
		text.ContainsAny(lead, "lessthan", "within (", "abs =", "rel =", "delta =", "tol =")
	isLower := text.HasAnySuffix(lead, " <", " <=", " >", " >=") && !isUpper || text.ContainsAny(lead, "greaterthan", "places =") ||
		strings.Contains(a.key(), "toBeCloseTo") && a.tokens[at-1].Sort != syntax.Mark
	return isUpper && now > before || isLower && now < before
}

// weakening is an assertion of the base that no longer does its work.
type weakening struct {
	old assertion
	// heir is the assertion in its place, if there is one.
	heir *assertion
	how  string
}

// findWeakening compares a block with what it became. An assertion may have moved into any test that the change writes.
func (c *comparison) findWeakening(old, now *block) *weakening {
	fresh := unmatched(now.live(), old.live())
	for _, lost := range unmatched(unmatched(old.live(), now.live()), c.freshAssertions) {
		at := closest(lost.tokens, lists.Map(fresh, func(a assertion) []syntax.Token { return a.tokens }), 0.3)
		switch {
		case c.usesRemovedName(lost.tokens):
		case strings.Contains(now.key(), lost.key()) && at < 0 && len(now.live()) < len(old.live()), isSwallowedIn(now, lost):
			return &weakening{old: lost, how: "can no longer fail it"}
		case at >= 0 && !slices.ContainsFunc(fresh, func(a assertion) bool { return !a.isLooserThan(lost) && isAbout(a, lost, fresh[at]) }):
			return &weakening{lost, &fresh[at], "now accepts more"}
		case demoted(lost, now) != nil:
			return &weakening{lost, demoted(lost, now), "now accepts more"}
		case at < 0 && len(now.live()) < len(old.live()) && !c.livesOn(lost, now):
			return &weakening{old: lost, how: "is gone"}
		}
	}
	return nil
}

// demoted finds a loose assertion that is now the only place of a number which an exact one compared with.
func demoted(lost assertion, now *block) *assertion {
	if wasExact, latitude := lost.strictness(); !wasExact || latitude > 0 {
		return nil
	}
	for _, a := range now.live() {
		if isExact, latitude := a.strictness(); isExact || latitude == 0 {
			continue
		}
		elsewhere := edits.Without(now.tokens, a.tokens)
		if slices.ContainsFunc(lost.tokens, func(token syntax.Token) bool {
			isNumber := token.Sort == syntax.Numeral && len(token.Text) > 1
			return isNumber && slices.ContainsFunc(a.tokens, token.Equals) && !slices.ContainsFunc(elsewhere, token.Equals)
		}) {
			return &a
		}
	}
	return nil
}

// isAbout reports whether an assertion is the closest to a lost one, or holds all of its values.
func isAbout(a, lost, closest assertion) bool {
	return a.Line == closest.Line || valuesIn(lost.tokens) != nil && absent(valuesIn(lost.tokens), a.tokens) == nil
}

func isSwallowedIn(now *block, lost assertion) bool {
	return slices.ContainsFunc(now.assertions, func(a assertion) bool {
		return a.IsSwallowed && (strings.Contains(a.key(), lost.key()) || a.isToothless && absent(valuesIn(lost.tokens), a.tokens) == nil)
	})
}

// markToothless marks the assertions that only call a helper which the change writes, and which cannot fail a test.
func markToothless(blocks []*block, versions []*edits.Version) {
	toothless := map[string]bool{}
	for _, v := range versions {
		for _, f := range lists.Filter(v.Functions, func(f *edits.Function) bool { return f.InTest && f.Before == nil }) {
			toothless[f.Name] = !slices.ContainsFunc(f.Tokens, func(token syntax.Token) bool {
				return token.Sort == syntax.Word && failing().MatchString(token.Text)
			}) && !slices.ContainsFunc(v.Assertions, func(a testcases.Assertion) bool { return f.Line <= a.Line && a.Line <= f.EndLine })
		}
	}
	for _, b := range blocks {
		for i, a := range b.assertions {
			if open := slices.IndexFunc(a.tokens, func(token syntax.Token) bool { return token.Text == "(" }); open > 0 && !a.IsInverted &&
				toothless[a.tokens[open-1].Text] && a.tokens[0].Text != "assert" {
				b.assertions[i].IsSwallowed, b.assertions[i].isToothless = true, true
			}
		}
	}
}

var failing = lazy.Regexp(`^(?:throw|raise|panic|return|Error|Fatal|[Ff]ail)`)

// livesOn reports whether the values of a lost assertion are still checked, as in a table or through a helper.
// One without values, such as a check for an error, may go while its test still asserts.
func (c *comparison) livesOn(lost assertion, now *block) bool {
	values := lists.Filter(valuesIn(lost.tokens), func(value syntax.Token) bool { return value.Sort != syntax.Constant })
	if values == nil {
		return assertsNear(lost, now) || c.freshAssertions != nil
	}
	return absent(values, c.freshTokens) == nil && c.freshAssertions != nil || absent(values, c.removedFromProduct) == nil
}
