package inputs

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/habits"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/spec/adopt"
)

// The bounds on a feature's other files. One past them is sent without content, and so reported as unread.
const (
	largestPage      = 2 << 20
	mostFeatureBytes = 32 << 20
)

// featureFiles gathers what a feature says beside its spec.
type featureFiles struct {
	Gatherer
	files []*pb.Document
	size  int64
}

// addFeature adds a spec's other files, a person's contracts, and the routes of the code around it.
func (g Gatherer) addFeature(ctx context.Context, in *Generation, args Generate) error {
	if args.SpecOnly {
		in.Request.Code = &pb.CodeRoutes{}
		return nil
	}
	f, beside := &featureFiles{Gatherer: g}, filepath.Dir(args.Source)
	folders := []string{beside}
	if change := changeAround(beside); change != "" {
		folders = append(folders, change)
		f.addSiblings(change, args.Source)
	}
	for _, name := range adopt.PageNames() {
		paths := lists.Map(folders, func(folder string) string { return companion(folder, name) })
		if path := lists.Find(paths, workspace.IsFile); path != "" && !workspace.SameFile(path, args.Source) {
			f.add(path, largestPage)
		}
	}
	inContracts := filesUnder(companion(beside, adopt.Folder), adopt.FolderDepth)
	for _, path := range inContracts {
		if isMarkdown(path) && !generate.IsSummaryName(filepath.Base(path)) && !workspace.SameFile(path, args.Source) {
			f.add(path, largestPage)
		}
	}
	if !workspace.SameFile(in.Folder.Path, companion(beside, adopt.Folder)) {
		inContracts = append(inContracts, filesUnder(in.Folder.Path, 1)...)
	}
	err := f.addContracts(ctx, in, inContracts, args.Force)
	in.Request.Files = append(in.Request.Files, f.files...)
	// A check goes by what the last run took from the code, so that building the feature does not outdate its contract.
	if !args.Check {
		in.Request.Code = &pb.CodeRoutes{}
		if root := projectAround(beside); root != "" && g.confine(root) == nil && f.leavesRoutesOpen(ctx) {
			in.Request.Code = habits.Read(ctx, root)
		}
	}
	return err
}

// leavesRoutesOpen reports whether inferred routes may reach the contract. If not, the code need not be read, which takes longest.
func (f *featureFiles) leavesRoutesOpen(ctx context.Context) bool {
	if slices.ContainsFunc(f.files, generate.IsPersonsContract) {
		return false
	}
	isShared := slices.ContainsFunc(f.files, func(file *pb.Document) bool { return adopt.IsSiblingSpec(file.GetPath()) })
	found, err := adopt.ReadPages(ctx, adopt.Pages(f.files))
	return err == nil && (isShared || !found.IsWholeAPI())
}

func (f *featureFiles) add(path string, largest int64) {
	if file := f.read(path, largest); generate.IsInput(file) {
		f.files, f.size = append(f.files, file), f.size+int64(len(file.GetData()))
	}
}

// read gives a file without content if it may not or cannot be read.
func (f *featureFiles) read(path string, largest int64) *pb.Document {
	if info, err := os.Stat(path); err == nil && info.Size() <= min(largest, mostFeatureBytes-f.size) && f.confine(path) == nil {
		if file, err := workspace.ReadWithin(workspace.Around(path), path); err == nil {
			return file
		}
	}
	return &pb.Document{Path: ValidText(filepath.ToSlash(path))}
}

// addContracts adds a person's contracts with the files that they refer to, and the schemas and scenarios that they wrote.
func (f *featureFiles) addContracts(ctx context.Context, in *Generation, paths []string, isForced bool) error {
	var contracts []*pb.Document
	for _, path := range lists.Filter(paths, adopt.MayBeContract) {
		if file := f.read(path, mostFeatureBytes); generate.IsPersonsContract(file) {
			contracts = append(contracts, file)
			in.HasTheirs = in.HasTheirs || workspace.SameFile(path, in.Folder.At(generate.ContractName))
		}
	}
	if len(contracts) == 0 || isForced && in.HasTheirs {
		return nil
	}
	f.files = append(f.files, contracts...)
	for _, contract := range contracts {
		referenced, err := f.referencedFiles(ctx, contract)
		if err != nil {
			return err
		}
		f.files = append(f.files, lists.Filter(referenced, func(file *pb.Document) bool {
			return !slices.ContainsFunc(f.files, func(known *pb.Document) bool { return known.GetPath() == file.GetPath() })
		})...)
	}
	for _, folder := range generate.Subfolders() {
		for _, path := range filesUnder(in.Folder.At(folder), 1) {
			if !isForced && generate.IsInput(f.read(path, largestPage)) {
				f.files = append(f.files, &pb.Document{Path: ValidText(folder + "/" + filepath.Base(path))}) // Only its name counts.
			}
		}
	}
	return nil
}

// filesUnder lists the plain files in a folder, down to a number of levels, in order.
func filesUnder(folder string, levels int) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && levels > 1:
			paths = append(paths, filesUnder(path, levels-1)...)
		case entry.Type().IsRegular() || entry.Type()&fs.ModeSymlink != 0 && workspace.IsFile(path):
			paths = append(paths, path)
		}
	}
	return paths
}

// changeAround gives the OpenSpec change that a spec's folder, CHANGE/specs/NAME, is part of, or "".
func changeAround(folder string) string {
	absolute, _ := filepath.Abs(folder)
	if specs := filepath.Dir(absolute); filepath.Base(specs) != "specs" || !strings.Contains(filepath.ToSlash(specs), "/changes/") &&
		!workspace.IsFile(filepath.Join(specs, "..", "proposal.md")) {
		return ""
	}
	return filepath.Join(folder, "..", "..")
}

func (f *featureFiles) addSiblings(change, source string) {
	for _, path := range filesUnder(filepath.Join(change, "specs"), 2) {
		if adopt.IsSiblingSpec(path) && !workspace.SameFile(path, source) {
			f.add(path, largestPage)
		}
	}
}

// projectAround gives the top of the project that a spec's folder belongs to, or "". A sample deep in a repository belongs to none.
func projectAround(folder string) string {
	const near = 2
	own, _ := filepath.Abs(folder)
	home, _ := os.UserHomeDir()
	var below []string
	for dir := own; dir != home && dir != filepath.Dir(dir); dir, below = filepath.Dir(dir), append(below, filepath.Base(dir)) {
		has := func(name string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil }
		isSpecs := len(below) > 0 && text.ContainsAny(below[len(below)-1], "spec", ".", "docs")
		if isSpecs && slices.ContainsFunc(projectSigns, has) || has(".git") && len(below) <= near {
			return dir
		}
		if has(".git") {
			break
		}
	}
	return ""
}

var projectSigns = []string{
	".git", ".specify", ".kiro", "openspec", "package.json", "go.mod", "pyproject.toml", "requirements.txt", "pom.xml", "Cargo.toml",
}
