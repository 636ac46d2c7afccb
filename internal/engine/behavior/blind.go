package behavior

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const sourceRequired = "blocked_source_required"

// checkBlindness stops the whole run if any step would read source, or a fixture is source.
func (j *job) checkBlindness() {
	for _, c := range j.clauses {
		if s := c.readingSource(); s != nil {
			j.stop, j.stopReason = sourceRequired+": a step of "+c.GetId()+" would read "+s.ReadsSource(), sourceRequired
			return
		}
	}
	names := slices.Clone(j.contract.Fixtures)
	for _, file := range j.request.GetFiles() {
		if name := openapi.CleanPath(file.GetPath()); j.allows(name) {
			names = append(names, name)
		}
	}
	// Code under fixtures/ is input, such as a formatter takes.
	if at := slices.IndexFunc(names, func(name string) bool { return isSource(name) && !strings.HasPrefix(name, "fixtures/") }); at >= 0 {
		j.stop, j.stopReason = sourceRequired+": the fixture "+names[at]+" is source, a diff or git history", sourceRequired
	}
}

func (c *clause) readingSource() *step.Step {
	if at := slices.IndexFunc(c.steps, func(s *step.Step) bool { return s.ReadsSource() != "" }); at >= 0 && c.isJudged() {
		return c.steps[at]
	}
	return nil
}

func isSource(name string) bool {
	const endings = ".go .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte " +
		".py .rb .php .java .kt .scala .cs .rs .swift .c .h .cc .cpp .hpp " +
		".ex .exs .dart .lua .diff .patch"
	name = strings.ToLower(name)
	return slices.Contains(strings.Fields(endings), path.Ext(name)) || slices.Contains(strings.Split(name, "/"), ".git")
}
