package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// GitHub's code scanning refuses a log past 25,000 results or 10 MB gzipped, and a result past 1,000 locations.
const (
	mostResults          = 25_000
	mostRelatedLocations = 999
	// mostFindingBytes counts the findings' own text. The JSON around it repeats, so gzip makes less than this of the log.
	mostFindingBytes = 10_000_000
)

// category names what a run judged. Code scanning takes a log for the successor of the last in its category,
// and closes what it no longer finds.
func (o Options) category(report *pb.Report) string {
	judged := o.fromWorkDir(judgedDocument(report))
	if judged == "." {
		judged = ""
	}
	return strings.Join(slices.DeleteFunc([]string{"referee", Word(report.GetEngine()), strings.Trim(judged, "/"), o.Category},
		func(part string) bool { return part == "" }), "/") + "/"
}

// judgedDocument is empty for an engine that judges a folder.
func judgedDocument(report *pb.Report) string {
	return cmp.Or(
		report.GetValidation().GetContractPath(), report.GetGeneration().GetSource().GetPath(), report.GetBehavior().GetContract().GetPath())
}

func firstSpec(report *pb.Report) string {
	if specs := report.GetFeature().GetSpecs(); len(specs) > 0 {
		return specs[0].GetPath()
	}
	return ""
}

type checkedFinding struct {
	checkID string
	finding *pb.Finding
}

// withinScanningLimits gives every finding in the report's order or, if they do not fit, the gravest.
func withinScanningLimits(report *pb.Report) (kept []checkedFinding, left int) {
	size := 0
	for result, finding := range everyFinding(report) {
		kept, size = append(kept, checkedFinding{result.GetId(), finding}), size+proto.Size(finding)
	}
	if len(kept) > mostResults || size > mostFindingBytes {
		slices.SortStableFunc(kept, func(a, b checkedFinding) int { return cmp.Compare(a.finding.GetSeverity(), b.finding.GetSeverity()) })
	}
	for ; len(kept) > mostResults || size > mostFindingBytes; left++ {
		kept, size = kept[:len(kept)-1], size-proto.Size(kept[len(kept)-1].finding)
	}
	return kept, left
}

// lineHashes gives the one fingerprint that code scanning reads. GitHub's upload action computes it too, and warns where it differs.
type lineHashes struct {
	source func(path string) (string, bool)
	ofFile map[string][]string
}

// at is empty where the file cannot be had.
func (h lineHashes) at(location *pb.Location) string {
	hashes, isKnown := h.ofFile[location.GetPath()]
	if !isKnown && h.source != nil {
		if text, ok := h.source(location.GetPath()); ok {
			hashes = hashLines(text)
		}
		h.ofFile[location.GetPath()] = hashes
	}
	if line := int(max(location.GetLine(), 1)); line <= len(hashes) {
		return hashes[line-1]
	}
	return ""
}

// hashLines hashes the 100 UTF-16 units from the start of each line, without spaces and tabs, and numbers the repeats.
func hashLines(text string) (hashes []string) {
	const window, factor, endOfFile = 100, 37, 0xffff
	units := append(utf16.Encode([]rune(strings.NewReplacer(" ", "", "\t", "").Replace(text))), endOfFile)
	padded, repeats := slices.Concat(units, make([]uint16, window)), map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*factor + uint64(unit)
		}
		repeats[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, repeats[hash]))
	}
	return hashes
}
