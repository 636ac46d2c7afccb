package proof

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/proof/demand"
)

// alike softens the finding that no site fits an aim, where the project has what it speaks of. Most work is no single branch,
// and to tell someone to build what is there sends them astray. It only chooses the advice.
func (p *prover) alike(a *aim, found finding) finding {
	const remedy = ". Add a test that fails without it, or have a person sign it off."
	if file := p.fileNamedBy(a); file != "" {
		return finding{"It is about " + file + ", which no experiment can try" + remedy, place(file, 1)}
	}
	file := p.fileLike(a)
	if file == "" {
		return found
	}
	return finding{"Much of its wording is in " + file + ", and no single check or computation could be tied to it" + remedy, place(file, 1)}
}

// fileNamedBy gives a file that the requirement names and that is no source, such as a Dockerfile.
func (p *prover) fileNamedBy(a *aim) string {
	for word := range strings.FieldsSeq(a.goal.Requirement.GetText()) {
		name := strings.TrimRight(strings.Trim(word, "`\"'(),;:"), ".`)")
		if !strings.Contains(name, ".") && (!strings.HasSuffix(name, "file") || name == "file") {
			continue
		}
		if file := lists.Find(p.Files, func(file string) bool { return file == name || path.Base(file) == name }); file != "" &&
			p.units[file] == nil {
			return file
		}
	}
	return ""
}

// fileLike gives the file that has most of an aim's words, and at least half. A rule of few words would be like too much, and one
// with a value or a status that no code has is not built.
func (p *prover) fileLike(a *aim) (best string) {
	const fewestKeys = 3
	files := p.filesFor(a)
	if slices.ContainsFunc(a.Terms, func(term demand.Term) bool { return term.Stem == "test" }) {
		files = slices.Sorted(maps.Keys(p.units))
	}
	for _, need := range a.Needs {
		if (need.Status != 0 || need.Numbers != nil) && !slices.ContainsFunc(files, func(file string) bool {
			return slices.Contains(p.wordsOf(file).statuses, need.Status) || p.wordsOf(file).hasNumber(need.Numbers...)
		}) {
			return ""
		}
	}
	most := max(fewestKeys, (len(a.keys)+1)/2) - 1
	for _, file := range files {
		if shared := len(a.keysIn(p.wordsOf(file))); shared > most {
			best, most = file, shared
		}
	}
	return best
}
