package ties

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// Tie is what belongs to one requirement.
type Tie struct {
	// Operations are surely its own. Likely holds guesses, the likeliest first.
	Operations, Likely []*Operation
	// Probable is set where none is sure: those that its scenarios call or its tasks spell out, or else those that lead the ranking.
	// They come first among the likely ones, and decide no standing. IsByLead says that they rest on the ranking alone.
	Probable []*Operation
	IsByLead bool
	// IsStated says that a pin, an id or a route in its text names the operations, and not only its words.
	IsStated bool
	// Absent holds the routes that it or its pin spells out, and that neither a contract nor the code has.
	Absent []string
	// IsPlain says that it asks only that its operations exist.
	IsPlain bool
	// Tests are those that an id or a pin ties to it.
	Tests []*testcases.Test
	// Tasks are those that cite it.
	Tasks []*features.Task
}

// mostLikely bounds the guesses, since each may cost an experiment.
const mostLikely = 3

// Of finds what belongs to a requirement.
func (c *Code) Of(r *features.Requirement) *Tie {
	surface := c.SurfaceOf(r.Feature)
	link := surface.linker.Link(relevance.Query{ID: r.GetId(), Text: r.GetText(), Context: contextOf(r)})
	t := &Tie{
		Operations: surface.pick(link.Sure), IsPlain: link.IsPlain && len(r.Demands()) == 0, Tests: c.testsOf(r),
		IsStated: link.Basis == relevance.Route || link.Basis == relevance.Citation,
		Tasks:    lists.Filter(r.Feature.Tasks, func(task *features.Task) bool { return slices.Contains(task.Requirements, r) }),
	}
	stated := SpelledRoutes(r.GetText())
	if pin := r.GetPin(); pin.GetModel() == "" && len(pin.GetOperations()) > 0 {
		stated = lists.Map(pin.GetOperations(), func(o *pb.PinnedOperation) string { return o.GetMethod() + " " + o.GetPath() })
		pinned := lists.FlatMap(stated, surface.At)
		t.Operations, t.IsStated, t.IsPlain = pinned, true, t.IsPlain && slices.Equal(pinned, t.Operations)
	}
	t.Absent = lists.Filter(stated, func(route string) bool { return surface.At(route) == nil })
	if t.Operations == nil && t.Absent == nil {
		if t.Probable = surface.calledFor(r, t.Tasks); t.Probable == nil {
			t.Probable, t.IsByLead = surface.pick(link.Leading), true
		}
	}
	for _, o := range slices.Concat(t.Probable, surface.pick(link.Ranked)) {
		if len(t.Likely) < mostLikely && !slices.Contains(t.Operations, o) && !slices.Contains(t.Likely, o) {
			t.Likely = append(t.Likely, o)
		}
	}
	return t
}

// calledFor gives the operations that a requirement's scenarios call, or else the one route that its tasks spell out.
func (s *Surface) calledFor(r *features.Requirement, tasks []*features.Task) []*Operation {
	var called, spelled []*Operation
	for _, scenario := range r.Scenarios {
		given, when, then := stepsOf(scenario)
		called = append(called, s.pick(s.linker.Link(relevance.Query{Text: "When" + when, Context: given + then + r.GetText()}).Sure)...)
	}
	for _, task := range tasks {
		spelled = append(spelled, lists.FlatMap(SpelledRoutes(task.Wording()), s.At)...)
	}
	among := func(found []*Operation) []*Operation {
		return lists.Filter(s.Operations, func(o *Operation) bool { return slices.Contains(found, o) })
	}
	if spelled = among(spelled); called == nil && len(spelled) == 1 {
		return spelled
	}
	return among(called)
}

func contextOf(r *features.Requirement) string {
	parts := append([]string{r.GetSection()}, r.Demands()...)
	for _, scenario := range r.Scenarios {
		parts = append(parts, lists.Map(scenario.GetSteps(), (*pb.ScenarioStep).GetText)...)
	}
	return strings.Join(parts, " ")
}

var (
	spelledRoute = lazy.Regexp("\\b(GET|POST|PUT|PATCH|DELETE)`?:? +`?(/[\\w{:<][\\w.~:/{}<>-]*)")
	// notOffered matches the words of a text that names a route without asking the product to serve it.
	notOffered = lazy.Regexp(
		`(?i)\b(?:e\.g|such as|for example|not|never|no longer|remov\w+|delete the|drop\w*|deprecat\w+|renam\w+|replac\w+|` +
			`instead|call\w*|fetch\w*|external|upstream|third.party|mock\w*)\b`)
)

// SpelledRoutes gives the methods with paths that a text asks the product to serve.
func SpelledRoutes(text string) (routes []string) {
	for line := range strings.Lines(text) {
		for _, at := range spelledRoute().FindAllStringSubmatchIndex(line, -1) {
			if route := line[at[2]:at[3]] + " " + strings.TrimRight(line[at[4]:at[5]], ".:"); !notOffered().MatchString(line[:at[0]]) &&
				!slices.Contains(routes, route) {
				routes = append(routes, route)
			}
		}
	}
	return routes
}

func (c *Code) testsOf(r *features.Requirement) (tests []*testcases.Test) {
	sure, _ := c.Links.Of(r.Feature.Linked, r.Names...)
	for _, scenario := range r.Scenarios {
		sure = append(sure, c.Links.Running(scenario.Scenario)...)
	}
	for _, mark := range links.Distinct(sure) {
		if mark.Test != nil {
			tests = append(tests, c.kept(mark.Test))
		}
	}
	if len(r.GetPinnedTests()) == 0 {
		return tests
	}
	for _, file := range facts.Tests.All(c.Store) {
		for _, test := range file.Tests {
			if slices.Contains(r.GetPinnedTests(), test.Name) || slices.Contains(r.GetPinnedTests(), test.FullName()) {
				tests = append(tests, test.Runnable()...)
			}
		}
	}
	return tests
}

// kept gives a test as the store has it, since the linker reads a file's tests for itself.
func (c *Code) kept(test *testcases.Test) *testcases.Test {
	return facts.Tests.Of(c.Store.File(test.File.Path)).Tests[slices.Index(test.File.Tests, test)]
}
