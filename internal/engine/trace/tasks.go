package trace

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
)

const bullets = markdown.TypedBullets + " "

var (
	boxPattern = lazy.Regexp(`^[` + bullets + `]*(?:[\[［][ xX×✓✔✅]{0,3}[\]］]|[☐☑☒✅])`)
	// taskPattern gives a task's box, if that is empty, and its id.
	taskPattern = lazy.Regexp(`^(?:(\[[ ~/-]?\]|☐)|\[ ?[xX×✓✔✅]\x{fe0f}? ?\]|[☑☒✅]\x{fe0f}?)\s*\**\[?([A-Za-z]{0,4}-?\d+(?:\.\d+)*[a-z]?)?`)
	filePattern = lazy.Regexp(`^(?:\.?[\pL\pM\d_@()\[\]+-][\pL\pM\d_@.()\[\]+-]*/)*[\pL\pM\d_.\[\]+-]*[\pL\pM\d_\]]\.(?:go|` +
		`[cm]?[jt]sx?|py|rs|java|kt|rb|php|cs|cpp|[ch]|swift|vue|svelte|sql|proto|ya?ml|json|toml|md|html|s?css|sh|prisma|tf)$`)
	// A task with such a remark only may make its files.
	hedgePattern = lazy.Regexp(`(?i)(?:\(|\] |[-–—:] )(?:skipped|n/a|not ` +
		`needed|optional|removed|deleted|renamed|moved|merged|replaced|superseded)\b|\b(?:if needed|or similar)\b`)
	takesAwayPattern = lazy.Regexp(`^(?:(delet|remov|drop|deprecat)|renam|mov|replac|merg|consolidat|split|migrat|convert)(?:e|ed|ped)?$`)
)

// task is an item of a tasks file, with the files that it says are there once it is done, and those that it takes away.
type task struct {
	id             string
	at             *pb.Location
	text           string
	isOpen         bool
	promised, gone []string
}

// typed gives one form to the ways in which a path and the signs around it are typed.
var typed = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("：", ": ", "，", ", ", "、", ", ", "；", "; ", "。", ". ", "（", " (", "）", ") ", "［", "[", "］", "]",
		"“", `"`, "”", `"`, "‘", "'", "’", "'", `\`, "/")
})

func tasksIn(name string, blocks []*markdown.Block) (tasks []task) {
	for _, block := range blocks {
		// Boxes without Markdown's bullets are lines of one block, so each such line starts a task.
		lines := block.Text.Lines
		for len(lines) > 0 && (block.Kind == markdown.Item || block.Kind == markdown.Paragraph) {
			first, end := lines[0], len(block.Text.Plain)
			for lines = lines[1:]; len(lines) > 0; lines = lines[1:] {
				if boxPattern().MatchString(block.Text.Plain[lines[0].Offset:]) {
					end = lines[0].Offset
					break
				}
			}
			at := first.In(name)
			if first.Offset == 0 {
				at = block.In(name)
			}
			tasks = appendTask(tasks, strings.TrimLeft(block.Text.Plain[first.Offset:end], bullets), at)
		}
		tasks = append(tasks, tasksIn(name, block.Children)...)
	}
	return tasks
}

func appendTask(tasks []task, line string, at *pb.Location) []task {
	line = typed().Replace(norm.NFC.String(line))
	head := taskPattern().FindStringSubmatch(line)
	if head == nil {
		return tasks
	}
	t := task{at: at, isOpen: head[1] != "", text: strings.TrimLeft(line[len(head[0]):], "]:. ")}
	t.id = cmp.Or(head[2], check.Excerpt(t.text, 40))
	if t.promised, t.gone = filesOf(t.text); hedgePattern().MatchString(line) {
		t.promised = nil
	}
	return append(tasks, t)
}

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
