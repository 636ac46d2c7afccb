package basetests

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// statement is a sentence or a table's row of a spec.
type statement struct {
	path, text string
	line       int
	terms      map[string]bool
	// isNew says that the base's spec does not have it.
	isNew bool
}

// spec holds the statements of all specs as they are now, and those that the change removes or rewrites.
type spec struct{ present, removed []*statement }

var (
	specPath = lazy.Regexp(`(?i)(?:^|[/._-])(?:specs?|specifications?|requirements|acceptance|prd|uc|use-?cases?|openspec)[/._-]|\.feature$`)
	// Plans and notes tell how work was to be done, and are not kept true.
	notePath      = lazy.Regexp(`(?i)(?:^|/)(?:templates|archive|checklists)/|(?:^|/)(?:plan|tasks|research|quickstart|proposal)\.md$`)
	startsItem    = lazy.Regexp(`^\s*(?:[-*+|#>]|\d+[.)]\s|$|(?:Scenario|Rule|Feature)\b)`)
	sentenceBreak = lazy.Regexp(`[.!?]\s+`)
	number        = lazy.Regexp(`\d+(?:[.,_]\d+)*`)
	identifier    = lazy.Regexp(`\b[A-Z]+(?:-[A-Z]+)*-?\d+(?:\.\d+)*\b|^\s*\d+[.)]\s`)
)

func isSpec(name string) bool {
	isProse := slices.Contains([]string{".md", ".markdown", ".rst", ".adoc", ".feature"}, strings.ToLower(path.Ext(name)))
	return isProse && specPath().MatchString(name) && !notePath().MatchString(name)
}

// without leaves out the edited feature files that are run as tests, where a written spec has the last word on them.
func (s spec) without(edited []*edits.Version) spec {
	isTest := func(st *statement) bool {
		return slices.ContainsFunc(edited, func(v *edits.Version) bool { return strings.HasSuffix("/"+st.path, "/"+v.Path) })
	}
	if !slices.ContainsFunc(s.present, func(st *statement) bool { return !syntax.IsFeatureFile(st.path) }) {
		return s
	}
	return spec{slices.DeleteFunc(s.present, isTest), slices.DeleteFunc(s.removed, isTest)}
}

// readSpec reads the specs in the judged folder, and those that the folders above it keep for all that they hold.
func readSpec(ctx context.Context, code *codebase.Codebase) (s spec) {
	applies := isSpec
	if prefix := code.Prefix(ctx); prefix != "" {
		top := filepath.Join(code.Dir, strings.Repeat("../", strings.Count(prefix, "/")))
		if whole, err := codebase.Open(ctx, top, codebase.Options{Base: code.Change.Base}); err == nil {
			defer whole.Close()
			code, applies = whole, func(name string) bool {
				at := specPath().FindStringIndex(name)
				return isSpec(name) && (strings.HasPrefix(name, prefix) || strings.HasPrefix(prefix, holderOf(name[:at[0]+1])))
			}
		}
	}
	var before []*statement
	for _, name := range lists.Filter(code.Change.Names(), applies) {
		written, _ := code.Change.ReadBase(ctx, name) // A new spec had no statements.
		before = append(before, statementsIn(name, written)...)
	}
	for _, name := range lists.Filter(code.Files, applies) {
		written, _ := code.Read(name) // What cannot be read states nothing.
		s.present = append(s.present, statementsIn(name, written)...)
	}
	textOf := func(st *statement) string { return st.text }
	wasThere, isThere := lists.Set(lists.Map(before, textOf)), lists.Set(lists.Map(s.present, textOf))
	for _, st := range s.present {
		st.isNew = code.Change.Files[st.path] != nil && !wasThere[st.text]
	}
	s.removed = lists.Filter(before, func(st *statement) bool { return !isThere[st.text] })
	return s
}

// holderOf gives the folder whose specs start at the end of a path, passing over one such as docs or .kiro.
func holderOf(start string) string {
	folder, _ := path.Split(start)
	if outer, name := path.Split(strings.TrimSuffix(folder, "/")); name == "docs" || strings.HasPrefix(name, ".") {
		return outer
	}
	return folder
}

func statementsIn(name, written string) (statements []*statement) {
	var items []*statement
	for i, line := range strings.Split(written, "\n") {
		if items == nil || startsItem().MatchString(line) || strings.HasPrefix(items[len(items)-1].text, " #") {
			items = append(items, &statement{line: i + 1})
		}
		items[len(items)-1].text += " " + strings.TrimSpace(line)
	}
	for _, item := range items {
		for _, sentence := range sentenceBreak().Split(item.text, -1) {
			sentence = strings.Trim(strings.Join(strings.Fields(sentence), " "), "-*+> .")
			if terms := termsOf(identifier().ReplaceAllString(sentence, "")); len(terms) > 0 && !strings.HasPrefix(sentence, "#") {
				statements = append(statements, &statement{path: name, text: sentence, line: item.line, terms: terms})
			}
		}
	}
	return statements
}

// numberWords holds the ways in which English writes a small number.
var numberWords = map[string]string{
	"zero": "0", "free": "0", "nothing": "0", "one": "1", "two": "2", "twice": "2", "double": "2", "three": "3", "four": "4", "five": "5",
	"six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10", "twelve": "12", "twenty": "20", "hundred": "100", "half": "0.5",
}

// commonWords tell no rule from another, in prose or in a test.
var commonWords = lists.Set(strings.Fields(`a an and any are as at be by can do does each for from has have if in is it its may must no not
	of on or shall should than that the then this to up when with will all given system user test want got err error errorf fatal assert expect
	equal strict deep self return func def const let var nil none null true false new t`))

// termsOf gives the stems of a text's words, and its numbers.
func termsOf(written string) map[string]bool {
	terms := map[string]bool{}
	for _, digits := range number().FindAllString(written, -1) {
		terms[plainNumber(digits)] = true
	}
	for _, word := range words.Split(number().ReplaceAllString(written, " ")) {
		if digits := numberWords[word]; digits != "" {
			terms[digits] = true
		}
		if !commonWords[word] && len(word) > 1 {
			terms[stem(word)] = true
		}
	}
	return terms
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if short, has := strings.CutSuffix(word, ending); has && len(short) > 2 {
			return short
		}
	}
	return word
}

// plainNumber writes 1,800, 1_800 and 1800.0 alike.
func plainNumber(digits string) string {
	if digits = strings.NewReplacer(",", "", "_", "").Replace(digits); strings.Contains(digits, ".") {
		return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits
}

// significant writes 20%, 0.2 and 2000 cents alike.
func significant(digits string) string { return strings.Trim(strings.ReplaceAll(digits, ".", ""), "0") }

func isNumber(term string) bool { return term != "" && term[0] >= '0' && term[0] <= '9' }

// states reports whether a statement has a value.
func (st *statement) states(value syntax.Token) bool {
	switch value.Sort {
	case syntax.Numeral:
		return st.terms[plainNumber(number().FindString(value.Text))]
	case syntax.Quoted:
		return len(value.Text) > 1 && strings.Contains(strings.ToLower(st.text), strings.ToLower(value.Text))
	}
	return false
}

// closestTo gives the statements that share most with some terms, and how much that is. A word that few statements use counts most.
func (s spec) closestTo(terms map[string]bool, among []*statement) (best []*statement, most float64) {
	uses := map[string]int{}
	for _, st := range slices.Concat(s.present, s.removed) {
		for term := range st.terms {
			uses[term]++
		}
	}
	for _, st := range among {
		hasWord, score := false, 0
		for term := range st.terms {
			if terms[term] {
				// In whole numbers, so that the order of adding does not matter.
				hasWord, score = hasWord || !isNumber(term), score+50+100/uses[term]
			}
		}
		switch share := float64(score) / 150; {
		case !hasWord || share < 1:
		case share > most:
			best, most = []*statement{st}, share
		case share == most:
			best = append(best, st)
		}
	}
	return best, most
}
