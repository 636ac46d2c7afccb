package render

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
)

// Format is all that the doors know of one way to print a report.
type Format struct {
	Name string
	// Extensions holds the endings of the file names that choose it.
	Extensions []string
	// Engine, if set, is the only one whose reports it takes.
	Engine pb.Engine
	// IsGeneral says that it also shows what is no report: rules, runs and lists of runs.
	IsGeneral bool
	// IsForPeople says that a saved file may end in a comment, which shows whether anyone has edited it.
	IsForPeople bool
	Print       func(report *pb.Report, options Options) (string, error)
}

// Formats lists every format.
var Formats = []Format{
	{Name: "text", Extensions: []string{".txt"}, IsGeneral: true, IsForPeople: true, Print: Text},
	{Name: "markdown", Extensions: []string{".md", ".markdown"}, IsGeneral: true, IsForPeople: true, Print: PullRequest},
	{Name: "json", Extensions: []string{".json"}, IsGeneral: true, Print: JSON},
	{Name: "sarif", Extensions: []string{".sarif", ".sarif.json"}, Print: SARIF},
	{Name: "junit", Extensions: []string{".xml"}, Print: JUnit},
	{Name: "github", Print: GitHub},
	{Name: "html", Extensions: []string{".html", ".htm"}, IsForPeople: true, Print: HTML},
	{Name: BehaviorFormat, Engine: pb.Engine_ENGINE_BEHAVIOR, Print: BehaviorJSON},
}

// Takes reports whether the format can print an engine's reports.
func (f Format) Takes(engine pb.Engine) bool {
	return f.Engine == pb.Engine_ENGINE_UNSPECIFIED || f.Engine == engine
}

// Names lists the formats by name.
func Names() []string {
	return lists.Map(Formats, func(format Format) string { return format.Name })
}

// ByName finds a format, in any letter case.
func ByName(name string) (format Format, found bool) {
	format = lists.Find(Formats, func(f Format) bool { return strings.EqualFold(f.Name, name) })
	return format, format.Name != ""
}

// ForFile names the format with the longest extension that a path ends in, or none.
func ForFile(path string) (name string) {
	longest := 0
	for _, format := range Formats {
		for _, extension := range format.Extensions {
			if len(extension) > longest && strings.HasSuffix(strings.ToLower(path), extension) {
				name, longest = format.Name, len(extension)
			}
		}
	}
	return name
}
