package feature

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
)

var (
	taskOpen = rules.Error("check.task-open", "A task of the feature is not ticked.",
		"The feature is not done while a task is open. Do it and tick it. For work in progress, give `--claimed`.")
	taskUnmet = rules.Error("check.task-unmet", "A ticked task names a file, a function or a route that does not exist.",
		"The task is marked as done, and its work is not there. Do the work, correct the name or untick the task.")
)

func checkTasks(_ context.Context, pass *check.Pass, j *job) error {
	for _, file := range j.set.UnreadTasks {
		if j.IsAll || slices.ContainsFunc(j.Features, func(f *features.Feature) bool { return f.Holds(file.Path) }) {
			pass.Unread(check.FileItem(file.Path), file.Reason, file.Cause, features.HowToExclude)
		}
	}
	counts := map[pb.Standing]int{}
	// A call counts as much as a declaration, since a task may name a library's function.
	absent := lists.Set(j.code.Unmentioned(lists.FlatMap(j.Tasks, functionsNamedBy), true))
	for t, item := range features.TaskItems(j.Tasks) {
		verdict := &pb.TaskVerdict{
			Id: redact.Text(t.ID), Text: redact.Text(t.Text), Location: t.At, Optional: t.IsOptional, Standing: j.judgeTask(pass, t, item, absent),
			RequirementIds: namesOf(t.Requirements),
		}
		j.details.Tasks = append(j.details.Tasks, verdict)
		counts[verdict.GetStanding()]++
	}
	if len(j.Tasks) == 0 {
		pass.Skip("there is no tasks file")
	} else {
		pass.Evidence("%d of %d done, %d open, %d ticked and not there", counts[done], len(j.Tasks), counts[open], counts[broken])
	}
	return nil
}

func namesOf(requirements []*features.Requirement) []string {
	return lists.Map(requirements, func(r *features.Requirement) string { return r.Name })
}

func (j *job) judgeTask(pass *check.Pass, t *features.Task, item check.Item, absent map[string]bool) pb.Standing {
	finding := func(message, remedy string, subjects ...string) *pb.Finding {
		return &pb.Finding{
			Message: message, Remedy: remedy, Location: t.At, Subjects: append([]string{t.ID}, subjects...), RequirementIds: namesOf(t.Requirements),
		}
	}
	switch {
	case t.IsOpen && !t.IsOwed():
		pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "the tasks file marks it as optional")
		return open
	case t.IsOpen && j.request.GetClaimed():
		pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "it is not ticked, so it is not claimed to be done")
		return open
	}
	if pass.Judged(item); t.IsOpen {
		if !slices.ContainsFunc(t.Parts, (*features.Task).IsOwed) {
			name := "The task " + t.ID
			if t.ID == check.Excerpt(t.Text, features.IDLength) {
				name = "A task"
			}
			pass.Report(taskOpen, finding(name+" is open: "+check.Excerpt(t.Text, 120), "Do it, and tick it."))
		}
		return open
	}
	missing := slices.Concat(j.set.MissingFiles(t), j.missingRoutes(t))
	for _, name := range lists.Filter(functionsNamedBy(t), func(name string) bool { return absent[name] }) {
		missing = append(missing, name+"()")
	}
	for _, name := range missing {
		pass.Report(taskUnmet, finding(fmt.Sprintf("The task %s is ticked, and %s does not exist.", t.ID, name),
			"Do the task, mend the name in it, or untick it.", name))
	}
	if missing != nil {
		return broken
	}
	return done
}

// missingRoutes says nothing where routes may be unread, or the project serves none and so only calls them.
func (j *job) missingRoutes(t *features.Task) []string {
	owner := lists.Find(j.Features, func(f *features.Feature) bool { return f.Holds(t.At.GetPath()) })
	if owner == nil || t.IsHedged || isAboutTestsOrDocs().MatchString(t.Text) {
		return nil
	}
	surface := j.ties.SurfaceOf(owner)
	return lists.Filter(ties.SpelledRoutes(t.Wording()), func(route string) bool {
		return j.ties.Lacks(route) && !slices.ContainsFunc(surface.At(route), func(o *ties.Operation) bool { return !o.IsUnserved() })
	})
}

var (
	// isAboutTestsOrDocs matches a task that is done before the routes that it names exist.
	isAboutTestsOrDocs = lazy.Regexp(`(?i)\b(?:tests?|document\w*|contracts?|openapi)\b`)
	// functionName captures `name()`, `Type.name(a, b)`, and a name in backticks beside the word function or method.
	functionName = lazy.Regexp("`(?:[\\w.:]+[.:])?(\\w+)\\([^`]*\\)[^`]*`|\\b(?:function|method) `(?:[\\w.:]+[.:])?(\\w+)`|" +
		"`(?:[\\w.:]+[.:])?(\\w+)` (?:function|method)\\b|\\b(\\w+)\\(\\)")
	takesAway = lazy.Regexp(`(?i)\b(?:remov|delet|drop|renam|replac|deprecat|inlin|migrat)\w*\b|\be\.g\b|\binstead\b|\bnot\b|\bno\b`)
)

// functionsNamedBy gives the functions that a ticked task says are there.
func functionsNamedBy(t *features.Task) (names []string) {
	for _, line := range append([]string{t.Text}, t.Details...) {
		for _, at := range functionName().FindAllStringSubmatchIndex(line, -1) {
			name := string(functionName().ExpandString(nil, "$1$2$3$4", line, at))
			if t.IsTicked() && !t.IsHedged && !takesAway().MatchString(line[:at[0]]) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
