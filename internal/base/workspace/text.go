// Package workspace is the one way that files are read, decoded and written.
package workspace

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// MaxDocumentBytes is the size past which a document is refused.
const MaxDocumentBytes = 64 << 20

// Text gives a document's content as UTF-8, with no byte order mark and with
// "\n" ending its lines.
func Text(document *pb.Document) (string, error) {
	if len(document.GetText())+len(document.GetData()) > MaxDocumentBytes {
		return "", tooLarge(document.GetPath())
	}
	text := strings.TrimPrefix(document.GetText(), "\ufeff")
	if data := document.GetData(); len(data) > 0 && utf8.Valid(data) {
		// A document's bytes are never changed, so its text can share them.
		// Several readers ask for it, and a copy for each would take the refusal of a large one past 200 MB.
		text = strings.TrimPrefix(unsafe.String(&data[0], len(data)), "\ufeff")
	} else if len(data) > 0 {
		var decoded strings.Builder
		decoded.Grow(len(data))
		decoder := transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
		if _, err := io.CopyBuffer(&decoded, decoder, make([]byte, min(len(data), 4<<10))); err != nil {
			return "", refusal.In(refusal.DocumentMalformed, document.GetPath(), "cannot be read as text: %v", err)
		}
		text = decoded.String()
	}
	if strings.Contains(text, "\x00") {
		return "", refusal.In(refusal.DocumentMalformed, document.GetPath(), "holds NUL bytes, so it is not text; save it as UTF-8")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// ReadText is Read for a file that is looked at as text more than once, which is then decoded only once.
func ReadText(path string) (*pb.Document, error) {
	document, err := Read(path)
	if err != nil {
		return nil, err
	}
	text, err := Text(document)
	return TextDocument(document.GetPath(), text), err
}

// TextDocument makes a document from text.
func TextDocument(path, text string) *pb.Document {
	return &pb.Document{Path: path, Content: &pb.Document_Text{Text: text}}
}

func tooLarge(path string) error {
	return refusal.In(refusal.LimitExceeded, path, "is larger than the limit of %d MiB for a document", MaxDocumentBytes>>20)
}
