package yamltree

import "go.yaml.in/yaml/v4"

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
