package behaviordoc

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/workspace"
)

// Block is a block of steps in a document that is no contract.
type Block struct {
	At *pb.Location
	// Heading is the last above it, and Texts holds the paragraphs and list items that lead up to it.
	Heading string
	Texts   []string
	// Lines holds all that stands between its fences, comments too.
	Lines []string
	Steps []Line
}

// Blocks reads each block of steps as a contract's would be. The error is a refusal, or the context's.
func Blocks(ctx context.Context, document *pb.Document) (found []*Block, err error) {
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	r := &reader{path: document.GetPath(), lines: strings.Split(strings.TrimRight(text, " \t\n"), "\n"), accounted: map[int]bool{}}
	blocks, err := markdown.Parse(ctx, r.path, asMarkdown(r.lines, len(text)))
	if err != nil {
		return nil, err
	}
	r.checkFences(blocks, new(int))
	heading, texts, isUsed := "", []string(nil), false
	for _, block := range flattened(blocks) {
		switch {
		case block.Kind == markdown.Heading:
			heading, texts = block.Text.Plain, nil
		case isSteps(block):
			r.open, isUsed = &Clause{}, true
			r.addSteps(block)
			lines := r.lines[block.Line:min(int(block.Line)+len(block.Text.Lines), len(r.lines))]
			found = append(found, &Block{At: block.In(r.path), Heading: heading, Texts: texts, Lines: lines, Steps: r.open.Steps})
		case isUsed:
			texts, isUsed = []string{block.Text.Plain}, false
		default:
			texts = append(texts, block.Text.Plain)
		}
	}
	r.checkAllRead(text)
	return found, r.refused
}

func flattened(blocks []*markdown.Block) (all []*markdown.Block) {
	for _, block := range blocks {
		all = append(append(all, block), flattened(block.Children)...)
	}
	return all
}

// IsMeantAsContract tells a contract, even a faulty one, from a spec: it has steps, a Target, or a section of clauses by its full name.
func IsMeantAsContract(ctx context.Context, document *pb.Document) bool {
	if parsed, err := Parse(ctx, document); err == nil && parsed.Target.GetType() != pb.TargetType_TARGET_TYPE_UNSPECIFIED {
		return true
	}
	text, _ := workspace.Text(document) // What is not text has none of these.
	blocks, _ := markdown.Parse(ctx, document.GetPath(), text)
	return slices.ContainsFunc(flattened(blocks), func(block *markdown.Block) bool {
		if block.Kind != markdown.Heading {
			return isSteps(block)
		}
		section, inFull := sectionOf(block.Text.Plain)
		return inFull && (isJudged(section) || section == targetSection)
	})
}
