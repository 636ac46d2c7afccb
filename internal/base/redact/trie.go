package redact

// trie is a set of texts that can grow between searches. A strings.Replacer
// would be built anew for each secret that a run meets.
type trie struct {
	// Nodes are numbered from the root, which is 0.
	children map[edge]int32
	isEnd    map[int32]bool
	// isStart spares most bytes of a text a lookup.
	isStart [256]bool
}

type edge struct {
	from  int32
	label byte
}

func (t *trie) add(text string) {
	if t.children == nil {
		t.children, t.isEnd = map[edge]int32{}, map[int32]bool{}
	}
	node := int32(0)
	for i := range len(text) {
		step := edge{node, text[i]}
		if t.children[step] == 0 {
			t.children[step] = int32(len(t.children) + 1)
		}
		node = t.children[step]
	}
	t.isStart[text[0]], t.isEnd[node] = true, true
}

// longestPrefix gives the length of the longest member that text starts with, or 0.
func (t *trie) longestPrefix(text string) (length int) {
	if !t.isStart[text[0]] {
		return 0
	}
	node := int32(0)
	for i := range len(text) {
		if node = t.children[edge{node, text[i]}]; node == 0 {
			break
		}
		if t.isEnd[node] {
			length = i + 1
		}
	}
	return length
}
