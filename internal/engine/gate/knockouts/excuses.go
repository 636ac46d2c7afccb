package knockouts

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const oldAndUnnoticed = "no test noticed this code before the change either"

// newSubject gives a function the excuse that needs no experiment, if it has one.
func (e *experimenter) newSubject(f *edits.Function) *subject {
	s := &subject{Function: f}
	switch {
	case f.IsBroken:
		s.doubt = "it could not be parsed"
	case f.Plan == nil:
		s.doubt = "Referee has no knock-outs for " + string(f.File.Language)
	case f.Work == edits.Access:
		s.excuse = "it only hands over or stores values"
	case f.Work == edits.Logging, e.onlyServesLogs(f):
		s.excuse = "it serves logging"
	case f.Work == edits.Wiring && (f.Name == "main" || f.Name == "Main" || f.Name == "init" && f.Owner == "" && f.File.Language == syntax.Go):
		s.excuse = "it is an entry point that only calls other code"
	case text.OneOf(f.Name, "hashCode", "GetHashCode", "__hash__", "size_hint"), f.Name == "hash" && f.File.Language == syntax.Ruby:
		s.excuse = "a constant is a correct result for it"
	}
	return s
}

// onlyServesLogs reports whether a function is a form for debugging, or is new and used only where a log is written.
func (e *experimenter) onlyServesLogs(f *edits.Function) bool {
	if text.OneOf(f.Name, "__repr__", "GoString", "LogValue", "__debugInfo") || f.Name == "inspect" && f.File.Language == syntax.Ruby ||
		f.Name == "fmt" && declaresDebug(f) {
		return true
	}
	callers := e.callersOf(f)
	for _, caller := range callers {
		for _, token := range caller.Tokens {
			if token.Text == strings.TrimRight(f.Name, "?!") && caller.Work != edits.Logging &&
				!edits.WritesLog(syntax.TokensOn(caller.Tokens, token.Line, token.Line)) {
				return false
			}
		}
	}
	return f.Before == nil && callers != nil
}

func declaresDebug(f *edits.Function) bool {
	above := f.File.Text[:f.Plan.At]
	return strings.Contains(above[strings.LastIndex(above, "impl")+1:], "Debug for")
}

// callersOf gives the changed functions that name one.
func (e *experimenter) callersOf(f *edits.Function) []*edits.Function {
	return lists.Filter(e.Functions, func(other *edits.Function) bool {
		return other != f && slices.ContainsFunc(other.Tokens,
			func(token syntax.Token) bool {
				return token.Sort == syntax.Word && token.Text == strings.TrimRight(f.Name, "?!")
			})
	})
}

// excuseMisses looks for the excuses of functions that no test noticed.
func (e *experimenter) excuseMisses(ctx context.Context, subjects []*subject) {
	wasIdle := lists.Filter(subjects, func(s *subject) bool { return s.isIdle && s.Before != nil && s.Before.Plan != nil })
	for _, group := range e.byProjects(wasIdle) {
		before := lists.Map(group, func(s *subject) *edits.Function { return s.Before })
		if e.noTestRuns(ctx, group, e.inBase(ctx, throwing(before...))) {
			for _, s := range group {
				s.excuse = oldAndUnnoticed
			}
		}
	}
	for _, s := range lists.Filter(subjects, (*subject).isOpen) {
		switch {
		case s.IsConditional && e.coverageOf(s.Function) == unmeasured:
			s.doubt = "it is built only for another platform or feature"
		case s.isIdle && e.isAside(s.Function):
			s.doubt = "it lies beside the product, and no test runs it"
		case s.Before == nil && e.isDrawnFromOldCode(s.Function):
			s.excuse = "it was drawn out of older code, which the same tests pass over"
		case s.Work == edits.Wiring && s.isIdle && e.SmokeFailsBy(throwing(s.Function), "knocked out"):
			s.excuse = "it only calls other code, and the smoke check runs it"
		case s.Work == edits.Wiring && isHealthCheck(s.Function):
			s.doubt = "it answers a health check, and no test asks it"
		case s.isIdle && e.isStartUp(s.Function) && e.SmokeFailsBy(throwing(s.Function), "knocked out"):
			s.doubt = "it starts the program, and only the smoke check runs it"
		case s.Before != nil && s.Before.Plan != nil:
			s.err = e.compareWithBase(ctx, s)
		}
	}
}

// isHealthCheck reports whether a function is named after its route, and that is one such as GET /health.
func isHealthCheck(f *edits.Function) bool {
	return strings.HasPrefix(f.Name, "GET /") && words.Liveness.Has(words.Split(f.Name).Last())
}

// isStartUp reports whether a function is main, or one that only main calls, such as one that reads the port.
func (e *experimenter) isStartUp(f *edits.Function) bool {
	callers := e.callersOf(f)
	return f.Name == "main" ||
		callers != nil && !slices.ContainsFunc(callers, func(caller *edits.Function) bool { return caller.Name != "main" })
}

// inBase gives all the files of the base, with some of them replaced.
func (e *experimenter) inBase(ctx context.Context, replaced lab.Files) lab.Files {
	files := e.Lab.AsBase(ctx, e.change.Names())
	maps.Copy(files, replaced)
	return files
}

// compareWithBase excuses an edit if the base's tests missed the same knock-out of the base's function.
func (e *experimenter) compareWithBase(ctx context.Context, s *subject) error {
	constant := s.Before.Plan.Constants[0]
	if miss := s.trialThat(unnoticed); miss != nil && slices.Contains(s.Before.Plan.Constants, miss.Constant) {
		constant = miss.Constant
	}
	experiment := lab.Experiment{
		Title: s.FullName() + " of the base " + describe(constant), Files: e.inBase(ctx, returning(s.Before, constant)),
		Projects: e.ProjectsFor(s.File.Path),
	}
	result, err := e.run(ctx, experiment)
	if err != nil {
		return err
	}
	// A run that broke off shows nothing about what the base's tests notice.
	isUntold := result.DoesNotBuild || !result.TimedOut && result.Blocked != ""
	if isUntold {
		s.doubt = "no test notices it, and there is no telling whether one did before the change"
	}
	if result.TimedOut || isUntold || slices.ContainsFunc(result.Failed(), e.PassedAtBase) {
		return nil
	}
	// The tests notice some of its results. If they refuse the old function now, the edit is what lets them pass.
	if s.trialThat(caught, timedOut) != nil {
		experiment.Title, experiment.Files = s.FullName()+" is put back as it was", withOldBody(s.Function)
		result, err = e.run(ctx, experiment)
		if err != nil || slices.ContainsFunc(result.Failed(), e.isOldAndFailsByAssertion) {
			return err
		}
	}
	s.excuse = oldAndUnnoticed
	return nil
}

func (e *experimenter) isOldAndFailsByAssertion(result toolchain.TestResult) bool {
	test := e.declared[nameOf(result)]
	return test != nil && !e.isWritten(test) && !result.Crashed()
}

func withOldBody(f *edits.Function) lab.Files {
	now, before := strings.SplitAfter(f.File.Text, "\n"), strings.SplitAfter(f.Before.File.Text, "\n")
	lines := slices.Concat(now[:f.Line-1], before[f.Before.Line-1:f.Before.EndLine], now[f.EndLine:])
	return lab.Files{f.File.Path: []byte(strings.Join(lines, ""))}
}

// isDrawnFromOldCode reports whether a new function is made of what the change took out of the functions that call it, or deleted.
func (e *experimenter) isDrawnFromOldCode(f *edits.Function) bool {
	var taken []syntax.Token
	for _, caller := range e.callersOf(f) {
		if caller.Before != nil {
			taken = append(taken, edits.Without(caller.Before.Tokens, caller.Tokens)...)
		}
	}
	kept := lists.FlatMap(e.Edits.After, func(v *edits.Version) []*edits.Function { return v.Functions })
	for _, old := range lists.FlatMap(e.Edits.Before, func(v *edits.Version) []*edits.Function { return v.Functions }) {
		if !old.InTest && !slices.ContainsFunc(kept, func(other *edits.Function) bool { return other.Before == old }) {
			taken = append(taken, old.Tokens...)
		}
	}
	isTaken := lists.Set(lists.Map(taken, func(token syntax.Token) string { return token.Text }))
	header := lists.Set(lists.Map(syntax.TokensOn(f.Tokens, f.Line, f.Line), func(token syntax.Token) string { return token.Text }))
	own := lists.Filter(f.Tokens, func(token syntax.Token) bool {
		return token.Sort != syntax.Mark && token.Text != "return" && (!header[token.Text] || isTaken[token.Text])
	})
	const least = 0.8
	return own != nil && float64(lists.Count(own, func(token syntax.Token) bool { return isTaken[token.Text] })) >= least*float64(len(own))
}

// isAside reports whether a function belongs to an example, a script or the settings of a tool, and the product does not name it.
func (e *experimenter) isAside(f *edits.Function) bool {
	return isAsidePath(f.File.Path) && !slices.ContainsFunc(e.Mentions, func(m *edits.Mentions) bool {
		return !isAsidePath(m.Path) && !m.Declared.Has(f.Name) && !syntax.IsTestPath(m.Path) &&
			slices.ContainsFunc(m.Users, func(user edits.User) bool { return user.Names.Has(f.Name) })
	})
}

func isAsidePath(name string) bool {
	base := path.Base(name)
	return text.HasAnyPrefix(name, "scripts/", "tools/", "hack/", "docs/", "doc/", "fuzz/", "xtask/", ".") ||
		syntax.Path{Folder: path.Dir(name) + "/"}.Under("examples", "_examples", "benchmark", "benchmarks", "bench", "migrations",
			"Migrations", "db/migrate", "lib/tasks", "database/seeders", "database/factories", "buildSrc") ||
		strings.HasPrefix(name, "example/") || strings.Contains(base, ".config.") || text.OneOf(base, "setup.py", "noxfile.py", "build.rs")
}
