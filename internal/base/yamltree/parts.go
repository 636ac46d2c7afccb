package yamltree

import (
	"context"
	"runtime"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"github.com/specreferee/referee/internal/base/text"
)

// partBytes is about how much of a large document the library parses at a time.
// Parts use every core, and the library's heavy tree is never there for the whole.
const partBytes = 96 << 10

// A part is a stretch of a document that starts at a key. With the lines of the
// keys around it put first, it is a document of its own.
type part struct {
	around    []string
	start     int
	firstLine int
	tree      *Node
}

// parseInParts gives the tree that one parse would, or nil. Cuts are guessed from
// indentation, and proved by the parser: an error, an alias into another part or a
// part that does not fit leaves the document, and every message, to one whole parse.
func parseInParts(ctx context.Context, document string, size int) *Node {
	parts := cut(document, size)
	if len(parts) < 2 {
		return nil
	}
	workers := pool.New().WithMaxGoroutines(runtime.GOMAXPROCS(0)).WithContext(ctx).WithCancelOnError()
	for i, p := range parts {
		end := len(document)
		if i+1 < len(parts) {
			end = parts[i+1].start
		}
		workers.Go(func(ctx context.Context) error { return p.parse(ctx, document[p.start:end]) })
	}
	if workers.Wait() != nil {
		return nil
	}
	root, grown := parts[0].tree, map[*Node]bool{}
	for _, p := range parts[1:] {
		if !join(root, p.tree, len(p.around), grown) {
			return nil
		}
	}
	for mapping := range grown {
		if refuseRepeats("", mapping) != nil {
			return nil
		}
	}
	return root
}

func cut(document string, size int) []*part {
	// The library ends a line at these too.
	if len(document) < 2*size || text.ContainsAny(document, "\u0085", "\u2028", "\u2029") {
		return nil
	}
	parts := []*part{{firstLine: 1}}
	// open holds the lines so far that are each indented less than the next.
	var open []string
	offset, number := 0, 0
	for line := range strings.Lines(document) {
		start, indent := offset, indentOf(line)
		offset, number = offset+len(line), number+1
		switch isMarker := indent == 0 && text.HasAnyPrefix(line, "---", "..."); {
		case line[0] == '%' || isMarker && (len(open) > 0 || !text.HasAnyPrefix(line, "---\n", "--- #")):
			return parts // A directive or a document's end bears on all that follows.
		case isMarker || indent == len(line) || line[indent] == '\n' || line[indent] == '#':
			continue
		}
		for len(open) > 0 && indentOf(open[len(open)-1]) >= indent {
			open = open[:len(open)-1]
		}
		if start-parts[len(parts)-1].start >= size && opensMapping(line) && allOpenMappings(open) {
			parts = append(parts, &part{around: append([]string(nil), open...), start: start, firstLine: number})
		}
		open = append(open, line)
	}
	return parts
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// opensMapping reports whether a line is a key with nothing before or after it.
func opensMapping(line string) bool {
	return strings.HasSuffix(line, ":\n") && !strings.ContainsAny(line[indentOf(line):][:1], "-?:<") && !strings.Contains(line, "#")
}

func allOpenMappings(lines []string) bool {
	const deepestCut = 3
	for depth, line := range lines {
		if depth == deepestCut || !opensMapping(line) {
			return false
		}
	}
	return true
}

func (p *part) parse(ctx context.Context, own string) error {
	root, err := load(ctx, "", strings.Join(p.around, "")+own)
	if root != nil {
		// With no allowance for each part, the whole keeps the limit on aliases.
		p.tree, err = flatten(flattener{lineShift: p.firstLine - 1 - len(p.around)}, root)
	}
	return err
}

// join adds a part's entries to the mappings that the document so far has left open.
func join(mapping, more *Node, depth int, grown map[*Node]bool) bool {
	if !isBlockMapping(mapping) || !isBlockMapping(more) || mapping.Column != more.Column {
		return false
	}
	entries := more.Content
	if depth > 0 {
		last := mapping.Content[len(mapping.Content)-2:]
		if last[0].Value != entries[0].Value || !join(last[1], entries[1], depth-1, grown) {
			return false
		}
		entries = entries[2:]
	}
	mapping.Content, grown[mapping] = append(mapping.Content, entries...), true
	return true
}

// isBlockMapping is false after a brace, an anchor, a tag or a merge key, which all come before the first key.
func isBlockMapping(node *Node) bool {
	return node.IsMap() && node.Len() > 0 && node.Line == node.Content[0].Line && node.Column == node.Content[0].Column
}
