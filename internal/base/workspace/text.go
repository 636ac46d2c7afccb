// Package workspace is the one way that files are read, decoded and written.
package workspace

import (
	"strings"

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
	if data := document.GetData(); len(data) > 0 {
		decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
		if err != nil {
			return "", refusal.In(refusal.DocumentMalformed, document.GetPath(), "cannot be read as text: %v", err)
		}
		text = string(decoded)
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
