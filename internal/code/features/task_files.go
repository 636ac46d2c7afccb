package features

import (
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

var (
	filePattern = lazy.Regexp(`^(?:\.?[\pL\pM\d_@()\[\]+-][\pL\pM\d_@.()\[\]+-]*/)*[\pL\pM\d_.\[\]+-]*[\pL\pM\d_\]]\.(?:go|` +
		`[cm]?[jt]sx?|py|rs|java|kt|rb|php|cs|cpp|[ch]|swift|vue|svelte|sql|proto|ya?ml|json|toml|md|html|s?css|sh|prisma|tf)$`)
	// A task with such a remark only may make its files.
	hedgePattern = lazy.Regexp(`(?i)(?:\(|\] |[-–—:] )(?:skipped|n/a|not ` +
		`needed|optional|removed|deleted|renamed|moved|merged|replaced|superseded)\b|\b(?:if needed|or similar)\b`)
	takesAwayPattern = lazy.Regexp(`^(?:(delet|remov|drop|deprecat)|renam|mov|replac|merg|consolidat|split|migrat|convert)(?:e|ed|ped)?$`)
)

// filesOf sorts the files that a task names by the verb of the clause that each is in.
func filesOf(text string) (promised, gone []string) {
	var mentioned []string
	into, previous, isMoving, opensClause := &promised, "", false, true
	for word := range strings.FieldsSeq(text) {
		if strings.HasPrefix(word, "[") && strings.HasSuffix(word, "]") {
			continue // A tag, such as [P].
		}
		lower := strings.Trim(strings.ToLower(word), ".,;:()*")
		is := func(choices string) bool { return lower != "" && strings.Contains(" "+choices+" ", " "+lower+" ") }
		switch verb, file := takesAwayPattern().FindStringSubmatch(lower), fileIn(word, previous); {
		case file != "":
			*into = append(*into, file)
		case opensClause && verb != nil:
			into, isMoving = &gone, verb[1] == ""
		case opensClause && is("create add write implement update"), isMoving && is("to into with by as → ->"):
			into, isMoving = &promised, false
		case is("like e.g instead unlike see") || into == &gone && !isMoving && is("in from"):
			into = &mentioned
		}
		previous, opensClause = lower, is("and then") || strings.ContainsAny(word[len(word)-1:], ",;:.")
	}
	return promised, gone
}

// fileIn gives the file of the project that a word names, if any.
func fileIn(word, previous string) string {
	file := strings.TrimPrefix(strings.Trim(strings.TrimRight(word, ".,;:)"), "`\"'(*"), "./")
	if !filePattern().MatchString(file) || strings.Contains(file, "..") {
		return ""
	}
	isBare, extension := !strings.Contains(file, "/"), path.Ext(file)
	// Node.js is no file, and a bare report.json may be one that the program reads or writes.
	isProduct := extension == ".js" && !strings.Contains(word, "`")
	isData := slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".md", ".html"}, extension)
	if isBare &&
		(isProduct || isData && !slices.Contains([]string{"create", "add", "update", "in", "delete", "remove", "rename", "move"}, previous)) {
		return ""
	}
	return file
}

// taskFiles holds what a task may call the files that are there, or were.
type taskFiles struct {
	// endings holds each ending of their paths, since a task may name a file from the top, from its own folder, or from a project in between.
	endings map[string]bool
	// wordsBefore holds, for what follows the last space of a path, the word before it.
	wordsBefore map[string][]string
	// takenAway holds the names, without a folder, that tasks took away.
	takenAway map[string]bool
}

func (s *Set) knownFiles() taskFiles {
	known, names := taskFiles{map[string]bool{}, map[string][]string{}, map[string]bool{}}, slices.Clone(s.code.Files)
	// A file that another task took away was there when its own task was done.
	for _, t := range lists.Filter(s.Tasks, (*Task).IsTicked) {
		for _, file := range t.gone {
			names, known.takenAway[file] = append(names, file), !s.code.Has(file)
		}
	}
	for _, name := range names {
		name = norm.NFC.String(name)
		for ending := range Endings(name) {
			known.endings[ending] = true
		}
		if space := strings.LastIndexByte(name, ' '); space >= 0 {
			known.wordsBefore[name[space+1:]] = append(known.wordsBefore[name[space+1:]], name[strings.LastIndexAny(name[:space], " /")+1:space])
		}
	}
	return known
}

func (f taskFiles) has(file, taskText string) bool {
	return f.endings[file] || f.takenAway[path.Base(file)] ||
		slices.ContainsFunc(f.wordsBefore[file], func(word string) bool { return strings.Contains(taskText, word+" "+file) })
}

// MissingFiles gives those that a ticked task names, and that are not there.
func (s *Set) MissingFiles(t *Task) []string {
	return lists.Filter(t.Files, func(file string) bool {
		isThere := func(spelling string) bool { return s.files().has(spelling, t.Wording()) }
		return !slices.ContainsFunc(spellingsOf(file), isThere) && !s.code.Exists(file) &&
			!s.code.Exists(path.Join(path.Dir(t.At.GetPath()), file))
	})
}

// spellingsOf gives the paths that hold the same module as a file: in a sister language, as a folder, or written with dots.
func spellingsOf(file string) []string {
	extension := path.Ext(file)
	stem, all := strings.TrimSuffix(file, extension), []string{file}
	switch scripts := []string{".js", ".ts", ".jsx", ".tsx", ".mjs", ".mts", ".cjs", ".cts"}; {
	case slices.Contains(scripts, extension):
		for _, other := range scripts {
			all = append(all, stem+other, stem+"/index"+other)
		}
	case extension == ".yaml", extension == ".yml":
		all = append(all, stem+".yaml", stem+".yml")
	case extension == ".py":
		all = append(all, stem+"/__init__.py", strings.ReplaceAll(stem, ".", "/")+".py")
	case extension == ".rs":
		all = append(all, stem+"/mod.rs")
	}
	return all
}

// Endings gives a path, and then what follows each of its slashes.
func Endings(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(path); {
			_, path, more = strings.Cut(path, "/")
		}
	}
}
