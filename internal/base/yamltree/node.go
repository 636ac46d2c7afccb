// Package yamltree parses YAML and JSON into one tree with positions, within
// the limits on nesting and aliases, and reads that tree by YAML 1.2's rules.
package yamltree

import (
	"iter"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Node is a value in a parsed document. Parse leaves no alias or merge key in
// the tree. Every method accepts a nil Node, which stands for an absent value,
// so lookups chain without checks. It takes a third of the YAML library's memory.
type Node struct {
	// Value is a scalar's text.
	Value string
	// Content holds a list's items, or a mapping's keys and values in turn.
	Content      []*Node
	Line, Column int32
	Kind         Kind
}

// Kind is a node's type, as JSON would see it.
type Kind uint8

// The kinds of node. Other is a scalar with a tag that JSON has no type for.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	Other
	List
	Map
)

// IsMap reports whether the node is a mapping.
func (n *Node) IsMap() bool { return n != nil && n.Kind == Map }

// IsList reports whether the node is a sequence.
func (n *Node) IsList() bool { return n != nil && n.Kind == List }

// IsNull reports whether the node is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// IsString reports whether the node is a string, not a number, boolean or null.
func (n *Node) IsString() bool { return n != nil && n.Kind == String }

// IsNumber reports whether the node is an unquoted number.
func (n *Node) IsNumber() bool { return n != nil && (n.Kind == Int || n.Kind == Float) }

// Text gives a scalar as written, less surrounding space. It is empty for
// anything else, null included.
func (n *Node) Text() string {
	if n.IsNull() {
		return ""
	}
	return strings.TrimSpace(n.Value)
}

// Int gives the value of an unquoted whole number.
func (n *Node) Int() (int32, bool) {
	if n == nil || n.Kind != Int {
		return 0, false
	}
	value, err := strconv.ParseInt(n.Value, 10, 32)
	return int32(value), err == nil
}

// Bool gives the value of an unquoted true or false.
func (n *Node) Bool() (value, ok bool) {
	if n == nil || n.Kind != Bool {
		return false, false
	}
	return strings.EqualFold(n.Value, "true"), true
}

// Len counts a mapping's keys or a sequence's items.
func (n *Node) Len() int {
	switch {
	case n.IsMap():
		return len(n.Content) / 2
	case n.IsList():
		return len(n.Content)
	}
	return 0
}

// Pairs yields a mapping's keys and values in the document's order.
func (n *Node) Pairs() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		for i := 0; n.IsMap() && i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// Items yields a sequence's items with their indexes.
func (n *Node) Items() iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		for i := 0; n.IsList() && i < len(n.Content); i++ {
			if !yield(i, n.Content[i]) {
				return
			}
		}
	}
}

// Entry finds a key of a mapping, and gives the key's node and the value.
func (n *Node) Entry(name string) (key, value *Node) {
	for key, value := range n.Pairs() {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

// Get follows keys through nested mappings.
func (n *Node) Get(names ...string) *Node {
	for _, name := range names {
		_, n = n.Entry(name)
	}
	return n
}

// Describe says what the node holds, for a message about a wrong type.
func (n *Node) Describe() string {
	switch {
	case n.IsNull():
		return "empty"
	case n.IsMap():
		return "a mapping"
	case n.IsList():
		return "a list"
	case n.IsString():
		return "the string " + strconv.Quote(n.Value)
	case n.IsNumber():
		return "the number " + n.Value
	}
	return n.Value
}

// Location gives the node's place in the file at path.
func (n *Node) Location(path string) *pb.Location {
	if n == nil {
		return &pb.Location{Path: path}
	}
	return &pb.Location{Path: path, Line: n.Line, Column: n.Column}
}

var tags = [...]string{
	Null: "!!null", Bool: "!!bool", Int: "!!int", Float: "!!float", String: "!!str", Other: "!!str", List: "!!seq", Map: "!!map",
}

func kindOf(node *yaml.Node) Kind {
	switch {
	case node.Kind == yaml.MappingNode:
		return Map
	case node.Kind == yaml.SequenceNode:
		return List
	case node.Tag == tags[String] || node.Tag == "!!timestamp": // YAML 1.2 and JSON have no dates.
		return String
	}
	for kind := range String {
		if node.Tag == tags[kind] {
			return kind
		}
	}
	return Other
}

// Decode fills a Go value from the node, as the YAML library does.
func (n *Node) Decode(into any) error { return n.forLibrary().Decode(into) }

func (n *Node) forLibrary() *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: tags[n.Kind], Value: n.Value, Line: int(n.Line), Column: int(n.Column)}
	if n.IsMap() {
		node.Kind = yaml.MappingNode
	} else if n.IsList() {
		node.Kind = yaml.SequenceNode
	}
	for _, child := range n.Content {
		node.Content = append(node.Content, child.forLibrary())
	}
	return node
}
