package outputs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
)

// DefaultFolder is where the files of a feature spec go, beside it.
const DefaultFolder = "contracts"

// Folder is where generation writes. The source is empty for a description.
type Folder struct{ Path, Source string }

// At gives the path of a generated file.
func (o Folder) At(name string) string { return filepath.Join(o.Path, filepath.FromSlash(name)) }

// EarlierFiles reads what earlier runs of the source wrote. What cannot be read is left out.
func (o Folder) EarlierFiles(src *pb.Source) (files []*pb.Document) {
	root, err := os.OpenRoot(o.Path)
	if err != nil {
		return nil
	}
	defer root.Close()
	for _, summary := range o.summaries() {
		sourceName, names, found := generate.EarlierRun(summary, src)
		if !found || o.isAnotherSource(sourceName) {
			continue
		}
		files = append(files, summary)
		for _, name := range names {
			if file := o.readGenerated(root, name); file != nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// summaries reads the summaries and mapping documents of all sources.
func (o Folder) summaries() (files []*pb.Document) {
	root, err := os.OpenRoot(o.Path)
	if err != nil {
		return nil
	}
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if !generate.IsSummaryName(entry.Name()) {
			continue
		}
		if summary := o.readGenerated(root, entry.Name()); summary != nil {
			files = append(files, summary)
		}
	}
	return files
}

// readGenerated gives a file that has the marker and is not the source, or nil.
func (o Folder) readGenerated(root *os.Root, name string) *pb.Document {
	file, err := workspace.ReadIn(root, name)
	if err != nil || !generate.Wrote(file.GetData()) || workspace.SameFile(o.At(name), o.Source) {
		return nil
	}
	return file
}

// isAnotherSource tells a source that was copied, id and all, from one that was renamed.
func (o Folder) isAnotherSource(name string) bool {
	other := filepath.Join(filepath.Dir(o.Source), filepath.Base(name))
	_, err := os.Stat(other)
	return o.Source != "" && err == nil && !workspace.SameFile(other, o.Source)
}

// changedFiles finds what differs from the disk, and gives the files there that it would replace.
func (o Folder) changedFiles(files []*pb.Document) (changed, replaced []*pb.Document, err error) {
	for _, file := range files {
		path := o.At(file.GetPath())
		if workspace.SameFile(path, o.Source) {
			return nil, nil, refusal.Invalid("%s would be overwritten, and it is the source; choose another --out", path)
		}
		// Reading a named pipe would wait for ever.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, nil, refusal.Invalid("%s is not a regular file; move it, or choose another --out", path)
		}
		existing, err := workspace.Read(path)
		if err != nil && !workspace.IsMissing(err) {
			return nil, nil, err
		}
		// A checkout that changed only the line ends is up to date.
		if text, _ := workspace.Text(existing); text == file.GetText() {
			continue
		}
		// An empty file holds nobody's work.
		if changed = append(changed, file); len(existing.GetData()) > 0 {
			replaced = append(replaced, &pb.Document{Path: file.GetPath(), Content: existing.GetContent()})
		}
	}
	return changed, replaced, nil
}

// staleFiles takes a server's word only for files that were sent to it as an earlier run's.
func (o Folder) staleFiles(report *pb.Report, earlier []*pb.Document) []string {
	// Some file systems ignore letter case and the form of accents, so an old name may be a new file's.
	fold := func(name string) string { return strings.ToLower(norm.NFC.String(name)) }
	sent, made := lists.Set(lists.Map(earlier, (*pb.Document).GetPath)), map[string]string{}
	for _, file := range report.GetFiles() {
		made[fold(file.GetPath())] = file.GetPath()
	}
	return slices.DeleteFunc(slices.Clone(report.GetGeneration().GetStaleFiles()), func(name string) bool {
		remade, isAlike := made[fold(name)]
		return !sent[name] || isAlike && workspace.SameFile(o.At(remade), o.At(name))
	})
}

// update writes files and removes stale ones, once it is sure that it may do both.
func (o Folder) update(changed []*pb.Document, stale []string) error {
	for _, name := range stale {
		if err := CheckWritable(filepath.Dir(o.At(name))); err != nil {
			return err
		}
	}
	for _, name := range generate.Subfolders() {
		workspace.RemoveDrafts(o.At(name))
	}
	if err := workspace.WriteAll(o.Path, changed); err != nil {
		return err
	}
	root, err := os.OpenRoot(o.Path)
	if err != nil {
		return refusal.Invalid("%v", err)
	}
	defer root.Close()
	for _, name := range stale {
		if err := root.Remove(filepath.FromSlash(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return refusal.Invalid("%s cannot be removed: %v", o.At(name), errors.Unwrap(err))
		}
		if info, err := root.Lstat(path.Dir(name)); err == nil && info.IsDir() && path.Dir(name) != "." {
			_ = root.Remove(path.Dir(name)) // It stays unless it is empty.
		}
	}
	return nil
}
