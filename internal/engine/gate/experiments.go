package gate

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// mentionFacts is read only where there is a change.
var mentionFacts = facts.Define("mentions", edits.ReadMentions)

// readEdits prepares both versions of the changed files, and gives the fact that the present ones come from.
func (j *job) readEdits(ctx context.Context) *facts.Kind[edits.Version] {
	versions := facts.Define("versions", func(file *syntax.File) *edits.Version {
		if j.code.Change == nil || !j.code.InScope(file.Path) {
			return nil
		}
		return edits.ReadVersion(file)
	})
	j.edits = sync.OnceValue(func() *edits.Edits { return edits.Read(ctx, j.code, versions.All(j.facts)) })
	j.changedSettings = sync.OnceValue(func() []string { return j.findChangedSettings(ctx) })
	return versions
}

func (j *job) openLab(ctx context.Context) {
	j.lab = &lab.Lab{Code: j.code, Folder: filepath.Join(j.scratch, "fork"), Turn: &j.tools.turn, Test: j.testInFork, Memory: j.memory}
	j.lab.Until = lab.LastMoment(ctx)
}

// toolsIn gives tools for the fork as it is now.
func (j *job) toolsIn(fork *codebase.Codebase) *tools {
	t := newTools(fork, j.settings, filepath.Join(j.scratch, "trials"), j.memory, j.chosen[lintID])
	t.servers = j.tools.servers
	return t
}

// keptToolsIn is toolsIn with the results that earlier runs had of the same files.
func (j *job) keptToolsIn(ctx context.Context, fork *codebase.Codebase) *tools {
	t := j.toolsIn(fork)
	t.keeping = keeping{j.lab.KeyOfFork(ctx), lab.ExperimentsLast}
	return t
}

func (j *job) testInFork(ctx context.Context, fork *codebase.Codebase, experiment lab.Experiment) toolchain.Outcome {
	var parts []toolchain.Outcome
	for _, u := range j.toolsIn(fork).units() {
		chosen := lists.Filter(experiment.Tests, func(test toolchain.TestResult) bool { return test.Project == u.label() })
		if u.runs(testsID) && slices.Contains(experiment.Projects, u.label()) && (chosen != nil || experiment.Tests == nil) {
			u.project.Trial = &toolchain.Trial{Tests: chosen}
			parts = append(parts, outcome{u.run(ctx, testsID), u}.masked(&j.tools.secrets).Outcome)
		}
	}
	return toolchain.Join(parts...)
}

// projectsFor names the projects whose tests may run a file: those of its language, and those with their own commands.
func (all outcomes) projectsFor(name string) (labels []string) {
	own := lang.Named(syntax.LanguageOf(name))
	for _, o := range all {
		isOfLanguage := slices.ContainsFunc(lang.All, func(l language.Language) bool {
			isKin := l.Tests == own.Tests || isOnJVM(l) && isOnJVM(own)
			return isKin && l.Toolchain != nil && l.Toolchain.Name() == o.unit.toolchain.Name()
		})
		if len(o.Tests) > 0 && (isOfLanguage || o.unit.isCustom()) {
			labels = append(labels, o.label())
		}
	}
	return labels
}

// isOnJVM tells the languages that Maven and Gradle build together.
func isOnJVM(l language.Language) bool {
	return l.Syntax.Name == syntax.Java || l.Syntax.Name == syntax.Kotlin
}

// findChangedSettings names the files for runners, coverage and linters that the change edits by more than a version's number.
func (j *job) findChangedSettings(ctx context.Context) []string {
	if j.code.Change == nil {
		return nil
	}
	return lists.Filter(j.code.Change.Names(), func(name string) bool {
		isSettings, isManifest := kindOfFile(name)
		changed := j.code.Change.Files[name]
		if !isSettings || changed != nil && !j.code.Has(name) {
			return false
		}
		if !isManifest {
			return true
		}
		before, wasThere := j.code.Change.ReadBase(ctx, name)
		now, err := j.code.Read(name)
		// A manifest that comes or goes does so with its project.
		return wasThere && err == nil && !slices.Equal(apartFromVersions(before), apartFromVersions(now))
	})
}

func kindOfFile(name string) (isSettings, isManifest bool) {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path.Base(name)) }
	for _, l := range lang.All {
		isSettings = isSettings || slices.ContainsFunc(l.Settings, matches)
		isManifest = isManifest || slices.ContainsFunc(l.Manifests, matches)
	}
	return isSettings, isManifest
}

func apartFromVersions(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("0123456789. \t\n", r) })
}
