package yamltree

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// jsonTree adds what encoding/json lacks: a tree in the document's order, with
// positions. It walks only text that the library has found valid.
type jsonTree struct {
	ctx          context.Context
	path, text   string
	offset       int
	line, column int
}

func parseJSON(ctx context.Context, path, text string) (*Node, error) {
	tree := &jsonTree{ctx: ctx, path: path, text: text, line: 1, column: 1}
	if cause, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &struct{}{})); ok {
		before := text[:max(cause.Offset-1, 0)]
		location := &pb.Location{
			Path:   path,
			Line:   int32(strings.Count(before, "\n") + 1),
			Column: int32(utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1),
		}
		if strings.Contains(cause.Error(), "max depth") {
			return nil, tooDeep(location)
		}
		return nil, refusal.At(refusal.DocumentMalformed, location, "not valid JSON: %v", cause)
	}
	return tree.value(1)
}

func (t *jsonTree) value(depth int) (*Node, error) {
	first := t.skipSeparators()
	node := &Node{Line: int32(t.line), Column: int32(t.column)}
	switch first {
	case '{':
		node.Kind = Map
		if err := t.children(node, depth); err != nil {
			return nil, err
		}
		return node, refuseRepeats(t.path, node)
	case '[':
		node.Kind = List
		return node, t.children(node, depth)
	case '"':
		node.Kind = String
		return node, t.quoted(node)
	}
	node.Value = t.take(strings.IndexAny(t.text[t.offset:], ",]} \t\r\n"))
	switch {
	case first == 'n':
		node.Kind = Null
	case first == 't' || first == 'f':
		node.Kind = Bool
	case strings.ContainsAny(node.Value, ".eE"):
		node.Kind = Float
	default:
		node.Kind = Int
	}
	return node, nil
}

func (t *jsonTree) children(parent *Node, depth int) error {
	if depth > MaxDepth {
		return tooDeep(parent.Location(t.path))
	}
	for t.take(1); t.skipSeparators() != '}' && t.text[t.offset] != ']'; {
		child, err := t.value(depth + 1)
		if err != nil {
			return err
		}
		parent.Content = append(parent.Content, child)
	}
	t.take(1)
	return t.ctx.Err()
}

func (t *jsonTree) quoted(node *Node) error {
	end, escaped := t.offset+1, false
	for ; t.text[end] != '"'; end++ {
		if t.text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	literal := t.take(end + 1 - t.offset)
	if escaped {
		return json.Unmarshal([]byte(literal), &node.Value)
	}
	node.Value = literal[1 : len(literal)-1]
	return nil
}

// take consumes bytes of the current line.
func (t *jsonTree) take(length int) string {
	taken := t.text[t.offset : t.offset+length]
	t.offset += length
	t.column += utf8.RuneCountInString(taken)
	return taken
}

// skipSeparators moves to the next token, and gives its first byte.
func (t *jsonTree) skipSeparators() byte {
	for ; ; t.offset++ {
		switch next := t.text[t.offset]; next {
		case '\n':
			t.line, t.column = t.line+1, 1
		case ' ', '\t', '\r', ',', ':':
			t.column++
		default:
			return next
		}
	}
}
