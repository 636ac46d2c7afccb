package trace

import (
	"cmp"
	"context"
	"fmt"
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

var taskFileMissing = rules.Error("trace.task-file-missing", "A ticked task names a file that does not exist.",
	"The task is marked as done, and its work is not there. Write the file, correct the path or untick the task.")

func checkTasks(ctx context.Context, pass *check.Pass, j *job) error {
	var tasks []task
	for _, name := range j.code.Files {
		if !strings.EqualFold(path.Base(name), "tasks.md") || j.archiveAround(name) != "" || j.isBesideBlankForm(name) {
			continue
		}
		text, err := j.code.Read(name)
		var blocks []*markdown.Block
		if err == nil {
			blocks, err = markdown.Parse(ctx, name, text)
		}
		if err != nil {
			pass.Unread(check.FileItem(name), pb.Reason_REASON_UNREADABLE, causeOf(name, err), howToExclude)
		}
		seen := map[string]bool{}
		for _, t := range tasksIn(name, blocks) {
			item := check.Item{Kind: check.Task, Name: t.id, Location: t.at}
			if seen[t.id] {
				item.Name = fmt.Sprintf("%s at line %d", t.id, t.at.GetLine())
			}
			seen[t.id] = true
			if t.isOpen {
				pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "it is not ticked, so it is not claimed to be done")
			} else {
				pass.Judged(item)
				tasks = append(tasks, t)
			}
		}
	}
	j.reportMissingFiles(pass, tasks)
	if len(tasks) == 0 {
		pass.Skip("no tasks.md has a ticked task")
	} else {
		pass.Evidence("%s, %s missing", check.Count(len(tasks), "ticked task"), check.Count(pass.Findings(), "file"))
	}
	return ctx.Err()
}

func (j *job) reportMissingFiles(pass *check.Pass, tasks []task) {
	known := j.knownFiles(tasks)
	for _, t := range tasks {
		for _, file := range t.promised {
			if !known.has(file, t.text) && !j.code.Exists(file) && !j.code.Exists(path.Join(path.Dir(t.at.GetPath()), file)) {
				pass.Report(taskFileMissing, &pb.Finding{
					Message:  fmt.Sprintf("The task %s is ticked, and %s does not exist.", t.id, file),
					Remedy:   "Do the task, mend the file's name in it, or untick it.",
					Subjects: []string{t.id, file}, Location: t.at,
				})
			}
		}
	}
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

func (j *job) knownFiles(tasks []task) taskFiles {
	known, names := taskFiles{map[string]bool{}, map[string][]string{}, map[string]bool{}}, slices.Clone(j.code.Files)
	// A file that another task took away was there when its own task was done.
	for _, t := range tasks {
		for _, file := range t.gone {
			names, known.takenAway[file] = append(names, file), !j.code.Has(file)
		}
	}
	for _, name := range names {
		name = norm.NFC.String(name)
		for ending := range endings(name) {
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
