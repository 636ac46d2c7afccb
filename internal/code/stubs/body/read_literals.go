package body

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// text reads a literal, which may be a string with values put into it.
func (r treeReader) text(node *syntax.Node) *term {
	t := &term{kind: literal, text: node.Text}
	node.Walk(func(part *syntax.Node) bool {
		if part.Is("interpolation", "template_substitution") {
			t.kind, t.parts = template, append(t.parts, r.read(part.At(0)))
			return false
		}
		return true
	})
	if r.language == syntax.Rust && node.Parent.Is("token_tree") {
		for _, rest := range strings.Split(node.Text, "{")[1:] {
			if end := strings.IndexAny(rest, ":}"); end > 0 && !strings.ContainsAny(rest[:end], `\" `) {
				t.kind, t.parts = template, append(t.parts, &term{kind: name, text: rest[:end]})
			}
		}
	}
	return t
}

// tokens reads the arguments of a Rust macro, which the grammar leaves as a flat list.
func (r treeReader) tokens(tree *syntax.Node) *term {
	t := group(record)
	for i, token := range tree.All() {
		before, after := tree.Text[:token.Start-tree.Start], tree.Text[token.Start-tree.Start+len(token.Text):]
		last := len(t.parts) - 1
		switch {
		case token.Is("identifier") && (strings.HasPrefix(after, ": ") || strings.HasPrefix(after, " = ")): // A key.
		case !token.Is("identifier", "self", "token_tree") && strings.HasPrefix(after, ":"):
		case last >= 0 && token.Is("identifier") && (strings.HasSuffix(before, ".") || strings.HasSuffix(before, "::")):
			t.parts[last] = &term{kind: member, text: token.Text, target: t.parts[last]}
		case last >= 0 && token.Is("token_tree") && tree.At(i-1).Is("identifier") && !strings.HasSuffix(before, " "):
			t.parts[last] = &term{kind: call, target: t.parts[last], parts: r.tokens(token).parts}
		default:
			t.parts = append(t.parts, r.read(token))
		}
	}
	return t
}

// comprehension reads a list that is made item by item, and leaves one that filters opaque.
func (r treeReader) comprehension(node *syntax.Node) *term {
	clause := node.First("for_in_clause")
	if len(node.Children) != 2 {
		return group(opaque)
	}
	return &term{kind: mapping, target: r.read(clause.Get("left")), parts: r.all(clause.Get("right"), node.Get("body"))}
}

// isCopy reports whether a literal only spreads one value: [...items].
func isCopy(node *syntax.Node) bool {
	return len(node.Children) == 1 && node.At(0).Is("spread_element", "dictionary_splat", "list_splat")
}
