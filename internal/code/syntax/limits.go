package syntax

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
)

const (
	// A tree takes some 230 times its file's size while tree-sitter makes it, and go/parser's a tenth of that.
	maxBytes   = 1 << 20
	maxGoBytes = 8 << 20
	// maxDepth is the deepest tree that is handed on, since the checks walk it by recursion.
	maxDepth = 2000
	// farDepth is where the parse itself starts to cost too much.
	farDepth = 10 * maxDepth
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

// isFarTooDeep spares the parser a file of brackets. Those in strings count too, but not in Go,
// which has a scanner to tell them and whose larger files may hold data.
func (f *File) isFarTooDeep() bool {
	return opensMoreThan(farDepth, f.Text) && (f.Language != Go || goOpensTooMany(f.Text))
}

func goOpensTooMany(text string) bool {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	for depth := 0; depth <= maxDepth; {
		switch _, next, _ := tokens.Scan(); next {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth = max(depth-1, 0)
		case token.EOF:
			return false
		}
	}
	return true
}

// hasTooDeepComment is for Rust, whose comments nest.
func (f *File) hasTooDeepComment() bool {
	return f.Language == Rust && slices.ContainsFunc(f.Comments, func(c Comment) bool {
		depth := 0
		for i := 0; i+1 < len(c.Text) && depth <= maxDepth; i++ {
			switch pair := c.Text[i : i+2]; {
			case pair == "/*":
				depth, i = depth+1, i+1
			case depth == 0:
				return false
			case pair == "*/":
				depth, i = depth-1, i+1
			}
		}
		return depth > maxDepth
	})
}

// opensMoreThan tells the depth by brackets alone, for a text that has no whole tree.
func opensMoreThan(limit int, text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= limit; i++ {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > limit
}
