package yamltree

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/refusal"
)

// Aliases may expand a document to aliasFactor times its own nodes plus aliasAllowance.
const (
	aliasFactor    = 20
	aliasAllowance = 100_000
)

// extent is the size of a subtree with its aliases expanded.
type extent struct{ nodes, depth int }

// flattener replaces aliases and merge keys by what they stand for. Subtrees
// are shared, not copied, so it is linear even on an alias bomb.
type flattener struct {
	path     string
	budget   int
	anchored map[*yaml.Node]extent
}

func flatten(path string, root *yaml.Node) error {
	f := flattener{path: path, budget: aliasFactor*countNodes(root) + aliasAllowance, anchored: map[*yaml.Node]extent{}}
	_, err := f.visit(root)
	return err
}

func countNodes(node *yaml.Node) int {
	count := 1
	for _, child := range node.Content {
		count += countNodes(child)
	}
	return count
}

func (f *flattener) visit(node *yaml.Node) (extent, error) {
	if node.Kind == yaml.AliasNode {
		target, finished := f.anchored[node.Alias]
		if !finished {
			return extent{}, f.refuse(node, "the alias *%s is inside the value that it names", node.Value)
		}
		return target, nil
	}
	size := extent{nodes: 1}
	for i, child := range node.Content {
		childSize, err := f.visit(child)
		if err != nil {
			return extent{}, err
		}
		size = extent{size.nodes + childSize.nodes, max(size.depth, childSize.depth+1)}
		if err := f.checkLimits(child, size); err != nil {
			return extent{}, err
		}
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
	}
	if node.Anchor != "" {
		f.anchored[node] = size
	}
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str" // YAML 1.2 and JSON have no dates.
	}
	if node.Kind == yaml.MappingNode {
		return size, f.settleKeys(node)
	}
	return size, nil
}

func (f *flattener) checkLimits(at *yaml.Node, size extent) error {
	if size.depth > MaxDepth {
		return tooDeep((*Node)(at).Location(f.path))
	}
	if size.nodes > f.budget {
		return refusal.At(refusal.LimitExceeded, (*Node)(at).Location(f.path),
			"aliases expand past the limit of %d times the document's own nodes plus 100,000", aliasFactor)
	}
	return nil
}

// settleKeys refuses repeated keys, and puts merged entries in place of "<<".
func (f *flattener) settleKeys(mapping *yaml.Node) error {
	lines := make(map[string]int, len(mapping.Content)/2)
	merge := -1
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if key.Kind != yaml.ScalarNode {
			return f.refuse(key, "a key is %s; quote a value that starts with { or [", (*Node)(key).Describe())
		}
		if first, _ := utf8.DecodeRuneInString(key.Value); key.Style == 0 && first >= utf8.RuneSelf && strings.ContainsRune(oddSpaces, first) {
			return f.refuse(key, "this line %s", oddSpaceAdvice)
		}
		if line, repeated := lines[key.Value]; repeated {
			return f.refuse(key, "the key %q is repeated; it first appears on line %d", key.Value, line)
		}
		lines[key.Value] = key.Line
		if key.Tag == "!!merge" {
			merge = i
		}
	}
	if merge < 0 {
		return nil
	}
	sources := []*yaml.Node{mapping.Content[merge+1]}
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	var merged []*yaml.Node
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return f.refuse(mapping.Content[merge], "<< can merge only mappings")
		}
		for key, value := range (*Node)(source).Pairs() {
			if _, overridden := lines[key.Value]; !overridden {
				lines[key.Value] = key.Line
				merged = append(merged, key.Raw(), value.Raw())
			}
		}
	}
	mapping.Content = slices.Replace(mapping.Content, merge, merge+2, merged...)
	return nil
}

func (f *flattener) refuse(at *yaml.Node, format string, args ...any) error {
	return refusal.At(refusal.DocumentMalformed, (*Node)(at).Location(f.path), "not valid YAML or JSON: "+format, args...)
}
