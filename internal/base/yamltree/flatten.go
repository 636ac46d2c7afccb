package yamltree

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/base/refusal"
)

// Aliases may expand a document to aliasFactor times its own nodes plus aliasAllowance.
const (
	aliasFactor    = 20
	aliasAllowance = 100_000
)

// subtree is a node with its size when aliases are expanded.
type subtree struct {
	*Node
	nodes, depth int
}

// flattener copies the library's tree, with aliases and merge keys replaced by
// what they stand for. An alias shares its subtree, so it is linear even on an alias bomb.
type flattener struct {
	path     string
	budget   int
	anchored map[*yaml.Node]subtree
	// The nodes and the lists of children are each cut from one allocation.
	nodes    []Node
	children []*Node
}

func flatten(path string, root *yaml.Node) (*Node, error) {
	count := countNodes(root)
	f := flattener{
		path: path, budget: aliasFactor*count + aliasAllowance,
		anchored: map[*yaml.Node]subtree{}, nodes: make([]Node, count), children: make([]*Node, count),
	}
	tree, err := f.visit(root)
	return tree.Node, err
}

func countNodes(node *yaml.Node) int {
	count := 1
	for _, child := range node.Content {
		count += countNodes(child)
	}
	return count
}

func (f *flattener) visit(from *yaml.Node) (subtree, error) {
	if from.Kind == yaml.AliasNode {
		target, finished := f.anchored[from.Alias]
		if !finished {
			return subtree{}, f.refuse(from, "the alias *%s is inside the value that it names", from.Value)
		}
		return target, nil
	}
	tree, count := subtree{Node: &f.nodes[0], nodes: 1}, len(from.Content)
	*tree.Node = Node{
		Kind: kindOf(from), Value: from.Value, Content: f.children[:count:count],
		Line: int32(from.Line), Column: int32(from.Column),
	}
	f.nodes, f.children = f.nodes[1:], f.children[count:]
	for i, each := range from.Content {
		child, err := f.visit(each)
		if err != nil {
			return subtree{}, err
		}
		tree.Content[i], tree.nodes, tree.depth = child.Node, tree.nodes+child.nodes, max(tree.depth, child.depth+1)
		if err := f.checkLimits(each, tree); err != nil {
			return subtree{}, err
		}
	}
	if from.Anchor != "" {
		f.anchored[from] = tree
	}
	if tree.IsMap() {
		return tree, f.settleKeys(from, tree.Node)
	}
	return tree, nil
}

func (f *flattener) checkLimits(at *yaml.Node, tree subtree) error {
	if tree.depth > MaxDepth {
		return tooDeep(place(f.path, at))
	}
	if tree.nodes > f.budget {
		return refusal.At(refusal.LimitExceeded, place(f.path, at),
			"aliases expand past the limit of %d times the document's own nodes plus 100,000", aliasFactor)
	}
	return nil
}

// settleKeys refuses keys that are no names or are repeated, and puts merged entries in place of "<<".
func (f *flattener) settleKeys(from *yaml.Node, mapping *Node) error {
	merge := -1
	for i := 0; i < len(mapping.Content); i += 2 {
		key, written := mapping.Content[i], from.Content[i]
		switch first, _ := utf8.DecodeRuneInString(key.Value); {
		case key.IsMap() || key.IsList():
			return f.refuse(written, "a key is %s; quote a value that starts with { or [", key.Describe())
		case written.Style == 0 && first >= utf8.RuneSelf && strings.ContainsRune(oddSpaces, first):
			return f.refuse(written, "this line %s", oddSpaceAdvice)
		case written.Tag == "!!merge":
			merge = i
		}
	}
	if err := refuseRepeats(f.path, mapping); err != nil || merge < 0 {
		return err
	}
	sources := mapping.Content[merge+1 : merge+2]
	if sources[0].IsList() {
		sources = sources[0].Content
	}
	var merged []*Node
	present := map[string]bool{}
	for key := range mapping.Pairs() {
		present[key.Value] = true
	}
	for _, source := range sources {
		if !source.IsMap() {
			return f.refuse(from.Content[merge], "<< can merge only mappings")
		}
		for key, value := range source.Pairs() {
			if !present[key.Value] {
				present[key.Value], merged = true, append(merged, key, value)
			}
		}
	}
	mapping.Content = slices.Replace(mapping.Content, merge, merge+2, merged...)
	return nil
}

func (f *flattener) refuse(at *yaml.Node, format string, args ...any) error {
	return refusal.At(refusal.DocumentMalformed, place(f.path, at), "not valid YAML: "+format, args...)
}

func refuseRepeats(path string, mapping *Node) error {
	lines := make(map[string]int32, mapping.Len())
	for key := range mapping.Pairs() {
		if line, repeated := lines[key.Value]; repeated {
			return refusal.At(refusal.DocumentMalformed, key.Location(path),
				"not valid YAML or JSON: the key %q is repeated; it first appears on line %d", key.Value, line)
		}
		lines[key.Value] = key.Line
	}
	return nil
}
