// Package edits says what a change did to the functions and tests of its files.
package edits

import (
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Edits holds both versions of the source files that a change touches, apart from generated ones.
type Edits struct{ Before, After []*Version }

// Version is a source file as the base or the change has it.
type Version struct {
	Path     string
	Language syntax.Language
	Text     string
	IsTest   bool
	// IsBroken says that a part of it could not be parsed.
	IsBroken bool
	Tokens   []syntax.Token
	// Functions leaves out those that count as a part of the one around them.
	Functions  []*Function
	Tests      *testcases.Facts
	Assertions []testcases.Assertion
}

// Function is a function of a Version.
type Function struct {
	File          *Version
	Name, Owner   string
	Line, EndLine int
	InTest        bool
	// IsBroken says that a part of it could not be parsed, and IsConditional that only some platforms have it.
	IsBroken, IsConditional bool
	// Tokens leaves out its name and the functions inside it.
	Tokens []syntax.Token
	// nesting counts the statements of each block, where indentation and not a token ends one.
	nesting []int
	Work    Work
	// Plan is nil in a language that has no knock-outs.
	Plan *knockout.Plan
	// Before is what it was in the base, under whatever name or path. It is nil for a new function.
	Before *Function
}

// FullName gives the name after that of its class or type.
func (f *Function) FullName() string { return strings.TrimPrefix(f.Owner+"."+f.Name, ".") }

// IsChanged reports whether the change wrote the function, or edited more than its name, place, layout and comments.
// To declare a variable by another keyword is no such edit either.
func (f *Function) IsChanged() bool {
	declares := func(token syntax.Token) bool {
		return token.Sort == syntax.Word && text.OneOf(token.Text, "var", "let", "const")
	}
	return f.Before == nil || !slices.Equal(f.Before.nesting, f.nesting) ||
		!slices.EqualFunc(f.Before.Tokens, f.Tokens, func(a, b syntax.Token) bool { return a.Equals(b) || declares(a) && declares(b) })
}

// Key is the same for two runs of tokens that differ only in their lines.
func Key(tokens []syntax.Token) string {
	var key strings.Builder
	for _, token := range tokens {
		key.WriteByte(byte(token.Sort))
		key.WriteString(token.Text)
	}
	return key.String()
}

// ReadVersion keeps what is compared of a file. It gives nil for a generated one, or one that has no tree.
func ReadVersion(file *syntax.File) *Version {
	if !file.IsParsed() || file.IsGenerated {
		return nil
	}
	v := &Version{
		Path: file.Path, Language: file.Language, Text: file.Text, IsTest: file.IsTest, IsBroken: file.ErrorLine > 0,
		Tokens: syntax.Tokenize(file), Tests: testcases.Scan(file),
	}
	if v.IsTest || v.Tests != nil {
		v.Assertions = testcases.Assertions(file)
	}
	all := slices.Concat(syntax.Functions(file), file.Reader.Handlers(file))
	slices.SortStableFunc(all, func(a, b *syntax.Function) int { return a.Line - b.Line })
	var open []*Function
	for _, declared := range all {
		open = slices.DeleteFunc(open, func(outer *Function) bool { return outer.EndLine <= declared.Line })
		function := v.readFunction(file, declared, len(open) > 0)
		if function == nil {
			continue
		}
		if len(open) > 0 {
			outer := open[len(open)-1]
			outer.Tokens = slices.DeleteFunc(outer.Tokens, func(token syntax.Token) bool {
				return token.Line > function.Line && token.Line <= function.EndLine
			})
		}
		v.Functions, open = append(v.Functions, function), append(open, function)
	}
	return v
}

func (v *Version) readFunction(file *syntax.File, declared *syntax.Function, isNested bool) *Function {
	const shortLines = 3
	if isNested && declared.IsValue && declared.Container == nil && declared.EndLine-declared.Line < shortLines {
		return nil
	}
	f := &Function{
		File: v, Name: declared.Name, Owner: declared.Owner, Line: declared.Line, EndLine: declared.EndLine, InTest: declared.InTest,
		IsBroken: declared.Broken, IsConditional: isConditional(file, declared),
		Tokens: slices.DeleteFunc(slices.Clone(syntax.TokensOn(v.Tokens, declared.Line, declared.EndLine)), func(token syntax.Token) bool {
			return token.Sort == syntax.Word && token.Text == declared.Name
		}),
	}
	if file.Language == syntax.Python {
		knockout.Own(declared.Node, func(node *syntax.Node) {
			if node.IsA(syntax.Block) {
				f.nesting = append(f.nesting, lists.Count(node.All(), func(statement *syntax.Node) bool { return statement.Role != syntax.Doc }))
			}
		})
	}
	if plan := lang.Named(file.Language).KnockOut; plan != nil && !f.IsBroken && !f.InTest {
		if f.Plan, f.Work = plan(file, declared), workOf(file, declared); f.Plan == nil {
			return nil
		}
	}
	return f
}

// Read adds the base's side to the versions of the changed files, and ties each function to what it was.
func Read(ctx context.Context, code *codebase.Codebase, after []*Version) *Edits {
	e := &Edits{After: after}
	for _, name := range code.Change.Names() {
		changed := code.Change.Files[name]
		hasScenarios := syntax.IsFeatureFile(name) && slices.ContainsFunc(after, func(v *Version) bool { return v.Path == name })
		if syntax.LanguageOf(name) == "" && !hasScenarios || changed != nil && (changed.Added || !code.Has(name)) || ctx.Err() != nil {
			continue
		}
		if source, found := code.Change.ReadBase(ctx, name); found {
			if version := ReadVersion(syntax.Parse(name, source)); version != nil {
				e.Before = append(e.Before, version)
			}
		}
	}
	functionsOf := func(v *Version) []*Function { return v.Functions }
	pathOf := func(f *Function) string {
		if slices.Contains(after, f.File) {
			return code.Change.BaseName(f.File.Path)
		}
		return f.File.Path
	}
	was, _ := lists.Pair(lists.FlatMap(e.Before, functionsOf), lists.FlatMap(after, functionsOf),
		func(f *Function) string { return pathOf(f) + f.FullName() + Key(f.Tokens) },
		func(f *Function) string { return pathOf(f) + f.FullName() },
		func(f *Function) string { return Key(f.Tokens) },
		(*Function).FullName,
	)
	for function, before := range was {
		function.Before = before
	}
	return e
}

// Product gives the tokens of some versions that are no part of a test.
func Product(versions []*Version) (tokens []syntax.Token) {
	for _, v := range versions {
		if !v.IsTest {
			tokens = append(tokens, lists.Filter(v.Tokens, func(token syntax.Token) bool { return !v.IsInTest(token.Line) })...)
		}
	}
	return tokens
}

// IsInTest reports whether a line is test code.
func (v *Version) IsInTest(line int) bool {
	return v.IsTest || v.Tests != nil && slices.ContainsFunc(v.Tests.Tests, func(test *testcases.Test) bool {
		return test.FirstLine <= line && line <= test.EndLine
	})
}

// Without gives the tokens of one run that another lacks, counting repeats.
func Without(tokens, others []syntax.Token) []syntax.Token {
	left := map[syntax.Token]int{}
	for _, other := range others {
		left[syntax.Token{Text: other.Text, Sort: other.Sort}]++
	}
	return lists.Filter(tokens, func(token syntax.Token) bool {
		token.Line = 0
		left[token]--
		return left[token] < 0
	})
}
