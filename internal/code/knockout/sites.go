package knockout

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Site is one branch, computation or declared rule, which can be knocked out while the rest of its function works.
type Site struct {
	Kind SiteKind
	Line int
	// Own is the code that is knocked out, with the name that it is given and, for a condition, what its variables hold.
	// Effect is what a branch does, and Around what leads to the site: its function's name and the conditions above it.
	Own, Effect, Around []syntax.Token
	Edits               []Edit
}

// SiteKind is the sort of code at a site.
type SiteKind int

// The kinds.
const (
	// Branch is a condition that chooses what runs, and Predicate one whose answer goes to a caller.
	Branch SiteKind = iota
	Predicate
	// Declared is a rule that a library enforces: a bound, a required field, a middleware.
	Declared
	// Step is a call that filters, sorts, cuts or tidies a value.
	Step
	Arithmetic
	// Value is a constant, a default, or what a field is given.
	Value
	Statement
	// Status is an error's HTTP status that stands in no branch, as in a table or an exception handler.
	Status
)

// Edit is one way to knock a site out.
type Edit struct {
	Start, End int
	With       string
	// Says completes "the test fails when".
	Says string
}

// Idiom is how a language writes the edits. A form that is empty is not tried.
type Idiom struct {
	// Tree gives the shared form of a file that has no Root.
	Tree func(*syntax.File) *syntax.Node
	// These are forms, in which OLD stands for the code that is knocked out and NEW for what takes its place.
	// Most keep the old code, so that its variables and imports stay in use.
	False, True, Skip, Instead, Unset string
	// Optional follows the declaration of a field, and lets it be left out.
	Optional string
	// AnyType is the type of a field that takes any value.
	AnyType string
	// IsInverted reports whether a branch is taken when its condition does not hold.
	IsInverted func(branch *syntax.Node) bool
	// Header and Footer go around an edited file.
	Header, Footer string
}

// TreeOf gives a file's shared form.
func (i *Idiom) TreeOf(file *syntax.File) *syntax.Node {
	if i.Tree != nil && file.IsParsed() {
		return i.Tree(file)
	}
	return file.Root
}

// Apply gives a file's text with an edit made.
func (i *Idiom) Apply(source string, edit Edit) string {
	header := i.Header
	if strings.HasPrefix(source, "#!") {
		header = ""
	}
	return header + source[:edit.Start] + edit.With + source[edit.End:] + i.Footer
}

// Sites lists those of a file, in the order of the source.
func (i *Idiom) Sites(file *syntax.File) []*Site {
	f := &finder{Idiom: i, file: file}
	i.TreeOf(file).Walk(func(node *syntax.Node) bool {
		if node.Role == syntax.Doc || node.IsA(syntax.Import, syntax.Unparsed) || node.IsA(syntax.Statement) && writesLog(node) {
			return false
		}
		f.condition(node)
		f.call(node)
		f.statement(node)
		f.value(node)
		f.text(node)
		return true
	})
	return f.sites
}

type finder struct {
	*Idiom
	file  *syntax.File
	sites []*Site
}

func end(node *syntax.Node) int { return node.Start + len(node.Text) }

func isFunction(node *syntax.Node) bool {
	return node.IsA(syntax.Routine, syntax.Constructor, syntax.Closure, syntax.Arrow, syntax.Lambda)
}

func (f *finder) tokens(nodes ...*syntax.Node) (tokens []syntax.Token) {
	for _, node := range nodes {
		if node != nil {
			tokens = append(tokens, syntax.TokensIn(f.file, node.Start, end(node))...)
		}
	}
	return tokens
}

// rewrite puts a node in a form. It gives no edit if the language has no such form.
func rewrite(node *syntax.Node, form, with, says string) []Edit {
	if form == "" {
		return nil
	}
	return []Edit{{node.Start, end(node), strings.NewReplacer("OLD", node.Text, "NEW", with).Replace(form), says}}
}

func (f *finder) add(kind SiteKind, node *syntax.Node, own []syntax.Token, edits []Edit) *Site {
	site := &Site{Kind: kind, Line: node.Line, Own: slices.Concat(f.tokens(labelOf(node)), own), Around: f.around(node), Edits: edits}
	if edits != nil {
		f.sites = append(f.sites, site)
	}
	return site
}

// labelOf gives the variable, field or parameter whose value a node is a part of.
func labelOf(node *syntax.Node) *syntax.Node {
	for ; node.Parent != nil && !node.IsA(syntax.Block); node = node.Parent {
		if node.Role != syntax.Value && node.Role != syntax.Type || node.Parent.IsA(syntax.Binary, syntax.Loop) {
			continue
		}
		for _, role := range []syntax.Role{syntax.Target, syntax.Key, syntax.Name} {
			// The name of an option, such as default, says less than that of what it is an option of.
			if label := node.Parent.Part(role); label != nil && (!node.Parent.IsA(syntax.NamedArgument) || labelOf(node.Parent) == nil) {
				return label
			}
		}
	}
	return nil
}

// around gives the first line of each thing that holds a node, as far as the node. It leaves out what only stands beside it.
func (f *finder) around(node *syntax.Node) (tokens []syntax.Token) {
	for ; node.Parent != nil && node.Parent.Parent != nil; node = node.Parent {
		switch outer := node.Parent; {
		case isFunction(outer), outer.IsA(syntax.Class):
			tokens = append(tokens, f.tokens(outer.Part(syntax.Name))...)
		case outer.IsA(syntax.If) && (node.IsA(syntax.If, syntax.Else) || node.Role == syntax.Condition), outer.Role == syntax.Parameters:
		case outer.IsA(syntax.Block, syntax.ArgumentList, syntax.Object, syntax.Dictionary, syntax.List, syntax.Binary):
		default:
			firstLine, _, _ := strings.Cut(outer.Text, "\n")
			tokens = append(tokens, syntax.TokensIn(f.file, outer.Start, min(node.Start, outer.Start+len(firstLine)))...)
		}
	}
	return tokens
}

func writesLog(statement *syntax.Node) bool {
	callee, _, _ := strings.Cut(strings.ToLower(statement.Text), "(")
	callee = strings.NewReplacer("->", ".", "::", ".").Replace(callee)
	return strings.Contains(callee, "log.") || strings.Contains(callee, "logger.") || strings.HasPrefix(callee, "logging.")
}
