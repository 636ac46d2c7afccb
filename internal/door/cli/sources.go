package cli

import (
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/workspace"
)

// sources are the files that a report may quote. A path comes from the report,
// and so perhaps from a server, which must not have any other file read.
type sources struct {
	documents map[string]*pb.Document
	// folder is the judged folder, if it is on this machine.
	folder  string
	secrets redact.Secrets
}

// reads notes the inputs of a run, which a report may quote and --output must spare.
func (c *call) reads(documents ...*pb.Document) error {
	for _, document := range documents {
		if document.GetPath() == "" {
			continue
		}
		path := filepath.Clean(document.GetPath())
		c.sources.documents[path], c.options.Named = document, append(c.options.Named, path)
		if err := c.spare(path); err != nil {
			return err
		}
	}
	return nil
}

// judges notes the folder that the report's paths start from. sent is its path in the request.
func (c *call) judges(dir, sent string) {
	c.options.Base = dir
	if workspace.SameFile(dir, sent) {
		c.sources.folder = dir
	}
}

// text gives a file with its secrets masked, and every line at its number.
func (s *sources) text(report *pb.Report, path string) (string, bool) {
	document := s.find(report, path)
	if document.GetContent() == nil {
		return "", false
	}
	text, err := workspace.Text(document)
	masked := s.secrets.Text(text)
	if err != nil || strings.Count(masked, "\n") != strings.Count(text, "\n") {
		return "", false
	}
	return masked, true
}

func (s *sources) find(report *pb.Report, path string) *pb.Document {
	if contract := report.GetBehavior().GetContract(); contract.GetPath() == path && contract.GetContent() != nil {
		return contract
	}
	if document, isInput := s.documents[filepath.Clean(path)]; isInput {
		return document
	}
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return nil
	}
	defer root.Close()
	if info, err := root.Stat(filepath.FromSlash(path)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	document, _ := workspace.ReadIn(root, path) // A file that cannot be read is not quoted.
	return document
}
