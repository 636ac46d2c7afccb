package lab

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// leadsLast is long, since a lead is never believed. It only says which tests to run.
const leadsLast = 30 * 24 * time.Hour

// lead is what a knock-out leaves for the runs after the next edit: the tests that it made fail.
type lead struct {
	Failed []toolchain.TestResult
	Took   time.Duration
}

// Noticed remembers the tests that pass on the untouched code and that a knock-out made fail.
func (l *Lab) Noticed(ctx context.Context, knockOut Experiment, failed []toolchain.TestResult, took time.Duration) {
	if name := l.nameOf(ctx, knockOut); name != "" && len(failed) > 0 {
		l.Memory.Save(name, lead{failed, took})
		l.Memory.Save(l.Memory.Key(ctx, knockOut.Files, name), failed)
	}
}

// Reconfirm tries a knock-out with only the tests that noticed it before, and gives them if each fails again in the same words.
// The words show that it fails for the knock-out, and not for running alone, so no untouched run is needed.
func (l *Lab) Reconfirm(ctx context.Context, pass *check.Pass, knockOut Experiment) (failed []toolchain.TestResult, spent time.Duration) {
	name := l.nameOf(ctx, knockOut)
	if name == "" {
		return nil, 0
	}
	var before lead
	key := l.Memory.Key(ctx, knockOut.Files, name)
	if l.Memory.Load(key, ExperimentsLast, &failed) || knockOut.Limit <= 0 || !l.Memory.Load(name, leadsLast, &before) {
		return failed, 0
	}
	const slack = time.Minute // The fork may have built nothing yet.
	knockOut.Title += ", with the tests that noticed it before"
	knockOut.Tests, knockOut.Limit = before.Failed, min(knockOut.Limit, 3*before.Took+slack)
	result := l.runNow(ctx, pass, knockOut)
	now := map[string]toolchain.TestResult{}
	for _, test := range result.Failed() {
		now[identityOf(test)] = test
	}
	for _, old := range before.Failed {
		test, fails := now[identityOf(old)]
		if !fails || wordsOf(test) != wordsOf(old) || !result.isSettled(ctx, true) {
			return nil, result.Spent
		}
		failed = append(failed, test)
	}
	l.Memory.Save(key, failed)
	return failed, result.Spent
}

func identityOf(test toolchain.TestResult) string {
	return strings.Join([]string{test.Project, test.Path, test.Suite, test.Name}, "\x00")
}

// wordsOf leaves out numbers, which may be lines, ports and times.
func wordsOf(test toolchain.TestResult) string {
	return strings.Join(strings.FieldsFunc(test.Message, unicode.IsDigit), "")
}

// nameOf names a knock-out in a way that outlasts edits elsewhere: by the code around it, and by its tests with their files.
// The folder is part of it, so that no repository leads another. It is empty if nothing can be kept.
func (l *Lab) nameOf(ctx context.Context, knockOut Experiment) string {
	if contain.IsConfined(ctx) { // Its folder is a copy, which no later run has.
		return ""
	}
	l.Turn.Lock()
	snapshot := l.Memory.Snapshot(ctx)
	l.Turn.Unlock()
	if snapshot == nil {
		return ""
	}
	var places []string
	for _, name := range slices.Sorted(maps.Keys(knockOut.Files)) {
		original, _ := l.Code.Read(name) // Without it, the start of the file names the knock-out.
		places = append(places, name, aroundEdit(original, string(knockOut.Files[name])))
	}
	hasTests := lists.Set(lists.Map(knockOut.Tests, func(test toolchain.TestResult) string { return test.Path }))
	testFiles := snapshot.DigestOf(l.Code, func(name string) bool {
		return hasTests[name] || syntax.IsTestPath(name) && (knockOut.Tests == nil || hasTests[path.Dir(name)])
	})
	return cache.Digest(l.Code.Dir, l.Memory.Settings, places, knockOut.Projects, knockOut.chosen(), testFiles)
}

// aroundEdit gives the lines of an edited text that are near its first difference from the original.
func aroundEdit(original, edited string) string {
	const above, below = 15, 40
	was, is, at := strings.Split(original, "\n"), strings.Split(edited, "\n"), 0
	for at < min(len(was), len(is)) && was[at] == is[at] {
		at++
	}
	return strings.Join(is[max(0, at-above):min(len(is), at+below)], "\n")
}
