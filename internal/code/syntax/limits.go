package syntax

import "fmt"

const (
	// MaxDepth is the deepest tree that is handed on, since the checks walk it by recursion.
	MaxDepth = 2000
	// farDepth is where the parse itself starts to cost too much.
	farDepth = 10 * MaxDepth
)

// RefuseAsTooDeep drops the tree.
func (f *File) RefuseAsTooDeep() {
	f.Native, f.Root, f.Comments, f.ErrorLine = nil, nil, nil, 0
	f.Unavailable = fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)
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

// HasFarTooManyBrackets spares the parser a file of brackets. Those in strings count too.
func HasFarTooManyBrackets(text string) bool { return opensMoreThan(farDepth, text) }

func isTooDeepComment(c Comment) bool {
	depth := 0
	for i := 0; i+1 < len(c.Text) && depth <= MaxDepth; i++ {
		switch pair := c.Text[i : i+2]; {
		case pair == "/*":
			depth, i = depth+1, i+1
		case depth == 0:
			return false
		case pair == "*/":
			depth, i = depth-1, i+1
		}
	}
	return depth > MaxDepth
}
