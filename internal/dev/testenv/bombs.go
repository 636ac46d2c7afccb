package testenv

import (
	"fmt"
	"io"
	"strings"
)

// AliasBomb is a small YAML document whose aliases expand to a billion nodes.
func AliasBomb() string {
	var text strings.Builder
	text.WriteString("a0: &a0 x\n")
	for level := range 9 {
		fmt.Fprintf(&text, "a%d: &a%[1]d [%s]\n", level+1, strings.Repeat(fmt.Sprintf("*a%d,", level), 10))
	}
	return text.String()
}

// DeepNesting is a value of JSON, and so of YAML, with 5,000 levels.
func DeepNesting() string { return strings.Repeat("[", 5000) + strings.Repeat("]", 5000) }

// HugeBytes is the length of a Huge input.
const HugeBytes int64 = 2 << 30

// Huge gives a beginning and then the letter x, made as it is read.
func Huge(beginning string) io.Reader {
	return io.LimitReader(io.MultiReader(strings.NewReader(beginning), endless(strings.Repeat("x", 32<<10))), HugeBytes)
}

type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }
