package openapi

import (
	"encoding/json"
	"path"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
)

// Name gives the NAME of a contract saved as NAME.openapi.yaml or NAME.yaml.
func Name(contractPath string) string {
	name := BaseName(contractPath)
	for _, suffix := range []string{path.Ext(name), ".openapi"} {
		if cut := len(name) - len(suffix); cut > 0 && strings.EqualFold(name[cut:], suffix) {
			name = name[:cut]
		}
	}
	return name
}

// MappingPath gives the usual place of a contract's mapping document.
func MappingPath(contractPath string, kind pb.SourceKind) string {
	if kind == pb.SourceKind_SOURCE_KIND_FEATURE_SPEC {
		return beside(contractPath, "contracts-summary.md")
	}
	return beside(contractPath, Name(contractPath)+"-mapping.md")
}

// ReportPath gives the usual place of a contract's validation report.
func ReportPath(contractPath string) string {
	return beside(contractPath, Name(contractPath)+"-validation.md")
}

func beside(contractPath, name string) string {
	return filepath.FromSlash(path.Join(path.Dir(CleanPath(contractPath)), name))
}

// CleanPath gives the form in which the paths of a request's files are compared.
func CleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// BaseName gives the last part of a path from any system.
func BaseName(name string) string { return path.Base(CleanPath(name)) }

// FileNamed gives the first of a request's files with a base name, in any letter case, or nil.
func FileNamed(files []*pb.Document, name string) *pb.Document {
	return lists.Find(files, func(file *pb.Document) bool { return strings.EqualFold(BaseName(file.GetPath()), name) })
}

// RecordStart opens the comment, at the end of a mapping document, in which generation records a run as JSON.
const RecordStart = "\n<!-- What the next run compares with: "

// ReadRecord decodes a mapping document's record, and reports whether it has one.
func ReadRecord(mapping string, into any) bool {
	start := strings.LastIndex(mapping, RecordStart)
	return start >= 0 && json.NewDecoder(strings.NewReader(mapping[start+len(RecordStart):])).Decode(into) == nil
}
