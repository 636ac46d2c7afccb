package basetests

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// judge holds one block of a changed file against what it became.
func (c *comparison) judge(ctx context.Context, old *block) {
	now := c.heirs[old]
	if now != nil && now.file.IsBroken && now.key() != old.key() {
		c.pass.Forgone(check.FileItem(now.file.Path), pb.Reason_REASON_MALFORMED, "it could not be parsed whole, to compare its tests", "")
	}
	if old.test == nil {
		if now != nil {
			c.reportWeakening(old, now, nil)
		}
		return
	}
	// A test that the base did not run protected nothing. Where no base ran, one that is declared is taken to have.
	atBase := statusIn(c.baseRun.Of(old.test))
	if atBase == skipped ||
		atBase == unreported && (len(c.Base.Tests) > 0 && !c.Base.DoesNotBuild || old.test.Skip == testcases.AlwaysSkipped) {
		return
	}
	failure := c.failureOf(old)
	switch {
	case now == nil:
		c.judgeDeletion(old, failure)
	case atBase != unreported && statusIn(c.newRun.Of(now.test)) < passed:
		c.reportDisabled(old, now, failure)
	case c.reportWeakening(old, now, failure):
	case newGuard(old, now) > 0 && newGuard(&block{file: now.file, assertions: old.assertions}, old) == 0:
		c.stop(weakened, c.findingOn(old, now, newGuard(old, now)), fmt.Sprintf(
			"The change lets %s end before it asserts, and still count as passed.%s", old.name(), onNewCode(failure)),
			"Take the condition out, or skip the test so that its runner says so.")
	case failure != nil && dropsExample(old, now):
		c.stop(weakened, c.findingOn(old, now, 0), "The change skips or takes out an example of "+old.name()+"."+onNewCode(failure),
			"Restore the example, and make the code meet it.")
	case failure != nil:
		c.judgeFailure(ctx, old, now, failure)
	case statusIn(c.hybridRun.Of(old.test)) == unreported || c.notPutBack[old.file.Path]:
		// The old test could not be run, but an edit of values alone shows what it would have said.
		if e := newEdit(old, old, now); e.lost != nil && e.gained != nil && differInValuesOnly(old, now) {
			c.judgeExpectation(ctx, e)
		}
	}
}

// failureOf gives how the base's test fails on the new code, or nil.
func (c *comparison) failureOf(old *block) *toolchain.TestResult {
	failures := lists.Filter(c.hybridRun.Of(old.test), func(result toolchain.TestResult) bool { return result.Status == toolchain.Failed })
	if failures == nil || c.notPutBack[old.file.Path] {
		return nil
	}
	return new(cmp.Or(lists.Find(failures, func(result toolchain.TestResult) bool { return result.Message != "" }), failures[0]))
}

func onNewCode(failure *toolchain.TestResult) string {
	if failure == nil {
		return ""
	}
	line, _, _ := strings.Cut(failure.Message, "\n")
	return strings.TrimSuffix(" As the base has it, it fails on the new code: "+check.Excerpt(line, 200), ": ")
}

func differInValuesOnly(old, now *block) bool {
	return slices.EqualFunc(old.tokens, now.tokens, func(a, b syntax.Token) bool { return a.Equals(b) || a.IsValue() && b.IsValue() })
}

func (c *comparison) reportDisabled(old, now *block, failure *toolchain.TestResult) {
	how := "never reports: it is deselected, or no longer collected"
	if statusIn(c.newRun.Of(now.test)) == skipped {
		how = "is skipped"
	}
	// The runner may name a moved or renamed test in a way that its source does not show.
	isUnmatched := statusIn(c.newRun.Of(now.test)) == unreported && slices.ContainsFunc(c.Results, func(result toolchain.TestResult) bool {
		return result.Status == toolchain.Passed && result.Name == now.test.Name && result.Path == now.file.Path
	})
	if !isUnmatched {
		c.stop(disabled, c.findingOn(old, now, 0), fmt.Sprintf("The base ran %s, and now it %s.%s", old.name(), how, onNewCode(failure)),
			"Let the test run again, and make it pass.")
	}
}

func (c *comparison) reportWeakening(old, now *block, failure *toolchain.TestResult) bool {
	found := c.findWeakening(old, now)
	if found == nil || found.heir == nil && c.ruleWasRemoved(old.name(), found.old.tokens) {
		return false
	}
	message, line := fmt.Sprintf("In %s, `%s` %s", old.name(), check.Excerpt(old.source(found.old.Line), 160), found.how), 0
	if found.heir != nil {
		message, line = fmt.Sprintf("%s: `%s`", message, check.Excerpt(now.source(found.heir.Line), 160)), found.heir.Line
	}
	c.stop(weakened, c.findingOn(old, now, line), message+"."+onNewCode(failure), "Restore the assertion, and make the code meet it.")
	return true
}

// The words by which a test can keep from meeting a result, and those of them that shared test code seldom needs for anything else.
var (
	detour     = lazy.Regexp(`(?i)^(?:if|continue|break|return|try|recover)$|` + hardDetours)
	hardDetour = lazy.Regexp(`(?i)` + hardDetours)
)

const hardDetours = `^(?:exit|outcome|exitstatus|fails|failing|should_panic)$|skip|xfail|mock|patch|spyon|^stub|` +
	`createstub|^(?:and_return|receive_messages|willreturn|substitute)$`

// detours leaves out the `if` that Go writes an assertion with.
func (b *block) detours() []syntax.Token {
	return lists.Filter(b.tokens, func(token syntax.Token) bool {
		startsIt := func(a assertion) bool { return a.IsInverted && a.Line == token.Line }
		return token.Sort == syntax.Word && detour().MatchString(token.Text) && (token.Text != "if" || !slices.ContainsFunc(b.live(), startsIt))
	})
}

// newDetour gives the line of one that a block has gained.
func newDetour(from, to *block) (source string, line int) {
	isOnNewLine := func(token syntax.Token) bool { return !strings.Contains(from.file.Text, to.source(token.Line)) }
	line = append(lists.Filter(to.detours(), isOnNewLine), edits.Without(to.detours(), from.detours())...)[0].Line
	return check.Excerpt(to.source(line), 160), line
}

// judgeFailure is for a test that passes as the change has it, and fails as the base has it.
func (c *comparison) judgeFailure(ctx context.Context, old, now *block, failure *toolchain.TestResult) {
	from, to := old, now
	if old.key() == now.key() {
		from, to = c.editedSupport(old)
	}
	if from == nil {
		c.judgeByOtherFiles(old.name(), c.findingOn(old, now, 0), *failure)
		return
	}
	e, added := newEdit(old, from, to), edits.Without(to.tokens, from.tokens)
	switch {
	case failure.Crashed() && e.lost == nil, c.usesRemovedName(old.tokens) && (e.lost == nil || e.gained == nil):
		// It was fitted to a new name or signature.
	case onlyWaits(from, to):
		// It expects the same, later.
	case added == nil && e.dropsCase() && !c.ruleWasRemoved(old.name(), edits.Without(from.tokens, to.tokens)):
		c.stop(weakened, c.findingOn(old, now, 0), fmt.Sprintf("The change takes `%s` out of %s.%s", e.before, old.name(), onNewCode(failure)),
			"Restore the case, and make the code meet it.")
	case e.lost == nil && !failure.Crashed() && edits.Without(to.detours(), from.detours()) != nil:
		source, line := newDetour(from, to)
		c.stop(weakened, c.findingOn(old, to, line), fmt.Sprintf("The change adds `%s` to %s.%s", source, old.name(), onNewCode(failure)),
			"Restore the test, and make the code meet it.")
	case !failure.Crashed() && c.stopsComparing(e):
		message := fmt.Sprintf("%s no longer compares with %s: `%s` became `%s`.",
			old.name(), absent(e.lost, to.tokens)[0].Text, e.before, e.after)
		c.stop(weakened, c.findingOn(old, to, e.line), message+onNewCode(failure), "Restore the assertion, and make the code meet it.")
	default:
		c.judgeExpectation(ctx, e)
	}
}

// onlyWaits reports whether a test was only fitted to code that is now asynchronous.
func onlyWaits(old, now *block) bool {
	matters := func(token syntax.Token) bool {
		isWaiting := text.OneOf(token.Text, "async", "await", "rejects", "resolves", "throws", "toThrow", "asyncio", "anyio", "mark", "pytest")
		return !isWaiting && !text.OneOf(token.Text, "(", ")", ".", "=>", "@")
	}
	return edits.Key(lists.Filter(old.tokens, matters)) == edits.Key(lists.Filter(now.tokens, matters)) &&
		slices.ContainsFunc(edits.Without(now.tokens, old.tokens), func(token syntax.Token) bool { return token.Text == "await" })
}

// stopsComparing reports whether an expected value goes with nothing in its place: no other value, and no name from the product.
func (c *comparison) stopsComparing(e *edit) bool {
	lost, gained := absent(e.old.tokens, e.now.tokens), absent(e.now.tokens, e.old.tokens)
	isNumber := func(token syntax.Token) bool { return token.Sort == syntax.Numeral }
	isExpectation := func(token syntax.Token) bool {
		isName := token.Sort == syntax.Word && unicode.IsUpper(rune(token.Text[0]))
		return token.IsValue() || isName || token.Sort == syntax.Word && c.isDeclared(token.Text)
	}
	// A value that only takes the place of another leaves as many as there were.
	isSwap := len(valuesIn(e.now.tokens)) >= len(valuesIn(e.old.tokens)) && !c.comparesWithItself(e.now)
	return e.old.test != nil && slices.ContainsFunc(absent(e.lost, e.now.tokens), isNumber) && !isSwap &&
		!slices.ContainsFunc(gained, isExpectation) && !c.usesRemovedValue(lost) && !c.ruleWasRemoved(e.test.name(), lost)
}

// comparesWithItself reports whether an assertion has the same call of the product twice.
func (c *comparison) comparesWithItself(b *block) bool {
	return slices.ContainsFunc(b.live(), func(a assertion) bool {
		for i, token := range a.tokens {
			end := slices.IndexFunc(a.tokens[i:], func(later syntax.Token) bool { return later.Text == ")" })
			if token.Sort == syntax.Word && c.isDeclared(token.Text) && end > 0 && strings.Count(a.key(), edits.Key(a.tokens[i:i+end+1])) > 1 {
				return true
			}
		}
		return false
	})
}

// editedSupport gives both versions of the other test code in a test's file, if the change edits that.
func (c *comparison) editedSupport(test *block) (old, now *block) {
	old = lists.Find(c.before, func(b *block) bool { return b.test == nil && b.file == test.file })
	if now = c.heirs[old]; now == nil || now.key() == old.key() {
		return nil, nil
	}
	return old, now
}
