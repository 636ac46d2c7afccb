package behaviordoc

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// The comment that opens a drafted block has the model's name between these.
const (
	draftedBy  = "# Drafted by "
	draftedEnd = "; review before running."
)

var itemMarkers = lazy.Regexp(`^(?:[ \t>]*(?:[-*+` + markdown.TypedBullets + `]|\d+[.)])[ \t]+)+`)

// TakesSteps reports whether a block can stand under a clause. None can under a paragraph or a table's row.
func (c *Clause) TakesSteps() bool { return c.textEnd > 0 }

// WithDrafts gives a contract's text with a block under each drafted clause, and every other line as it was.
// It refuses drafts that would be read as anything but those steps of those clauses.
func WithDrafts(ctx context.Context, document *pb.Document, drafts []drafting.Draft) (string, error) {
	before, err := Parse(ctx, document)
	if err != nil {
		return "", err
	}
	text, _ := workspace.Text(document) // It has been parsed.
	lines, placed := strings.Split(text, "\n"), 0
	byClause := map[string]drafting.Draft{}
	for _, draft := range drafts {
		byClause[draft.Clause] = draft
	}
	for _, clause := range before.Clauses {
		draft, isDrafted := byClause[clause.GetId()]
		if !isDrafted || !clause.TakesSteps() {
			continue
		}
		indent := "\n" + strings.Map(blankMarker, itemMarkers().FindString(lines[clause.GetLocation().GetLine()-1]))
		block := slices.Concat([]string{"```steps", draftedBy + draft.Model + draftedEnd}, draft.Steps, []string{"```"})
		lines[clause.textEnd-1] += indent + strings.Join(block, indent)
		for _, step := range draft.Steps {
			clause.Steps = append(clause.Steps, Line{Text: step})
		}
		placed++
	}
	text = strings.Join(lines, "\n")
	after, err := Parse(ctx, workspace.TextDocument(document.GetPath(), text))
	if err != nil || placed < len(drafts) || !slices.EqualFunc(before.Clauses, after.Clauses, saysTheSame) {
		return "", refusal.In(refusal.DocumentMalformed, document.GetPath(), "the drafted steps would not be read as they were written")
	}
	return text, nil
}

func blankMarker(r rune) rune {
	if r == '\t' || r == '>' {
		return r
	}
	return ' '
}

func saysTheSame(a, b *Clause) bool {
	return a.GetId() == b.GetId() && a.GetText() == b.GetText() &&
		slices.EqualFunc(a.Steps, b.Steps, func(a, b Line) bool { return a.Text == b.Text })
}

// DraftsIn gives the drafts that a copy has for the clauses of a contract that have no steps.
func (c *Contract) DraftsIn(ctx context.Context, assisted *pb.Document) (drafts []drafting.Draft, err error) {
	copied, err := Parse(ctx, assisted)
	if err != nil {
		return nil, err
	}
	text, _ := workspace.Text(assisted) // It has been parsed.
	lines := strings.Split(text, "\n")
	for i, clause := range copied.Clauses[:min(len(copied.Clauses), len(c.Clauses))] {
		if len(clause.Steps) == 0 || len(c.Clauses[i].Steps) > 0 {
			continue
		}
		_, model, _ := strings.Cut(lines[clause.Steps[0].At.GetLine()-2], draftedBy)
		draft := drafting.Draft{Clause: clause.GetId(), Model: strings.TrimSuffix(model, draftedEnd)}
		for _, step := range clause.Steps {
			draft.Steps = append(draft.Steps, step.Text)
		}
		drafts = append(drafts, draft)
	}
	return drafts, nil
}

// AssistedCopy puts the drafts of a report's copy, which is masked, into the user's own text.
// It keeps that text's line ends and byte order mark.
func AssistedCopy(ctx context.Context, original, assisted *pb.Document) (string, error) {
	parsed, err := Parse(ctx, original)
	if err != nil {
		return "", err
	}
	drafts, err := parsed.DraftsIn(ctx, assisted)
	if err != nil {
		return "", err
	}
	text, err := WithDrafts(ctx, original, drafts)
	if err != nil {
		return "", err
	}
	text = sealed(text)
	raw := append([]byte(original.GetText()), original.GetData()...)
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(raw, []byte("\ufeff")) {
		text = "\ufeff" + text
	}
	return text, nil
}

// IsUneditedCopy reports whether a text is as AssistedCopy gave it, and so holds nobody's work.
func IsUneditedCopy(text string) bool { return sealPattern().MatchString(text) && sealed(text) == text }

var sealPattern = lazy.Regexp(`(?m) \[copy [0-9a-f]{8}\]$`)

// sealed puts a digest of a copy after its first mark.
func sealed(text string) string {
	text = sealPattern().ReplaceAllString(text, "")
	sum := sha256.Sum256([]byte(text))
	return strings.Replace(text, draftedEnd+"\n", fmt.Sprintf("%s [copy %x]\n", draftedEnd, sum[:4]), 1)
}
