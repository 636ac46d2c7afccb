package basetests

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
)

// This file finds a test whose code is all still there, and may no longer run.

// newGuard gives the line of a new condition on which a test ends before it begins, or 0. Its runner would say that it passed.
func newGuard(old, now *block) int {
	if now.test == nil || old.live() == nil {
		return 0
	}
	var fresh []string
	for line := now.test.Line + 1; line <= now.test.EndLine; line++ {
		words := lists.Filter(syntax.TokensOn(now.tokens, line, line), func(token syntax.Token) bool { return token.Sort == syntax.Word })
		if len(words) > 1 && strings.Contains(old.file.Text, now.source(line)) {
			break
		}
		fresh = append(fresh, lists.Map(words, func(token syntax.Token) string { return token.Text })...)
		isConditional := slices.ContainsFunc(fresh[:min(len(fresh), 2)], func(word string) bool { return text.OneOf(word, "if", "unless") })
		if isConditional && slices.ContainsFunc(fresh, leavesTest) && !slices.ContainsFunc(fresh, hardDetour().MatchString) {
			return line
		}
	}
	return 0
}

func leavesTest(word string) bool { return word == "return" || word == "next" }

// isSidelined reports whether a test has become a plain function that nothing calls, as by a new name or the loss of its mark.
func (c *comparison) isSidelined(old *block) bool {
	for _, f := range lists.FlatMap(c.Edits.After, func(v *edits.Version) []*edits.Function { return v.Functions }) {
		if f.Before == nil || f.Before.File != old.file || f.Before.Line != old.test.Line {
			continue
		}
		return !slices.ContainsFunc(c.Mentions, func(m *edits.Mentions) bool {
			return slices.ContainsFunc(m.Users, func(user edits.User) bool { return user.Test != nil && user.Names.Has(f.Name) })
		})
	}
	return false
}

// assertsNear reports whether the test that lost an assertion, or the helper or step that did, still has another.
func assertsNear(lost assertion, now *block) bool {
	if now.test != nil || now.file == nil {
		return now.live() != nil
	}
	holder := lists.Find(now.file.Functions, func(f *edits.Function) bool {
		return f.Before != nil && f.Before.Line <= lost.Line && lost.Line <= f.Before.EndLine
	})
	return slices.ContainsFunc(now.live(), func(a assertion) bool {
		return holder == nil || holder.Line <= a.Line && a.Line <= holder.EndLine
	})
}

// dropsExample reports whether a doctest now runs fewer of its examples. They have no tokens to compare.
func dropsExample(old, now *block) bool {
	count := func(b *block) int {
		written := b.test.Tags[0].Text
		return strings.Count(written, ">>> ") + strings.Count(written, "assert") - strings.Count(written, "+SKIP")
	}
	return old.test.IsExample && now.test.IsExample && count(now) < count(old)
}
