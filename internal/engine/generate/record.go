package generate

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate/delta"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const (
	recordEnd     = " -->\n"
	mappingSuffix = "-mapping.md"
	partialSuffix = ".partial.md"
)

// record is what a run leaves for the next, in a comment at the end of its summary.
type record struct {
	// Summary is the name of the file that holds it, which tells the summary from a copy.
	Summary string `json:"summary"`
	Source  string `json:"source"`
	Title   string `json:"title,omitempty"`
	UseCase string `json:"useCase,omitempty"`
	// Files are the run's other files.
	Files delta.Digests `json:"files,omitempty"`
	delta.Parts
	// Code is what was taken from the code.
	Code *habits `json:"code,omitempty"`
	// Regenerated says that there was an earlier run, and Changes is how this one differs from it.
	Regenerated bool         `json:"regenerated,omitempty"`
	Changes     []*pb.Change `json:"changes,omitempty"`
	// Seal is the digest of the summary's text above the record. A record of release 0.1.0 has none.
	Seal string `json:"seal,omitempty"`
}

func newRecord(src *pb.Source, summary string) *record {
	r := &record{Summary: summary, Source: sourceName(src), Title: quote(src.GetTitle())}
	if src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE {
		r.UseCase = quote(src.GetId())
	}
	return r
}

// appendTo ends a page with the record, as a comment. No name can end that, since JSON writes ">" as an escape.
func (r *record) appendTo(page string) (string, error) {
	text, err := json.Marshal(r)
	return page + openapi.RecordStart + string(text) + recordEnd, err
}

// sealTo is appendTo, with the digest by which a later run knows that the page is unedited.
func (r *record) sealTo(page string) (string, error) {
	r.Seal = delta.Digest(textOf(workspace.TextDocument(r.Summary, page)))
	return r.appendTo(page)
}

// textOf is empty for a file that is not text.
func textOf(file *pb.Document) string {
	text, _ := workspace.Text(file)
	return text
}

// recordIn gives the record of a summary that an earlier run wrote for this use case, or for any feature spec, or nil.
func recordIn(summary *pb.Document, src *pb.Source) *record {
	if !IsSummaryName(summary.GetPath()) {
		return nil
	}
	// Use cases share a folder, and are told apart by id.
	r, now := readRecord(textOf(summary)), newRecord(src, summary.GetPath())
	if r == nil || r.Summary != now.Summary || r.UseCase != now.UseCase {
		return nil
	}
	maps.DeleteFunc(r.Files, func(name, _ string) bool { return !r.couldHaveWritten(name) })
	return r
}

func readRecord(summary string) *record {
	var r record
	if !Wrote([]byte(summary)) || !openapi.ReadRecord(summary, &r) {
		return nil
	}
	return &r
}

// isOfAnotherSpec allows a feature spec to change its name or its title, but not both.
func (r *record) isOfAnotherSpec(now *record) bool {
	return r.UseCase == "" && r.Source != now.Source && r.Title != now.Title
}

// couldHaveWritten keeps an edited record from naming files that are none of its run's.
func (r *record) couldHaveWritten(name string) bool {
	if stem, isMapping := strings.CutSuffix(r.Summary, mappingSuffix); isMapping {
		return name == stem+".openapi.yaml"
	}
	return fs.ValidPath(name) && !strings.Contains(name, `\`) &&
		slices.ContainsFunc([]string{"openapi.yaml", descriptionName, "schema/*.json", "features/*.feature"}, func(pattern string) bool {
			matches, _ := path.Match(pattern, name)
			return matches
		})
}

// Subfolders names the folders that runs make in an output folder.
func Subfolders() []string { return []string{"schema", "features"} }

// IsSummaryName reports whether a run could have given its summary or mapping document this name.
func IsSummaryName(name string) bool {
	if stem, isPartial := strings.CutSuffix(name, partialSuffix); isPartial {
		name = stem + ".md"
	}
	return !strings.ContainsAny(name, `/\`) && (name == summaryName || strings.HasSuffix(name, mappingSuffix))
}

// EarlierRun reads a summary in the output folder. If a run of this source may have written it, it gives
// the name that the source then had, and the run's other files, which a request should carry too.
func EarlierRun(summary *pb.Document, src *pb.Source) (sourceName string, files []string, found bool) {
	r := recordIn(summary, src)
	if r == nil {
		return "", nil, false
	}
	return r.Source, slices.Sorted(maps.Keys(r.Files)), true
}
