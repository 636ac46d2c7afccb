package openapi

import (
	"encoding/json"
	"strings"
)

// RecordStart opens the comment, at the end of a mapping document, in which generation records a run as JSON.
const RecordStart = "\n<!-- What the next run compares with: "

// ReadRecord decodes a mapping document's record, and reports whether it has one.
func ReadRecord(mapping string, into any) bool {
	start := strings.LastIndex(mapping, RecordStart)
	return start >= 0 && json.NewDecoder(strings.NewReader(mapping[start+len(RecordStart):])).Decode(into) == nil
}
