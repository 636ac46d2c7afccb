package basetests

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

func (c *comparison) judgeDeletion(old *block, failure *toolchain.TestResult) {
	finding := c.findingOn(old, nil, 0)
	isKept := func(lost assertion) bool { return c.livesOn(lost, &block{}) }
	lost := unmatched(old.live(), c.freshAssertions)
	switch {
	case c.usesRemovedName(old.tokens), failure != nil && c.ruleWasRemoved(old.name(), old.tokens):
		finding.Message = "The change deletes " + old.name() + ", along with what it tested."
		c.pass.Report(stated, finding)
	case failure == nil && (old.live() == nil || c.hasTwin(old)):
	case failure == nil && !slices.ContainsFunc(lost, func(a assertion) bool { return !isKept(a) }) && c.isAbsorbed(old) &&
		!c.isSidelined(old):
	case c.usesRemovedValue(old.tokens) && !c.specStillCovers(old):
		finding.Message = "The change deletes " + old.name() + ", and takes something that it used out of the code."
		finding.Remedy = "Check that the behavior is meant to go."
		c.pass.Report(changed, finding)
	default:
		c.stop(deleted, finding, fmt.Sprintf("The change deletes or replaces %s, which was at line %d, and keeps the code that it tested.%s",
			old.name(), old.test.Line, onNewCode(failure)), "Restore the test, and make it pass.")
	}
}

// hasTwin reports whether a test that stays has all that a deleted one had.
func (c *comparison) hasTwin(old *block) bool {
	return slices.ContainsFunc(c.after, func(b *block) bool {
		return b.test != nil && absent(old.tokens, b.tokens) == nil && unmatched(old.live(), b.live()) == nil
	})
}

// isAbsorbed reports whether the tests that the change writes use most of a deleted one's values, and all the functions that it called.
func (c *comparison) isAbsorbed(old *block) bool {
	values := lists.Filter(valuesIn(old.tokens), func(value syntax.Token) bool { return !strings.Contains(value.Text, "%") })
	callsProduct := func(token syntax.Token) bool { return token.Sort == syntax.Word && c.isDeclared(token.Text) }
	return 4*len(absent(values, c.freshTokens)) <= len(values) && !slices.ContainsFunc(absent(old.tokens, c.freshTokens), callsProduct)
}

func (c *comparison) isDeclared(name string) bool {
	return slices.ContainsFunc(c.Mentions, func(m *edits.Mentions) bool { return m.Declared.Has(name) })
}

// usesRemovedName reports whether some test code names a function or a class that the product no longer has.
func (c *comparison) usesRemovedName(tokens []syntax.Token) bool {
	for _, version := range c.Edits.Before {
		for _, f := range version.Functions {
			for _, name := range []string{bareName(f), f.Owner} {
				isIt := func(token syntax.Token) bool { return token.Sort == syntax.Word && token.Text == name }
				if !f.InTest && slices.ContainsFunc(tokens, isIt) && c.isGone(f, name) {
					return true
				}
			}
		}
	}
	return false
}

// bareName leaves out the mark that may end a name in Ruby, which is a token of its own.
func bareName(f *edits.Function) string { return strings.TrimRight(f.Name, "?!") }

// isGone is false for a function that only has a new name or place.
func (c *comparison) isGone(f *edits.Function, name string) bool {
	for _, version := range c.Edits.After {
		if slices.ContainsFunc(version.Functions, func(now *edits.Function) bool { return now.Before == f }) {
			return false
		}
	}
	return name == bareName(f) && f.Owner == "" && !c.isDeclaredBeside(f) || !c.isDeclared(name) ||
		name == bareName(f) && slices.ContainsFunc(c.removedFromProduct, func(token syntax.Token) bool { return token.Text == name })
}

// isDeclaredBeside reports whether a function's folder still declares its name.
func (c *comparison) isDeclaredBeside(f *edits.Function) bool {
	return slices.ContainsFunc(c.Mentions, func(m *edits.Mentions) bool {
		return path.Dir(m.Path) == path.Dir(f.File.Path) && m.Declared.Has(bareName(f))
	})
}

// usesRemovedValue reports whether some test code has a name or a string that the change takes out of the product, as an option's is.
func (c *comparison) usesRemovedValue(tokens []syntax.Token) bool {
	named := lists.Filter(tokens, func(token syntax.Token) bool {
		return len(token.Text) > 3 && (token.Sort == syntax.Word || token.Sort == syntax.Quoted)
	})
	return slices.ContainsFunc(named, c.isOutOfProduct)
}

// isOutOfProduct reports whether the change takes a name or a string out of its files, and no other function of the product has it.
func (c *comparison) isOutOfProduct(token syntax.Token) bool {
	return slices.ContainsFunc(c.removedFromProduct, token.Equals) && !slices.ContainsFunc(c.Mentions, func(m *edits.Mentions) bool {
		return !syntax.IsTestPath(m.Path) && slices.ContainsFunc(m.Users, func(user edits.User) bool {
			return user.Test == nil && user.Names.Has(token.Text)
		})
	})
}

// ruleWasRemoved reports whether the statement that is closest to some test code is one that the change takes out of the spec.
func (c *comparison) ruleWasRemoved(name string, tokens []syntax.Token) bool {
	terms := termsOf(name + " " + wording(tokens))
	_, kept := c.spec().closestTo(terms, c.spec().present)
	_, removed := c.spec().closestTo(terms, c.spec().removed)
	return removed > kept
}

// specStillCovers reports whether there is a spec, and it has lost no rule that could be a test's.
func (c *comparison) specStillCovers(old *block) bool {
	closest, _ := c.spec().closestTo(termsOf(old.name()), c.spec().present)
	isUnchanged := c.spec().present != nil && c.spec().removed == nil
	return isUnchanged || closest != nil && !c.ruleWasRemoved(old.name(), old.tokens)
}
