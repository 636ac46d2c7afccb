package syntax

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

// This file is for a Grammar's Refine, which brings a tree closer to the shared form.

// End gives the offset just after the node.
func (n *Node) End() int { return n.Start + len(n.Text) }

// As gives the node a role, and returns it.
func (n *Node) As(role Role) *Node {
	if n != nil {
		n.Role = role
	}
	return n
}

// Adopt replaces the children with those of some nodes that are not nil.
func (n *Node) Adopt(children ...*Node) {
	n.Children = lists.Filter(children, func(child *Node) bool { return child != nil })
	for _, child := range n.Children {
		child.Parent = n
	}
}

// Span makes a node that holds some parts of this one, and spans them. With none, it is empty and lies at this one's end.
func (n *Node) Span(kind Kind, parts ...*Node) *Node {
	span := &Node{Kind: kind, Parent: n, Start: n.End(), Line: n.EndLine, EndLine: n.EndLine}
	if span.Adopt(parts...); len(span.Children) > 0 {
		first, last := span.At(0), span.Last()
		span.Start, span.Line, span.EndLine = first.Start, first.Line, last.EndLine
		from := min(max(first.Start-n.Start, 0), len(n.Text))
		span.Text = n.Text[from:min(max(last.End()-n.Start, from), len(n.Text))]
		span.Broken = slices.ContainsFunc(span.Children, func(part *Node) bool { return part.Broken })
	}
	return span
}

// Replace puts what a function gives in the place of each child.
func (n *Node) Replace(with func(child *Node) *Node) { n.Adopt(lists.Map(n.Children, with)...) }

// Flatten puts its own children in the place of each child with one of the symbols.
func (n *Node) Flatten(symbols ...string) {
	n.Adopt(lists.FlatMap(n.Children, func(child *Node) []*Node {
		if child.Is(symbols...) && !child.Broken {
			return child.Children
		}
		return []*Node{child}
	})...)
}

// After gives the child that follows one.
func (n *Node) After(child *Node) *Node {
	if at := slices.Index(n.All(), child); at >= 0 {
		return n.At(at + 1)
	}
	return nil
}

// NameAs names a function that has no name of its own, such as a getter.
func (n *Node) NameAs(name string) {
	unnamed := lists.Filter(n.Children, func(child *Node) bool { return child.Role != Name })
	n.Adopt(append([]*Node{{Kind: Property, Role: Name, Text: name, Start: n.Start, Line: n.Line, EndLine: n.Line}}, unnamed...)...)
}

// GatherModifiers puts the keywords with some symbols, and the attributes in a declaration's lists of them, into one node.
// An attribute that is alone in its brackets takes them in, so that it can be cut out.
func (n *Node) GatherModifiers(symbols ...string) {
	var gathered, rest []*Node
	for _, child := range n.Children {
		if child.Is(symbols...) {
			gathered = append(gathered, child)
		} else {
			rest = append(rest, child)
		}
	}
	if gathered == nil {
		return
	}
	modifiers := n.Span(Modifiers, gathered...)
	var parts []*Node
	modifiers.Walk(func(part *Node) bool {
		if around := part.Parent; part.IsA(Decorator) && len(around.Children) == 1 && around != modifiers {
			part.Start, part.Text = around.Start, around.Text
		}
		isPart := part.IsA(Decorator) || part.Children == nil
		if isPart {
			parts = append(parts, part)
		}
		return !isPart
	})
	modifiers.Adopt(parts...)
	n.Adopt(append([]*Node{modifiers}, rest...)...)
}

// HasModifier reports whether a declaration has one of some keywords.
func (n *Node) HasModifier(keywords ...string) bool {
	return slices.ContainsFunc(n.Child(Modifiers).All(), func(part *Node) bool { return slices.Contains(keywords, part.Text) })
}

// AddArgument makes a block that follows a call its last argument.
func (n *Node) AddArgument(block *Node) {
	old := n.Part(Arguments)
	list := n.Span(ArgumentList, old, block).As(Arguments)
	list.Adopt(append(slices.Clone(old.All()), block.As(NoRole))...)
	n.Adopt(append(lists.Filter(n.Children, func(child *Node) bool { return child != old && child != block }), list)...)
}

// MarkStatements puts each call and assignment of a block into a Statement, for a grammar that has none.
func (n *Node) MarkStatements() {
	n.Replace(func(child *Node) *Node {
		if !child.IsA(Call, Construction, Assignment, Binding, Update, Increment) {
			return child
		}
		role := child.Role
		return n.Span(Statement, child.As(NoRole)).As(role)
	})
}

// Enclosing gives the nearest node around this one that is of one of the kinds.
func (n *Node) Enclosing(kinds ...Kind) *Node {
	for n != nil {
		if n = n.Parent; n.IsA(kinds...) {
			break
		}
	}
	return n
}
