package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{"é\nb", "\xef\xbb\xbfé\r\nb", "é\rb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if got, err := workspace.Text(&pb.Document{Content: &pb.Document_Data{Data: []byte(saved)}}); got != "é\nb" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
	if _, err := workspace.Text(workspace.TextDocument("f", "a\x00")); err == nil {
		t.Error("a binary file was taken for text")
	}
}

func TestReadTellsMissingFromTooLarge(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large")
	if _, err := workspace.Read(path); !workspace.IsMissing(err) {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, workspace.MaxDocumentBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := workspace.Read(path); !workspace.IsTooLarge(err) {
		t.Errorf("got %v", err)
	}
}

func TestNothingOutsideTheFolderIsReadOrWritten(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, "root")
	err := errors.Join(workspace.Write(filepath.Join(outer, "secret"), "x"), workspace.Write(filepath.Join(root, "own"), "y"),
		os.Symlink(outer, filepath.Join(root, "link")))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := workspace.ReadWithin(root, filepath.Join(root, "own")); err != nil {
		t.Error(err)
	}
	for _, name := range []string{"../secret", "link/secret"} {
		if _, err := workspace.ReadWithin(root, filepath.Join(root, name)); err == nil {
			t.Errorf("%s was read", name)
		}
		if workspace.WriteAll(root, []*pb.Document{workspace.TextDocument(name, "z")}) == nil {
			t.Errorf("%s was written", name)
		}
	}
}

func TestFailedWriteChangesNoFile(t *testing.T) {
	folder := t.TempDir()
	first := filepath.Join(folder, "a")
	if err := errors.Join(workspace.Write(first, "old"), os.Mkdir(filepath.Join(folder, "b"), 0o700)); err != nil {
		t.Fatal(err)
	}
	err := workspace.WriteAll(folder, []*pb.Document{workspace.TextDocument("a", "new"), workspace.TextDocument("b", "new")})
	content, _ := os.ReadFile(first)
	entries, _ := os.ReadDir(folder)
	if err == nil || string(content) != "old" || len(entries) != 2 {
		t.Errorf("error %v, content %q, entries %v", err, content, entries)
	}
}

func TestAroundPrefersTheCheckoutThenTheWorkingFolder(t *testing.T) {
	top := t.TempDir()
	if got := workspace.Around(filepath.Join(top, "a", "b", "f")); got != filepath.Join(top, "a", "b") {
		t.Errorf("elsewhere: %s", got)
	}
	t.Chdir(top)
	if got := workspace.Around("a/b/f"); got != top {
		t.Errorf("under the working folder: %s", got)
	}
	if err := os.MkdirAll("a/.git", 0o700); err != nil || workspace.Around("a/b/f") != filepath.Join(top, "a") {
		t.Errorf("in a checkout: %s, %v", workspace.Around("a/b/f"), err)
	}
}
