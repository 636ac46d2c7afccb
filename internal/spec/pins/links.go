package pins

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
)

// WithEntries gives the pins with more entries under requirements. No line is lost. The document may be nil.
func WithEntries(ctx context.Context, document *pb.Document, entries []string) (string, error) {
	f, err := parse(ctx, document)
	if err != nil {
		return "", err
	}
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(f.text, "\n") + "\n"))
	if strings.TrimSpace(f.text) == "" {
		lines = []string{fmt.Sprintf("version: %d\n", version)}
	}
	at, added := len(lines), requirementsKey+":\n"+strings.Join(entries, "")
	for key, section := range f.root.Pairs() {
		if text.Fold(key.Text()) != requirementsKey {
			continue
		}
		at, added = int(key.Line), strings.Join(entries, "")
		for first := range section.Pairs() { // The new entries are set in as far as those that are there.
			margin := strings.Repeat(" ", int(first.Column)-1)
			added = strings.Join(lists.Map(slices.Collect(strings.Lines(added)), func(line string) string { return margin + line[2:] }), "")
			break
		}
	}
	updated := strings.Join(slices.Insert(lines, at, added), "")
	if after, err := parse(ctx, workspace.TextDocument(f.path, updated)); err != nil ||
		len(after.requirements) != len(f.requirements)+len(entries) {
		return "", refusal.In(refusal.DocumentMalformed, f.path,
			"the links cannot be added; write its requirements as block YAML, or paste them in")
	}
	return updated, nil
}

// LinkEntry writes a pin of operations and tests, indented as Entry is. It is empty if it would pin nothing.
func LinkEntry(requirement *pb.Requirement, routes, tests []string) string {
	var out strings.Builder
	routes = lists.Filter(routes, func(route string) bool {
		_, err := ParseOperation(route)
		return err == nil
	})
	for _, part := range []struct {
		key   string
		items []string
	}{{"operations", routes}, {"tests", tests}} {
		if part.items != nil {
			fmt.Fprintf(&out, "    %s: [%s]\n", part.key, strings.Join(lists.Map(part.items, strconv.Quote), ", "))
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("  %s:\n%s    digest: %s\n", keyOf(requirement), out.String(), Digest(requirement))
}

// LinkLine writes a pin of one operation on one line, which can be pasted under "requirements:" from wherever it is printed.
func LinkLine(requirement *pb.Requirement, route string) string {
	return fmt.Sprintf("  %s: {operations: [%q], digest: %q}", keyOf(requirement), route, Digest(requirement))
}
