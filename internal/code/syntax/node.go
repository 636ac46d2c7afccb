package syntax

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

// Node is a node of the shared form. Comments are left out, and so are keywords and punctuation unless they fill a
// field, as an operator does. Methods accept a nil Node, so lookups chain without checks.
type Node struct {
	Kind Kind
	Role Role
	// Broken says that the node holds a part that could not be parsed.
	Broken bool
	// Symbol is the grammar's name for the node, and Field the one under which the parent holds it.
	// These, and Is, Get and First, are for the language's own folder.
	Symbol, Field string
	// Text is the source that it spans, from the byte offset Start.
	Text          string
	Start         int
	Line, EndLine int
	Parent        *Node
	Children      []*Node
}

// IsA reports whether the node is of one of the kinds.
func (n *Node) IsA(kinds ...Kind) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Part follows roles, taking the first child in each.
func (n *Node) Part(roles ...Role) *Node {
	for _, role := range roles {
		n = lists.Find(n.All(), func(child *Node) bool { return child.Role == role })
	}
	return n
}

// Child gives the first child of one of the kinds.
func (n *Node) Child(kinds ...Kind) *Node {
	return lists.Find(n.All(), func(child *Node) bool { return child.IsA(kinds...) })
}

// Is reports whether the grammar calls the node by one of the symbols.
func (n *Node) Is(symbols ...string) bool { return n != nil && slices.Contains(symbols, n.Symbol) }

// Get follows the grammar's fields, taking the first child in each.
func (n *Node) Get(fields ...string) *Node {
	for _, field := range fields {
		n = lists.Find(n.All(), func(child *Node) bool { return child.Field == field })
	}
	return n
}

// First gives the first child that the grammar calls by one of the symbols.
func (n *Node) First(symbols ...string) *Node {
	return lists.Find(n.All(), func(child *Node) bool { return child.Is(symbols...) })
}

// Last gives the last child.
func (n *Node) Last() *Node { return n.At(len(n.All()) - 1) }

// Docstring gives the docstring of a function, a class or the root of a file, or nil.
func (n *Node) Docstring() *Node {
	if body := n.Part(Body); body != nil {
		n = body
	}
	return n.Part(Doc)
}

// All gives the children.
func (n *Node) All() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// At gives the child at an index, or nil.
func (n *Node) At(index int) *Node {
	if index < 0 || index >= len(n.All()) {
		return nil
	}
	return n.Children[index]
}

// String gives the node's text.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Walk visits the node and, wherever visit says true, the children.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}
