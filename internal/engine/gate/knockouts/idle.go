package knockouts

import (
	"context"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
)

// findIdle confirms in one run that no test runs the functions which coverage missed. It does not see into programs that tests start.
func (e *experimenter) findIdle(ctx context.Context, subjects []*subject) {
	uncovered := lists.Filter(subjects, func(s *subject) bool { return e.coverageOf(s.Function) != ran && len(e.Coverage) > 0 })
	for _, group := range e.byProjects(uncovered) {
		isIdle := e.noTestRuns(ctx, group, throwing(lists.Map(group, func(s *subject) *edits.Function { return s.Function })...))
		for _, s := range group {
			s.isIdle = isIdle
		}
	}
	for _, s := range subjects {
		s.isIdle = s.isIdle || e.ProjectsFor(s.File.Path) == nil
	}
}

// noTestRuns reports whether all tests pass on files in which some functions throw.
func (e *experimenter) noTestRuns(ctx context.Context, group []*subject, files lab.Files) bool {
	title := "seeing whether tests run " + check.Count(len(group), "uncovered function")
	projects := e.ProjectsFor(group[0].File.Path)
	if projects == nil {
		return true
	}
	result, err := e.run(ctx, lab.Experiment{Title: title, Files: files, Projects: projects})
	return err == nil && !result.HasFailure() && whyUnsound(result) == ""
}

func (e *experimenter) byProjects(subjects []*subject) (groups [][]*subject) {
	for _, s := range subjects {
		at := slices.IndexFunc(groups, func(group []*subject) bool {
			return slices.Equal(e.ProjectsFor(group[0].File.Path), e.ProjectsFor(s.File.Path))
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], s)
	}
	return groups
}
