package trace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
)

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
			if seen[t.id] = true; t.isOpen {
				pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "it is not ticked, so it is not claimed to be done")
			} else {
				pass.Judged(item)
				tasks = append(tasks, t)
			}
		}
	}
	known := j.knownFiles(tasks)
	for _, t := range tasks {
		for _, file := range t.promised {
			if !known.has(file, t.text) && !j.code.Exists(file) && !j.code.Exists(path.Join(path.Dir(t.at.GetPath()), file)) {
				pass.Report(taskFileMissing, &pb.Finding{
					Message: fmt.Sprintf("The task %s is ticked, and %s does not exist.",
						t.id, file), Remedy: "Do the task, mend the file's name in it, or untick it.",
					Subjects: []string{t.id, file}, Location: t.at,
				})
			}
		}
	}
	if len(tasks) == 0 {
		pass.Skip("no tasks.md has a ticked task")
	} else {
		pass.Evidence("%s, %s missing", check.Count(len(tasks), "ticked task"), check.Count(pass.Findings(), "file"))
	}
	return ctx.Err()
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
