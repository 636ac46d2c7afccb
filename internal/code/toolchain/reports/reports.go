// Package reports reads the standard files that test runners, linters and
// coverage tools write. Every path that it gives is a path of the code base.
package reports

import (
	"encoding/xml"
	"io"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

func asText(content []byte) (string, error) {
	return workspace.Text(&pb.Document{Path: "report", Content: &pb.Document_Data{Data: content}})
}

// DecodeXML reads a report as tools really write it: with a byte order mark,
// any declared encoding, and control characters from a test's output.
func DecodeXML(content []byte, into any) error {
	text, err := asText(content)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.NewReplacer("&#27;",
		"", "&#x1b;", "", "&#x1B;", "").Replace(strings.Map(dropControl, text))))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder.Decode(into)
}

func dropControl(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
		return -1
	}
	return r
}
