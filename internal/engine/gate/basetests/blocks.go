package basetests

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// block is a test with its subtests, or all the other test code of a file: its helpers, fixtures and tables.
type block struct {
	file *edits.Version
	// test is nil for the other code.
	test *testcases.Test
	// tokens leaves out the test's name.
	tokens     []syntax.Token
	assertions []assertion
}

func (b *block) name() string {
	if b.test == nil {
		return b.file.Path
	}
	return b.test.FullName()
}

func (b *block) key() string { return edits.Key(b.tokens) }

// source gives a line as it is written.
func (b *block) source(line int) string {
	lines := strings.SplitN(b.file.Text, "\n", line+1)
	return strings.TrimSpace(lines[min(line, len(lines))-1])
}

func blocksOf(file *edits.Version) (blocks []*block) {
	owners := map[int]*block{}
	for _, test := range file.Tests.Runnable() {
		if test.Parent != nil && !test.Parent.IsGroup {
			continue
		}
		blocks = append(blocks, &block{file: file, test: test})
		for line := test.FirstLine; line <= test.EndLine; line++ {
			owners[line] = blocks[len(blocks)-1]
		}
	}
	other := &block{file: file}
	ownerOf := func(line int) *block {
		if owners[line] == nil && file.IsInTest(line) {
			return other
		}
		return owners[line]
	}
	for _, token := range file.Tokens {
		if b := ownerOf(token.Line); b != nil && (b.test == nil || token.Line > b.test.Line+1 || token.Text != b.test.Name) {
			b.tokens = append(b.tokens, token)
		}
	}
	for _, found := range file.Assertions {
		if b := ownerOf(found.Line); b != nil {
			b.assertions = append(b.assertions, assertion{Assertion: found, tokens: syntax.TokensOn(b.tokens, found.Line, found.EndLine)})
		}
	}
	if other.tokens != nil {
		blocks = append(blocks, other)
	}
	return blocks
}

// pairBlocks finds what each block of the base has become: itself, or one that was moved, renamed, or renamed and edited.
func pairBlocks(change *codebase.Change, before, after []*block) (heirs map[*block]*block) {
	isNew := lists.Set(after)
	was, _ := lists.Pair(before, after,
		func(b *block) string {
			path := b.file.Path
			if isNew[b] {
				path = change.BaseName(path)
			}
			if b.test == nil {
				return path
			}
			return path + "\x00" + b.name()
		},
		(*block).name, (*block).key,
	)
	heirs = map[*block]*block{}
	for now, old := range was {
		heirs[old] = now
	}
	for _, old := range before {
		if heirs[old] != nil || old.test == nil {
			continue
		}
		const least = 0.7
		free := lists.Filter(after, func(b *block) bool { return was[b] == nil && b.test != nil })
		if at := closest(old.tokens, lists.Map(free, func(b *block) []syntax.Token { return b.tokens }), least); at >= 0 {
			heirs[old], was[free[at]] = free[at], old
		}
	}
	return heirs
}

// closest gives the index of the run of tokens that shares most words and values with one, or -1 if none shares the least part.
func closest(tokens []syntax.Token, others [][]syntax.Token, least float64) int {
	isMark := func(token syntax.Token) bool { return token.Sort == syntax.Mark }
	tokens = slices.DeleteFunc(slices.Clone(tokens), isMark)
	best := -1
	for i, other := range others {
		other = slices.DeleteFunc(slices.Clone(other), isMark)
		shared := len(tokens) - len(edits.Without(tokens, other))
		if share := 2 * float64(shared) / float64(max(len(tokens)+len(other), 1)); share > least {
			best, least = i, share
		}
	}
	return best
}

func valuesIn(tokens []syntax.Token) []syntax.Token {
	return lists.Filter(tokens, syntax.Token.IsValue)
}

// absent gives the tokens that another run does not have at all.
func absent(tokens, others []syntax.Token) []syntax.Token {
	has := lists.Set(lists.Map(others, func(token syntax.Token) string { return token.Text }))
	return lists.Filter(tokens, func(token syntax.Token) bool { return !has[token.Text] })
}
