package pins

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/text"
	"github.com/specreferee/referee/internal/workspace"
)

// Entry writes a requirement's pin, indented to be pasted under "requirements:".
func Entry(requirement *pb.Requirement, pin *pb.Pin) string {
	id := requirement.GetId()
	if strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._") != "" || !strings.Contains(id, "-") || id[0] < 'A' {
		id = strconv.Quote(id)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "  %s:\n", id)
	switch {
	case len(pin.GetOperations()) > 0:
		out.WriteString("    operations:\n")
	case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT:
		out.WriteString("    kind: endpoint\n")
	default:
		out.WriteString("    kind: rule\n")
	}
	for _, operation := range pin.GetOperations() {
		line := strings.TrimSpace(operation.GetMethod() + " " + operation.GetPath() + " " + operation.GetOperationId())
		if strings.Contains(line+" ", ": ") || strings.Contains(line, " #") {
			line = strconv.Quote(line)
		}
		fmt.Fprintf(&out, "      - %s\n", line)
	}
	fmt.Fprintf(&out, "    digest: %s\n", Digest(requirement))
	if pin.GetModel() != "" {
		fmt.Fprintf(&out, "    model: %s\n", strconv.Quote(pin.GetModel()))
	}
	return out.String()
}

// WithProposals gives the pins with the models' pins of a source's requirements as
// their proposals. Every other line stays as it was written. The document may be nil.
func WithProposals(ctx context.Context, document *pb.Document, src *pb.Source) (*pb.Document, error) {
	f, err := parse(ctx, document)
	if err != nil {
		return nil, err
	}
	entries := []string{proposalsKey + ":\n"}
	for _, requirement := range src.GetRequirements() {
		if requirement.GetPin().GetModel() != "" {
			entries = append(entries, Entry(requirement, requirement.GetPin()))
		}
	}
	before, after := f.around(proposalsKey)
	if strings.TrimSpace(before+after) == "" {
		before = fmt.Sprintf("# A pin under requirements is yours, and wins over a model's proposal.\nversion: %d\n", version)
	}
	updated := workspace.TextDocument(f.path, strings.TrimPrefix(strings.TrimSuffix(before, "\n")+"\n", "\n")+strings.Join(entries, "")+after)
	if _, err := parse(ctx, updated); err != nil {
		return nil, refusal.In(refusal.DocumentMalformed, f.path, "proposals cannot be added; write its sections as block YAML, each starting at the margin")
	}
	return updated, nil
}

// around gives the text before and after a section. Comments above the next section are that one's.
func (f *file) around(name string) (before, after string) {
	lines := strings.SplitAfter(f.text, "\n")
	start, end := len(lines), len(lines)
	for key := range f.root.Pairs() {
		if line := int(key.Line) - 1; text.Fold(key.Text()) == name {
			start = line
		} else if line > start {
			end = min(end, line)
		}
	}
	for end > start+1 && (strings.HasPrefix(lines[end-1], "#") || strings.TrimSpace(lines[end-1]) == "") {
		end--
	}
	return strings.Join(lines[:start], ""), strings.Join(lines[end:], "")
}
