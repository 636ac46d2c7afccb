// Package inputs gathers from this machine the files and variables that a call needs, and makes its request.
package inputs

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Place says where the service runs, and so which of this machine's folders it can see.
type Place int

// The places.
const (
	InProcess Place = iota
	OnThisMachine
	Elsewhere
)

// Gatherer makes requests. The zero value is for a service in this process, and reads any file.
type Gatherer struct {
	Service Place
	// Confine, if set, may refuse the paths that the gatherer finds by itself. The caller answers for those that it passes.
	Confine func(paths ...string) error
}

func (g Gatherer) confine(paths ...string) error {
	if g.Confine == nil {
		return nil
	}
	return g.Confine(paths...)
}

// workspacePath makes a folder of this machine absolute. Any other path is
// sent as it is, for the server to find under its roots.
func (g Gatherer) workspacePath(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch isHere := err == nil; {
	case g.Service == Elsewhere, g.Service == OnThisMachine && !isHere:
		return dir, nil
	case !isHere:
		return "", refusal.Invalid("%s: no such folder", dir)
	case !info.IsDir():
		return "", refusal.Invalid("%s: is a file; name the folder of the code base", dir)
	}
	return filepath.Abs(dir)
}

// ValidText makes an argument fit for a message, whose texts must be UTF-8.
func ValidText(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// referencedFiles reads what a contract's references name, as far as its workspace has it.
func (g Gatherer) referencedFiles(ctx context.Context, contract *pb.Document) ([]*pb.Document, error) {
	root, size := workspace.Around(contract.GetPath()), 0
	return openapi.Gather(ctx, contract, func(name string) (*pb.Document, error) {
		if err := g.confine(filepath.FromSlash(name)); err != nil {
			return nil, err
		}
		file, err := workspace.ReadWithin(root, filepath.FromSlash(name))
		if size += len(file.GetData()); size > server.MaxRequestBytes {
			return nil, refusal.Invalid("the files that %s refers to pass the limit of %d MiB for a request",
				contract.GetPath(), server.MaxRequestBytes>>20)
		}
		if workspace.IsTooLarge(err) {
			return nil, err
		}
		return file, nil
	})
}

// companion gives the path of the file with this name in a folder, in whatever letter case it has there.
func companion(folder, name string) string {
	entries, _ := os.ReadDir(folder)
	found := name
	for _, entry := range entries {
		if entry.Name() == name {
			return filepath.Join(folder, name)
		}
		if strings.EqualFold(entry.Name(), name) {
			found = entry.Name()
		}
	}
	return filepath.Join(folder, found)
}
