package scenarios

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/drafting"
	"github.com/specreferee/referee/internal/spec/statements"
)

// StepsSuffix ends the name of a file of saved steps.
const StepsSuffix = ".steps.md"

// StepsPath gives the place of the saved steps of a source or a feature file.
func StepsPath(source string) string {
	return strings.TrimSuffix(source, filepath.Ext(source)) + StepsSuffix
}

var (
	idLabel = lazy.Regexp(`^\S*\d\S*\s+`)
	// draftMark captures the author and the digest of the steps as they were drafted.
	draftMark = lazy.Regexp(`^[\s>]*# Drafted by (.*) \[([0-9a-f]{8})\]\s*$`)
)

// bind gives each block of steps to the statement whose wording stands above it. An id binds nothing, since it outlasts a rewording.
func (s *Spec) bind(ctx context.Context, file *pb.Document) error {
	if file == nil {
		return nil
	}
	blocks, err := behaviordoc.Blocks(ctx, file)
	if err != nil {
		return err
	}
	byWording := map[string]*Statement{}
	for _, statement := range lists.Filter(s.Statements, (*Statement).IsRead) {
		byWording[statements.Key(statement.GetText())] = statement
	}
	for _, block := range blocks {
		var owner *Statement
		for _, wording := range slices.Concat([]string{strings.Join(block.Texts, " ")}, block.Texts, []string{block.Heading}) {
			owner = cmp.Or(owner, byWording[statements.Key(wording)], byWording[statements.Key(idLabel().ReplaceAllString(wording, ""))])
		}
		switch {
		case owner != nil:
			if len(owner.Saved) == 0 && len(block.Steps) > 0 {
				s.saved, owner.DraftedBy = append(s.saved, owner), authorOf(block)
			}
			owner.blocks, owner.Saved = append(owner.blocks, block), append(owner.Saved, block.Steps...)
		case len(block.Steps) > 0:
			s.Stale = append(s.Stale, block.At)
		}
	}
	return nil
}

func textsOf(lines []behaviordoc.Line) []string {
	return lists.Map(lines, func(line behaviordoc.Line) string { return line.Text })
}

func digest(steps []string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(steps, "\n"))))
}

// authorOf names the model that drafted a block. Once its steps are edited, they are a person's.
func authorOf(block *behaviordoc.Block) string {
	for _, line := range block.Lines {
		if match := draftMark().FindStringSubmatch(line); match != nil && match[2] == digest(textsOf(block.Steps)) {
			return match[1]
		}
	}
	return ""
}

// HasPersonsSteps reports whether a person wrote or edited any of its saved steps.
func (s *Statement) HasPersonsSteps() bool {
	return len(s.Saved) > 0 && (s.GetDraftedBy() == "" || len(s.Saved) != len(s.blocks[0].Steps))
}

const preface = `# Steps

Each block of steps tries the statement that is quoted above it, and is used only while the spec has that wording.
`

// WithSteps gives the text of a request's steps file with drafts in it. A draft without steps adds an empty block, to be filled in.
// It replaces only a model's unedited steps, and keeps every other line, the line ends and the byte order mark.
func WithSteps(ctx context.Context, request *pb.ValidateBehaviorRequest, drafts []drafting.Draft) (string, error) {
	spec, err := Load(ctx, request, nil)
	if err != nil {
		return "", err
	}
	text, _ := workspace.Text(request.GetSteps()) // It has been parsed, if it is there.
	lines, added := strings.Split(strings.TrimRight(cmp.Or(text, preface), "\n"), "\n"), ""
	dropped := map[int]bool{}
	for _, draft := range drafts {
		switch statement := spec.Find(draft.Clause); {
		case statement == nil:
			return "", refusal.Invalid("the spec has no statement %q; a run lists those that were not tried", draft.Clause)
		case len(statement.blocks) == 0:
			added += section(statement, draft)
		case len(draft.Steps) == 0:
		case statement.HasPersonsSteps():
			return "", refusal.At(refusal.RequestInvalid, statement.Saved[0].At, "%s has a person's steps, which are never replaced", draft.Clause)
		default:
			fill(lines, dropped, statement.blocks[0], draft)
		}
	}
	var out strings.Builder
	for i, line := range lines {
		if !dropped[i] {
			out.WriteString(line + "\n")
		}
	}
	text = out.String() + added
	return asSaved(text, request.GetSteps()), readsBack(ctx, request, text, drafts)
}

func linesOf(draft drafting.Draft) []string {
	if len(draft.Steps) == 0 {
		return nil
	}
	return append([]string{fmt.Sprintf("# Drafted by %s [%s]", strings.Join(strings.Fields(draft.Model), " "), digest(draft.Steps))},
		draft.Steps...)
}

func section(statement *Statement, draft drafting.Draft) string {
	heading := strings.TrimSuffix(statement.GetId()+": "+statement.Title, ": ")
	block := slices.Concat([]string{"```steps"}, linesOf(draft), []string{"```"})
	return fmt.Sprintf("\n## %s\n\n> %s\n\n%s\n", markdown.Escape(heading), markdown.Escape(statement.GetText()), strings.Join(block, "\n"))
}

// fill puts a draft at the start of a block, and drops all but the comments that a person may have written there.
func fill(lines []string, dropped map[int]bool, block *behaviordoc.Block, draft drafting.Draft) {
	fence := int(block.At.GetLine()) - 1
	indent := "\n" + lines[fence][:max(strings.IndexAny(lines[fence], "`~"), 0)]
	lines[fence] += indent + strings.Join(linesOf(draft), indent)
	for i, line := range block.Lines {
		dropped[fence+1+i] = draftMark().MatchString(line) || !strings.HasPrefix(strings.TrimLeft(line, " \t>"), "#")
	}
}

// readsBack refuses drafts that would be read as anything but those steps of those statements.
func readsBack(ctx context.Context, request *pb.ValidateBehaviorRequest, text string, drafts []drafting.Draft) error {
	after, err := Load(ctx, &pb.ValidateBehaviorRequest{
		Source: request.GetSource(), Features: request.GetFeatures(), Steps: workspace.TextDocument("the steps", text),
	}, nil)
	for _, draft := range drafts {
		if err != nil || len(draft.Steps) > 0 && !slices.Equal(textsOf(after.Find(draft.Clause).Saved), draft.Steps) {
			return refusal.Invalid("the steps of %s would not be read as they were written; give each step on one line", draft.Clause)
		}
	}
	return nil
}

func asSaved(text string, earlier *pb.Document) string {
	raw := append([]byte(earlier.GetText()), earlier.GetData()...)
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(raw, []byte("\ufeff")) {
		text = "\ufeff" + text
	}
	return text
}
