package gate

import (
	"context"
	"fmt"
	"os"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
)

var debtUnwritten = rules.Note("gate.debt-unwritten", "The debt file could not be written.",
	"The warnings of this run are not kept. Choose a writable `--debt-file`, or give an empty one to keep none.")

const (
	debtHeading = "## Gate warnings"
	// debtMark starts the comment by which an entry is recognised, however it was edited or moved.
	debtMark = "<!-- referee:"
)

// keepDebt adds the warnings of a conditional pass to the debt file. Failing
// to is a notice, since it says nothing of the code.
func (j *job) keepDebt(ctx context.Context, report *pb.Report) []*pb.Finding {
	name := j.debtFile()
	if name == "" || report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		return nil
	}
	folder := contain.Original(ctx, j.code.Dir)
	existing, err := readDebt(folder, name)
	err = AddDebt(report, existing, err, func(text string) error {
		return workspace.WriteAll(folder, []*pb.Document{workspace.TextDocument(name, text)})
	})
	if err != nil {
		return []*pb.Finding{debtUnwritten.Finding(&pb.Finding{
			Message: "The warnings were not kept: " + err.Error(), Remedy: "Choose another --debt-file.", Subjects: []string{name},
		})}
	}
	report.GetGate().DebtFile = name
	return nil
}

func readDebt(folder, name string) (*pb.Document, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return workspace.ReadIn(root, name)
}

// AddDebt takes the result of reading a debt file, and saves it with the
// report's warnings that it lacks. Every other byte stays as it is.
func AddDebt(report *pb.Report, existing *pb.Document, readErr error, save func(text string) error) error {
	if readErr != nil && !workspace.IsMissing(readErr) {
		return readErr
	}
	text := string(existing.GetData())
	if strings.Contains(text, "\x00") {
		return refusal.In(refusal.DocumentMalformed, existing.GetPath(), "is not UTF-8 text")
	}
	entries := newEntries(report, text)
	if entries == "" {
		return nil
	}
	before, after := text, ""
	if last := strings.LastIndex(text, debtMark); last < 0 {
		entries = debtHeading + "\n\n" + entries
		if text != "" {
			entries = "\n" + entries
		}
	} else if end := strings.IndexByte(text[last:], '\n'); end >= 0 {
		before, after = text[:last+end+1], text[last+end+1:]
	}
	if before != "" && !strings.HasSuffix(before, "\n") {
		entries = "\n" + entries
	}
	if strings.Contains(text, "\r\n") {
		entries = strings.ReplaceAll(entries, "\n", "\r\n")
	}
	return save(before + entries + after)
}

func newEntries(report *pb.Report, text string) string {
	listed := map[string]bool{}
	for part := range strings.SplitSeq(text, debtMark) {
		fingerprint, _, _ := strings.Cut(part, " ")
		listed[fingerprint] = true
	}
	var entries strings.Builder
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if finding.GetSeverity() == check.Warning && !listed[finding.GetFingerprint()] {
				entry := fmt.Sprintf("%s (%s): %s", refusal.Place(finding.GetLocation()), result.GetId(), finding.GetMessage())
				fmt.Fprintf(&entries, "- [ ] %s %s%s -->\n", markdown.Escape(entry), debtMark, finding.GetFingerprint())
			}
		}
	}
	return entries.String()
}
