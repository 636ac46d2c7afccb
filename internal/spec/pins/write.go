package pins

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/ids"
)

// WithProposals gives the pins with those that models have put on a source's requirements and entities.
// No line is lost: a proposal that is replaced, which a person may have corrected, stays as a comment. The document may be nil.
func WithProposals(ctx context.Context, document *pb.Document, src *pb.Source) (*pb.Document, error) {
	f, err := parse(ctx, document)
	if err != nil {
		return nil, err
	}
	before, section, after := f.around(proposalsKey)
	canStay := f.proposalsAreIndented()
	held := map[string]requirementPin{}
	for _, entry := range f.requirements {
		if entry.GetModel() != "" && canStay {
			held[ids.Key(entry.id)] = entry
		}
	}
	var added []string
	replaced := map[string]bool{}
	for _, requirement := range src.GetRequirements() {
		id := ids.Key(requirement.GetId())
		header := cmp.Or(ids.Key(ids.Header(requirement)), id)
		if requirement.GetPin().GetModel() != "" && !held[id].says(requirement) && !held[header].says(requirement) {
			added, replaced[id], replaced[header] = append(added, Entry(requirement, requirement.GetPin())), true, true
		}
	}
	if canStay {
		f.commentOut(proposalsKey, section, len(before), func(id string) bool { return replaced[ids.Key(id)] })
	} else {
		section = append(asComments(section), proposalsKey+":\n")
	}
	if strings.TrimSpace(f.text) == "" {
		before = []string{fmt.Sprintf("# A pin under requirements is yours, and wins over a model's proposal.\nversion: %d\n", version)}
	}
	updated := workspace.TextDocument(f.path, strings.Join(slices.Concat(before, section, added, after), ""))
	written, err := parse(ctx, updated)
	if err != nil {
		return nil, f.cannotAdd()
	}
	if len(added) == 0 { // The section was written only to see that it can be.
		if written = f; strings.TrimSpace(f.text) == "" {
			written = &file{path: f.path, text: before[0]}
		}
	}
	return written.withSchemas(ctx, src)
}

func (f *file) cannotAdd() error {
	return refusal.In(refusal.DocumentMalformed, f.path,
		"proposals cannot be added; write its sections as block YAML, each starting at the margin")
}

// says reports whether the entry is the pin that a requirement has.
func (p requirementPin) says(requirement *pb.Requirement) bool {
	isCurrent := p.digest == "" || p.digest == Digest(requirement)
	return p.Pin != nil && isCurrent && Entry(requirement, p.Pin) == Entry(requirement, requirement.GetPin())
}

// section gives the key and the value of a section, or nil.
func (f *file) section(name string) (key, value *yamltree.Node) {
	for key, value := range f.root.Pairs() {
		if text.Fold(key.Text()) == name {
			return key, value
		}
	}
	return nil, nil
}

// proposalsAreIndented reports whether there are proposals, laid out so that an Entry can follow them.
func (f *file) proposalsAreIndented() bool {
	const entryColumn = 3
	section, entries := f.section(proposalsKey)
	lines := strings.Split(f.text, "\n")
	for key := range entries.Pairs() {
		if key.Column != entryColumn || !strings.HasPrefix(lines[key.Line-1], "  ") {
			return false
		}
	}
	if entries.Len() == 0 {
		return false
	}
	heading, _, _ := strings.Cut(lines[section.Line-1], "#")
	return !strings.Contains(heading, "{")
}

// commentOut makes comments of the entries with some keys. The section has offset lines above it.
func (f *file) commentOut(name string, section []string, offset int, isCited func(key string) bool) {
	_, entries := f.section(name)
	starts := map[int]string{}
	for key := range entries.Pairs() {
		starts[int(key.Line)-1-offset] = key.Text()
	}
	isReplaced := false
	for i := range section {
		if id, opens := starts[i]; opens {
			isReplaced = isCited(id)
		}
		if isReplaced {
			asComments(section[i : i+1])
		}
	}
}

func asComments(lines []string) []string {
	for i, line := range lines {
		if words := strings.TrimSpace(line); words != "" && words[0] != '#' {
			lines[i] = "  # " + strings.TrimPrefix(line, "  ")
		}
	}
	return lines
}

// around gives the lines before a section, in it and after it. Comments above the next section are that one's.
func (f *file) around(name string) (before, section, after []string) {
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(f.text, "\n") + "\n"))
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
	return lines[:start], lines[start:end:end], lines[end:]
}

// Entry writes a requirement's pin, indented to be pasted under "requirements:".
func Entry(requirement *pb.Requirement, pin *pb.Pin) string {
	var out strings.Builder
	fmt.Fprintf(&out, "  %s:\n", keyOf(requirement))
	switch {
	case len(pin.GetOperations()) > 0:
		out.WriteString("    operations:\n")
	case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT:
		out.WriteString("    kind: endpoint\n")
	default:
		out.WriteString("    kind: rule\n")
	}
	for _, operation := range pin.GetOperations() {
		line := OperationLine(operation)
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

// keyOf gives the key under which a requirement is pinned, as YAML.
func keyOf(requirement *pb.Requirement) string {
	id := cmp.Or(ids.Header(requirement), requirement.GetId())
	if strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._") != "" ||
		!strings.Contains(id, "-") || id[0] < 'A' {
		return strconv.Quote(id)
	}
	return id
}
