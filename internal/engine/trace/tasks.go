package trace

import (
	"context"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
)

var taskFileMissing = rules.Error("trace.task-file-missing", "A ticked task names a file that does not exist.",
	"The task is marked as done, and its work is not there. Write the file, correct the path or untick the task.")

func checkTasks(_ context.Context, pass *check.Pass, j *job) error {
	for _, file := range j.set.UnreadTasks {
		pass.Unread(check.FileItem(file.Path), file.Reason, file.Cause, features.HowToExclude)
	}
	ticked := 0
	for t, item := range features.TaskItems(j.choice.Tasks) {
		if t.IsOpen {
			pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "it is not ticked, so it is not claimed to be done")
			continue
		}
		ticked++
		pass.Judged(item)
		for _, file := range j.set.MissingFiles(t) {
			pass.Report(taskFileMissing, &pb.Finding{
				Message:  fmt.Sprintf("The task %s is ticked, and %s does not exist.", t.ID, file),
				Remedy:   "Do the task, mend the file's name in it, or untick it.",
				Subjects: []string{t.ID, file}, Location: t.At,
			})
		}
	}
	if ticked == 0 {
		pass.Skip("no tasks.md has a ticked task")
	} else {
		pass.Evidence("%s, %s missing", check.Count(ticked, "ticked task"), check.Count(pass.Findings(), "file"))
	}
	return nil
}
