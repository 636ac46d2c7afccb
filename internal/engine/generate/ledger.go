package generate

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/engine/generate/delta"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var summaryKept = rules.Warning("generate.summary-kept",
	"A summary had no digest to show that it was unedited, so a copy of it was kept.",
	"Release 0.1.0 wrote no digest of a summary, so an edit there cannot be told. Look at the copy, and delete it.")

// FileState is what the records of an output folder prove about a file in it.
type FileState int

// The states of a file. Only one that is Unedited is sure to hold nobody's work.
const (
	// Foreign has no marker.
	Foreign FileState = iota
	// Unrecorded has the marker, and no summary lists it.
	Unrecorded
	// Edited differs from what its run wrote.
	Edited
	// Unsealed is a summary that has no digest of itself.
	Unsealed
	// Unedited is as its run wrote it, whatever its line ends.
	Unedited
)

// Ledger holds the records of the summaries in an output folder.
type Ledger struct {
	byDigest map[string]*record
	listed   map[string]bool
}

// NewLedger reads summaries. A copy under another name proves as much about unedited files as the original.
func NewLedger(summaries []*pb.Document) Ledger {
	l := Ledger{map[string]*record{}, map[string]bool{}}
	for _, summary := range summaries {
		r := readRecord(textOf(summary))
		if r == nil {
			continue
		}
		for name, digest := range r.Files {
			l.listed[name] = true
			if l.byDigest[digest] == nil || r.Summary == summary.GetPath() {
				l.byDigest[digest] = r
			}
		}
	}
	return l
}

// Origin is the run that wrote a file.
type Origin struct{ record *record }

// Trace gives the state of a file, whose path starts at the folder, and its origin if that is known.
func (l Ledger) Trace(file *pb.Document) (FileState, Origin) {
	text := textOf(file)
	if !Wrote([]byte(text)) {
		return Foreign, Origin{}
	}
	if r := l.byDigest[delta.Digest(text)]; r != nil {
		return Unedited, Origin{r}
	}
	switch {
	case IsSummaryName(file.GetPath()):
		r := readRecord(text)
		return r.stateOf(text), Origin{r}
	case l.listed[file.GetPath()]:
		return Edited, Origin{}
	}
	return Unrecorded, Origin{}
}

// stateOf gives the state of the summary that holds the record.
func (r *record) stateOf(summary string) FileState {
	if r == nil {
		return Edited
	}
	start := strings.LastIndex(summary, openapi.RecordStart)
	_, after, _ := strings.Cut(summary[start:], "-->")
	switch {
	case strings.TrimSpace(after) != "":
		return Edited
	case r.Seal == "":
		return Unsealed
	case r.Seal != delta.Digest(summary[:start]):
		return Edited
	}
	return Unedited
}

// OriginOf gives the run of a report. Its summary is its last file.
func OriginOf(report *pb.Report) Origin {
	if files := report.GetFiles(); len(files) > 0 {
		return Origin{readRecord(textOf(files[len(files)-1]))}
	}
	return Origin{}
}

// IsWhole reports whether the run is known, and did not break.
func (o Origin) IsWhole() bool {
	return o.record != nil && !strings.HasSuffix(o.record.Summary, partialSuffix)
}

// Source gives the file name of the run's source.
func (o Origin) Source() string { return o.record.Source }

// Title gives the title of the run's source.
func (o Origin) Title() string { return o.record.Title }

// SharesSource reports whether two whole runs are of one source, which may have been edited or renamed between them.
// Records hold no folder, and two specs may share a name and a title, so most of what the runs made must be alike.
func (o Origin) SharesSource(other Origin) bool {
	a, b := o.record, other.record
	switch {
	case a.UseCase != "" || b.UseCase != "":
		return a.UseCase == b.UseCase
	case a.hasOwnTitle() && b.hasOwnTitle() && a.isOfAnotherSpec(b):
		return false
	}
	first, second := a.traits(), b.traits()
	shared := lists.Count(slices.Collect(maps.Keys(first)), func(trait string) bool { return second[trait] })
	return 2*shared >= min(len(first), len(second))
}

// hasOwnTitle is false for a spec that is titled by its file's name.
func (r *record) hasOwnTitle() bool {
	return r.Title != strings.TrimSuffix(r.Source, path.Ext(r.Source))
}

// traits are the requirements' words, and the names of what was made of them.
func (r *record) traits() map[string]bool {
	traits := slices.Collect(maps.Values(r.Requirements))
	for _, made := range []delta.Digests{r.Operations, r.Schemas, r.Scenarios} {
		traits = slices.AppendSeq(traits, maps.Keys(made))
	}
	return lists.Set(traits)
}

// CopyNotice tells of the copy that was kept of an unsealed summary.
func CopyNotice(copyPath string) *pb.Finding {
	return summaryKept.Finding(&pb.Finding{
		Message: "The earlier summary had no digest to show that it was unedited, so it was kept as " + copyPath + ".",
		Remedy:  "Delete the copy if it holds nothing of yours.", Subjects: []string{copyPath}, Location: &pb.Location{Path: copyPath},
	})
}

// marker is in the first lines of every generated file.
const marker = "Generated by Referee. Edit the source and generate again."

const pageMarker = "<!-- " + marker + " -->\n\n"

// markerReach is how far into a file the marker may stand.
const markerReach = 512

// Wrote reports whether generation wrote a file with this content.
func Wrote(content []byte) bool {
	return bytes.Contains(content[:min(len(content), markerReach)], []byte(marker))
}

// newPage starts a summary.
func (o *output) newPage(title string) *strings.Builder {
	var page strings.Builder
	fmt.Fprintf(&page, "%s# %s\n\nSource: %s\n\n%s\n", pageMarker, title, markdown.Escape(sourceName(o.Source)), o.Summary)
	return &page
}

// markSpec puts the marker in a spec's front matter, which has to come first.
func markSpec(text string) string {
	if rest, hasMatter := strings.CutPrefix(text, "---\n"); hasMatter {
		return "---\n# " + marker + "\n" + rest
	}
	return pageMarker + text
}
