package syntax

import (
	"fmt"
	"go/ast"
)

const (
	// A tree takes some 230 times its file's size while tree-sitter makes it, and go/parser's a tenth of that.
	maxBytes   = 1 << 20
	maxGoBytes = 8 << 20
	// maxDepth is the deepest tree that is handed on, since the checks walk it by recursion.
	maxDepth = 2000
)

func (f *File) sizeLimit() int {
	if f.Language == Go {
		return maxGoBytes
	}
	return maxBytes
}

func (f *File) refuseAsTooDeep() {
	f.Go, f.Positions, f.Root, f.Comments, f.ErrorLine = nil, nil, nil, nil, 0
	f.Unavailable = fmt.Sprintf("it is nested deeper than the limit of %d levels", maxDepth)
}

func isTooDeep(tree *ast.File) (found bool) {
	ast.PreorderStack(tree, nil, func(_ ast.Node, stack []ast.Node) bool {
		found = found || len(stack) > maxDepth
		return !found
	})
	return found
}

// opensTooMany tells the depth by brackets alone, for a text that has no whole tree.
func opensTooMany(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > maxDepth
}
