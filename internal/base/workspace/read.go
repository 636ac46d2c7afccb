// Package workspace is the one way that files are read, decoded and written.
package workspace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// Read loads a file that the user named. The error is a refusal, with the
// reason DocumentMissing if there is no such file.
func Read(path string) (*pb.Document, error) { return ReadOpened(os.Open, path) }

// ReadOpened is Read with another way to open the file.
func ReadOpened(open func(string) (*os.File, error), path string) (*pb.Document, error) {
	file, err := open(path)
	return readOpened(path, file, err)
}

// ReadWithin loads a file that a document named. Neither ".." nor a link may
// lead out of the folder root.
func ReadWithin(root, path string) (*pb.Document, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		absolute, err = filepath.Rel(root, absolute)
	}
	if err != nil {
		return readOpened(path, nil, err)
	}
	// Opening a named pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, refusal.In(refusal.RequestInvalid, path, "is not a regular file")
	}
	file, err := os.OpenInRoot(root, absolute)
	return readOpened(path, file, err)
}

// ReadIn loads a regular file by its path, with forward slashes, in an open folder.
func ReadIn(root *os.Root, path string) (*pb.Document, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	file, err := root.OpenFile(filepath.FromSlash(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return readOpened(path, file, err)
}

// IsMissing reports whether reading failed because there is no such file.
func IsMissing(err error) bool { return refusal.Has(err, refusal.DocumentMissing) }

// IsTooLarge reports whether reading failed because of the limit on size.
func IsTooLarge(err error) bool { return refusal.Has(err, refusal.LimitExceeded) }

func readOpened(path string, file *os.File, err error) (*pb.Document, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refusal.In(refusal.DocumentMissing, path, "no such file")
	}
	if err != nil {
		return nil, cannot("read", path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, cannot("read", path, err)
	}
	if info.Size() > MaxDocumentBytes {
		return nil, tooLarge(path)
	}
	// A pipe has no size, so the limit holds while reading too. Room that is never written takes no memory.
	room := info.Size()
	if info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice) != 0 {
		room = MaxDocumentBytes + 1
	}
	content := bytes.NewBuffer(make([]byte, 0, room+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, MaxDocumentBytes+1)); err != nil {
		return nil, cannot("read", path, err)
	}
	if content.Len() > MaxDocumentBytes {
		return nil, tooLarge(path)
	}
	return &pb.Document{Path: strings.ToValidUTF8(path, "\ufffd"), Content: &pb.Document_Data{Data: content.Bytes()}}, nil
}

// Around gives the folder whose files a document at path may refer to: its git
// checkout, else the working folder if it lies there, else its own folder.
func Around(path string) string {
	own, _ := filepath.Abs(filepath.Dir(path))
	for folder := own; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	working, _ := os.Getwd()
	if inside, err := filepath.Rel(working, own); err == nil && filepath.IsLocal(inside) && working != filepath.Dir(working) {
		return working
	}
	return own
}

// SameFile reports whether two paths name one existing file.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func cannot(verb, path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // The outer error repeats the path.
	}
	return refusal.In(refusal.RequestInvalid, path, "cannot be %s: %v", verb, err)
}

// IsFolder reports whether a path names a folder, or ends with a separator.
func IsFolder(path string) bool {
	if path == "" {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

// IsFile reports whether something other than a folder is at a path.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// ReadOptional gives nil where there is no file.
func ReadOptional(path string) (*pb.Document, error) {
	if !IsFile(path) {
		return nil, nil // Whatever hides the folder is reported where it is written to.
	}
	return Read(path)
}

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
