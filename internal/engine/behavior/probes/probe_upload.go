package probes

import (
	"cmp"
	"net/http"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// probeUpload sends two binary files, one after the other, and downloads each.
func probeUpload(s *script.Script, op *model.Operation) string {
	part := ""
	if op.Body != nil && strings.HasPrefix(op.MediaType, "multipart/") {
		part = lists.Find(op.Body.Properties, func(p schema.Property) bool { return p.Format == "binary" }).Name
	}
	if op.IsSafe() || part == "" && !script.TakesFile(op) {
		return ""
	}
	download := downloadOf(s, op)
	if download == nil {
		return ""
	}
	for range 2 {
		file := s.FileFor(op, part)
		c := script.Call{Op: op, Body: "file " + file, MayPrepare: true}
		if part != "" {
			c.Body, c.With = "", script.Values{part: `"@` + file + `"`}
		}
		renew(s, op)
		s.Expect(script.Call{Op: download, Item: control(s, c)})
		isSame := "body is file " + file
		if answer := s.Answer(); answer != nil && path.Ext(file) == ".png" && !s.Holds(isSame) && isOtherPicture(answer.Text) {
			s.NotShown("it gives back another picture, as a server that scales or converts them does")
		}
		s.Say("expect %s%s", isSame, script.Within(op))
	}
	op.IsProbed = true
	s.Judges(download)
	return "A binary file that " + op.Route() + " takes comes back from " + download.Route() + " byte for byte"
}

// isOtherPicture tells a whole picture from one that was cut short or spoilt.
func isOtherPicture(content string) bool {
	kind := http.DetectContentType([]byte(content))
	return strings.HasPrefix(kind, "image/") && (kind != "image/png" || strings.HasSuffix(content, "IEND\xaeB`\x82"))
}

// downloadOf finds the read that gives a file: at the upload's own path, or at or below that of the item which it makes.
func downloadOf(s *script.Script, op *model.Operation) *model.Operation {
	givesFile := func(read *model.Operation) bool {
		if read == nil || read.Method != http.MethodGet || read.IsExcluded {
			return false
		}
		mediaType, _ := s.Media(read.Get("responses", "200"))
		return mediaType != "" && !schema.IsJSON(mediaType) && !text.HasAnyPrefix(mediaType, "text/", "application/xml") ||
			read.Response != nil && read.Response.Format == "binary"
	}
	if beside := s.Beside(op, http.MethodGet); givesFile(beside) && (!op.Creates() || op.IsItem()) {
		return beside
	}
	if !op.Creates() {
		return nil
	}
	return s.Find(func(read *model.Operation) bool {
		isContent := read == op.Resource.Read || text.OneOf(path.Base(read.Path), "download", "content", "file", "raw", "data")
		return read.Subject == cmp.Or(op.Resource.Kind, op.Resource) && isContent && givesFile(read)
	})
}
