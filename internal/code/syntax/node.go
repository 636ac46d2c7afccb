package syntax

// Node is a node of a tree-sitter tree, copied into Go's memory. Comments are
// left out, and so are keywords and punctuation unless they fill a field, as an
// operator does. Methods accept a nil Node, so lookups chain without checks.
type Node struct {
	// Kind is the grammar's name for the node, such as call_expression.
	Kind string
	// Field is the name under which the parent holds it, if any.
	Field string
	// Text is the source that it spans, from the byte offset Start.
	Text          string
	Start         int
	Line, EndLine int
	Parent        *Node
	Children      []*Node
	// Broken says that the node holds a part that could not be parsed.
	Broken bool
}

// Is reports whether the node is of one of the kinds.
func (n *Node) Is(kinds ...string) bool {
	for _, kind := range kinds {
		if n != nil && n.Kind == kind {
			return true
		}
	}
	return false
}

// Get follows fields, taking the first child in each.
func (n *Node) Get(fields ...string) *Node {
	for _, field := range fields {
		n = n.find(func(child *Node) bool { return child.Field == field })
	}
	return n
}

// First gives the first child of one of the kinds.
func (n *Node) First(kinds ...string) *Node {
	return n.find(func(child *Node) bool { return child.Is(kinds...) })
}

func (n *Node) find(matches func(*Node) bool) *Node {
	for _, child := range n.All() {
		if matches(child) {
			return child
		}
	}
	return nil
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
