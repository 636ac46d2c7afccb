// Package outputs writes what a call gives to this machine, and replaces nobody's work.
package outputs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/gate"
)

// CheckFile refuses, before the work, a flag's file that could not be written after it.
func CheckFile(flag, path string) error {
	if path == "" {
		return nil
	}
	if workspace.IsFolder(path) {
		return refusal.Invalid("--%s takes a file, and %s is a folder", flag, path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil // A device or a pipe needs no folder.
	}
	return CheckWritable(filepath.Dir(path))
}

// CheckReplaceable refuses a flag's file if it holds anything but an unedited result, unless --force is given.
func CheckReplaceable(flag, path string, force bool) error {
	const advice = "choose another file, or replace it with --force"
	switch earlier := regularFileText(path); {
	case force, check.IsUnedited("report", earlier):
		return nil
	case check.IsSealed("report", earlier):
		return refusal.Invalid("--%s would overwrite %s, which someone has edited; %s", flag, path, advice)
	case !holdsOnly(path, check.IsReport):
		return refusal.Invalid("--%s would overwrite %s, which is no report of Referee's; %s", flag, path, advice)
	}
	return nil
}

// SaveReport writes a flag's file. It seals a report for people, and keeps a copy of an earlier one that has no seal.
func SaveReport(flag, path, text string, format render.Format, force bool, tell func(line string)) error {
	if err := CheckReplaceable(flag, path, force); err != nil { // The file may have been written during the run.
		return err
	}
	if earlier := regularFileText(path); !force && isForPeople(earlier) && earlier != text && !check.IsSealed("report", earlier) {
		kept := backupPath(path)
		if err := workspace.Write(kept, earlier); err != nil {
			return err
		}
		tell("The earlier report had no digest to show that it was unedited, so it was kept as " + kept)
	}
	if format.IsForPeople {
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

// CheckFolder refuses, before the work, a flag's folder that could not be written after it.
func CheckFolder(flag, path string) error {
	if path == "" {
		return nil
	}
	if workspace.IsFile(path) {
		return refusal.Invalid("--%s takes a folder, and %s is a file", flag, path)
	}
	return CheckWritable(path)
}

// CheckWritable tries the folder, or the nearest one above it if it is yet to be made.
func CheckWritable(folder string) error {
	for at := folder; ; at = filepath.Dir(at) {
		err := workspace.TryWriting(at)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || at == filepath.Dir(at) {
			return refusal.Invalid("%s: cannot be written: %v", folder, errors.Unwrap(err))
		}
	}
}

// KeepDebt adds the warnings of a conditional pass to a file that the service may not write. An empty path keeps none.
func KeepDebt(path string, report *pb.Report) error {
	if path == "" || report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		return nil
	}
	existing, err := workspace.Read(path)
	if err = gate.AddDebt(report, existing, err, func(text string) error { return workspace.Write(path, text) }); err == nil {
		report.GetGate().DebtFile = path
	}
	return err
}
