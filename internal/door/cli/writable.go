package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
)

// checkOutputFile refuses, before the work, a flag's file that could not be written after it.
func checkOutputFile(flag, path string) error {
	if path == "" {
		return nil
	}
	if isFolder(path) {
		return refuse("--%s takes a file, and %s is a folder", flag, path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil // A device or a pipe needs no folder.
	}
	return checkWritable(filepath.Dir(path))
}

// checkReplaceable refuses a flag's file if it holds anything but an unedited result, unless --force is given.
func (f *commonFlags) checkReplaceable(flag, path string) error {
	const advice = "choose another file, or replace it with --force"
	switch earlier := regularFileText(path); {
	case f.force, check.IsUnedited("report", earlier):
		return nil
	case check.IsSealed("report", earlier):
		return refuse("--%s would overwrite %s, which someone has edited; %s", flag, path, advice)
	case !holdsOnly(path, check.IsReport):
		return refuse("--%s would overwrite %s, which is no report of Referee's; %s", flag, path, advice)
	}
	return nil
}

// saveReport writes a flag's file. It seals a report for people, and keeps a copy of an earlier one that has no seal.
func (c *call) saveReport(flag, path, text string) error {
	if err := c.checkReplaceable(flag, path); err != nil { // The file may have been written during the run.
		return err
	}
	if earlier := regularFileText(path); !c.force && isForPeople(earlier) && earlier != text && !check.IsSealed("report", earlier) {
		kept := backupPath(path)
		if err := workspace.Write(kept, earlier); err != nil {
			return err
		}
		c.tell("The earlier report had no digest to show that it was unedited, so it was kept as " + kept)
	}
	if isForPeople(text) {
		text = check.Seal("report", text)
	}
	return workspace.Write(path, text)
}

// isForPeople tells text, Markdown and HTML from JSON, XML and workflow commands, which have no room for a seal.
func isForPeople(report string) bool {
	report = strings.TrimPrefix(report, "\ufeff")
	return report != "" && !strings.HasPrefix(report, "{") && !strings.HasPrefix(report, "<?xml") && !strings.HasPrefix(report, "::")
}

// regularFileText is empty for a device, a pipe and a file that cannot be read.
func regularFileText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

// backupPath gives a free path for a copy of a file.
func backupPath(path string) string {
	free := path + ".bak"
	for number := 2; ; number++ {
		if _, err := os.Lstat(free); err != nil {
			return free
		}
		free = fmt.Sprintf("%s.%d.bak", path, number)
	}
}

func isUneditedDraft(text string) bool { return check.IsUnedited("draft", text) }

// checkDraft refuses to save a drafted contract over a person's work.
func (f *commonFlags) checkDraft(path string) error {
	if f.force || holdsOnly(path, isUneditedDraft) {
		return nil
	}
	return refuse("Referee did not write %s, or it has been edited since; choose another --save-contract, or replace it with --force", path)
}

// holdsOnly reports whether writing to a path would replace nothing, or only a text that isOurs accepts.
func holdsOnly(path string, isOurs func(text string) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	// A report may be larger than a document, and is then known by its start.
	data, err := io.ReadAll(io.LimitReader(file, workspace.MaxDocumentBytes))
	if err != nil {
		return false
	}
	text, err := workspace.Text(&pb.Document{Content: &pb.Document_Data{Data: data}})
	return err == nil && isOurs(text)
}

// checkOutputFolder refuses, before the work, a flag's folder that could not be written after it.
func checkOutputFolder(flag, path string) error {
	if path == "" {
		return nil
	}
	if isFile(path) {
		return refuse("--%s takes a folder, and %s is a file", flag, path)
	}
	return checkWritable(path)
}

// checkWritable tries the folder, or the nearest one above it if it is yet to be made.
func checkWritable(folder string) error {
	for at := folder; ; at = filepath.Dir(at) {
		err := workspace.TryWriting(at)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || at == filepath.Dir(at) {
			return refuse("%s: cannot be written: %v", folder, errors.Unwrap(err))
		}
	}
}

// isFolder holds for a path that only ends as a folder's does, too.
func isFolder(path string) bool {
	if path == "" {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
