// Package acceptance reads acceptance criteria, and judges which of them are
// covered by a test that passed or by an implementation that is no stub.
package acceptance

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/links"
)

const (
	specsFolder  = ".autopus/specs"
	criteriaFile = "acceptance.md"
	// criteriaFiles matches every spec's file, in any letter case.
	criteriaFiles = specsFolder + "/*/[aA][cC][cC][eE][pP][tT][aA][nN][cC][eE].[mM][dD]"
)

// IsCriteriaFile reports whether a path is that of a spec's criteria.
func IsCriteriaFile(name string) bool {
	matches, _ := path.Match(criteriaFiles, name) // The pattern is well formed.
	return matches
}

// Choice says where the criteria are. With nothing set, the change decides.
type Choice struct {
	// File is an acceptance file or a feature spec.
	File *pb.Document
	// Spec is the name of a folder in .autopus/specs.
	Spec string
}

// Criteria holds the criteria that a gate judges by. It is safe for concurrent use.
type Criteria struct {
	chosen []*sheet
	linker *links.Linker
}

// Load reads the chosen criteria, and the ids of the code base's other specs.
// It gives nil if there is no criteria file. The error is a refusal, or the context's.
func Load(ctx context.Context, code *codebase.Codebase, choice Choice) (*Criteria, error) {
	files := glob(code, criteriaFiles)
	chosen, err := choose(ctx, code, choice, files)
	if err != nil || len(chosen) == 0 {
		return nil, err
	}
	if first := chosen[0]; choice.File != nil || choice.Spec != "" {
		if len(first.criteria) == 0 {
			return nil, refusal.In(refusal.SourceInvalid, first.path, "%s", noCriteria)
		}
		files = append(files, siblings(code, first.path)...)
	}
	slices.Sort(files)
	var others []*sheet
	for _, name := range slices.Compact(files) {
		if slices.ContainsFunc(chosen, func(s *sheet) bool { return s.path == name }) {
			continue
		}
		other, err := loadSheet(ctx, code, name)
		switch {
		case err != nil: // Its ids are unknown, as are those of a spec that is not here.
		case choice.File != nil && chosen[0].isCopyOf(other):
			chosen[0].Names = append(chosen[0].Names, other.Names...)
		default:
			others = append(others, other)
		}
	}
	specs := lists.Map(slices.Concat(chosen, others), func(s *sheet) *links.Spec { return &s.Spec })
	return &Criteria{chosen, links.New(specs)}, ctx.Err()
}

// Linker gives what finds the ids of the criteria in code, or nil where there are none.
func (c *Criteria) Linker() *links.Linker {
	if c == nil {
		return nil
	}
	return c.linker
}

func choose(ctx context.Context, code *codebase.Codebase, choice Choice, files []string) ([]*sheet, error) {
	switch id := choice.Spec; {
	case choice.File != nil && id != "":
		return nil, refusal.At(refusal.RequestInvalid, nil, "give either an acceptance file or a spec, not both")
	case choice.File != nil:
		chosen, err := readSheet(ctx, pathIn(code, choice.File.GetPath()), choice.File)
		return []*sheet{chosen}, err
	case strings.ContainsAny(id, `/\`) || id == "." || id == "..":
		return nil, refusal.At(refusal.RequestInvalid, nil, "the spec %q must be the name of a folder in %s", id, specsFolder)
	case id != "":
		name := path.Join(specsFolder, id, criteriaFile)
		at := slices.IndexFunc(files, func(file string) bool { return path.Dir(file) == path.Dir(name) })
		if at < 0 {
			return nil, refusal.In(refusal.DocumentMissing, name, "the spec %s has no acceptance file", id)
		}
		files = files[at : at+1]
	case code.Change != nil:
		files = touched(code.Change, files)
	}
	if choice.Spec == "" {
		files = slices.DeleteFunc(slices.Clone(files), code.IsExcluded)
	}
	var chosen []*sheet
	for _, name := range files {
		one, err := loadSheet(ctx, code, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, one)
	}
	return chosen, nil
}

// touched gives the criteria files of the specs in whose folders something changed.
func touched(change *codebase.Change, files []string) []string {
	folders := map[string]bool{}
	for _, name := range slices.AppendSeq(slices.Clone(change.Deleted), maps.Keys(change.Files)) {
		if rest, ok := strings.CutPrefix(name, specsFolder+"/"); ok {
			id, _, _ := strings.Cut(rest, "/")
			folders[path.Join(specsFolder, id)] = true
		}
	}
	return lists.Filter(files, func(name string) bool { return folders[path.Dir(name)] })
}

// glob also finds ignored files, since projects keep their specs out of git too.
func glob(code *codebase.Codebase, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(code.Dir), pattern)
	return names
}

// siblings gives the specs that are kept in the same way as a file, next to it.
func siblings(code *codebase.Codebase, name string) []string {
	switch {
	case !code.Exists(name):
		return nil
	case links.SpecCode().MatchString(path.Base(name)):
		return glob(code, path.Join(path.Dir(name), "*SPEC-*"+path.Ext(name)))
	case folderName(name) != "":
		return glob(code, path.Join(path.Dir(path.Dir(name)), "*", path.Base(name)))
	}
	return nil
}

// pathIn gives the path in the code base of a file that the user named, if it lies there.
func pathIn(code *codebase.Codebase, name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		if inside := code.Relative(".", absolute); inside != "" && code.Exists(inside) {
			return inside
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}
