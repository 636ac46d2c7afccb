package wiring

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// survey says what a check would find.
func survey(ctx context.Context, code *codebase.Codebase) ([]string, error) {
	file, err := config.Find(code.Document)
	if err != nil {
		return nil, err
	}
	settings, err := config.Parse(ctx, file)
	if err != nil {
		return nil, err
	}
	code.Exclude(config.FileName, settings.Exclude)
	temporary, err := scratch.New(scratch.Gate)
	if err != nil {
		return nil, err
	}
	defer temporary.Remove()
	found := findings{}
	if !proc.Installed("git") {
		found.missing = append(found.missing, "git is not installed; get it from https://git-scm.com, or no work is judged as a change")
	}
	found.addCommands(settings)
	for _, language := range lang.All {
		if surveyor, ok := language.Toolchain.(toolchain.Surveyor); ok {
			for _, folder := range language.Toolchain.Detect(code) {
				project := &toolchain.Project{Code: code, Dir: folder, Scratch: temporary.Dir, Timeout: time.Minute}
				_, hasOwnStart := settings.Projects[folder]["smoke"]
				found.add(language.Toolchain.Name()+" in "+folder, surveyor.Survey(ctx, project), hasOwnStart)
			}
		}
	}
	return slices.Concat(
		section("Specs", specsOf(ctx, code))[1:],
		section("Projects", orElse(found.projects, "None that Referee knows how to build. Name the commands in .referee.yaml.")),
		section("Missing tools", orElse(found.missing, "None")),
		section("How the app starts", orElse(found.starts, "No program was found, so the tests are the evidence. "+
			"If there is a server, name its command under smoke in .referee.yaml.")),
	), ctx.Err()
}

func orElse(lines []string, line string) []string {
	if len(lines) == 0 {
		return []string{line}
	}
	return lists.Map(lines, redact.Text)
}

type findings struct{ projects, missing, starts []string }

func (f *findings) add(project string, found toolchain.Survey, hasOwnStart bool) {
	f.projects, f.missing = append(f.projects, project), append(f.missing, lists.Prefixed(project+": ", found.Missing)...)
	if !hasOwnStart {
		f.starts = append(f.starts, lists.Prefixed(project+": ", found.Starts)...)
	}
}

func (f *findings) addCommands(settings *config.Config) {
	for _, folder := range slices.Sorted(maps.Keys(settings.Projects)) {
		commands := settings.Projects[folder]
		f.projects = append(f.projects,
			fmt.Sprintf("Commands of %s in %s: %s", config.FileName, folder, strings.Join(slices.Sorted(maps.Keys(commands)), ", ")))
		if smoke := commands["smoke"].Run; smoke != "" {
			f.starts = append(f.starts, fmt.Sprintf("%s in %s: %s", config.FileName, folder, smoke))
		}
	}
}

func specsOf(ctx context.Context, code *codebase.Codebase) (lines []string) {
	set, err := features.Find(ctx, code)
	for _, f := range set.Features {
		lines = append(lines, fmt.Sprintf("%s: %s, %s (%d open)", f.GetPath(), check.Count(len(f.Requirements)+len(f.Qualities), "requirement"),
			check.Count(len(f.Tasks), "task"), lists.Count(f.Tasks, (*features.Task).IsOwed)))
	}
	for _, unread := range set.Unread() {
		lines = append(lines, "Cannot be read: "+unread.Error())
	}
	return orElse(lines, fmt.Sprint("None: ", err))
}
