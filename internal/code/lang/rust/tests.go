package rust

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Test runs cargo test once, instrumented if LLVM's tools are there to read the result.
func (Toolchain) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return inWorkspace(ctx, project, "cargo test", func(w *workspace) toolchain.Outcome {
		if project.Trial != nil {
			return w.trial(ctx)
		}
		meter, unmeasured := w.newMeter(ctx)
		run := w.cargo(ctx, meter.env, "test", "--no-fail-fast")
		outcome := run.errorsOnly()
		w.readTests(run, &outcome)
		if outcome.NoCoverage = unmeasured; unmeasured == "" && outcome.Blocked == "" && len(outcome.Tests) > 0 {
			outcome.Coverage, outcome.NoCoverage = meter.read(ctx, run.programs)
			w.cargo(ctx, nil, "build") // Puts the plain programs back, which write no profiles where they run.
		}
		return outcome
	})
}

func (w *workspace) trial(ctx context.Context) toolchain.Outcome {
	flags := []string{"--no-fail-fast"}
	names := w.project.Trial.Chosen(func(test toolchain.TestResult) string {
		if test.Suite == "doc" {
			return ""
		}
		return strings.TrimPrefix(test.Suite+"::"+test.Name, "::")
	})
	if names != nil {
		flags = append(append(flags, "--tests", "--", "--exact"), names...)
	}
	run := w.cargo(ctx, nil, "test", flags...)
	outcome := run.errorsOnly()
	outcome.DoesNotBuild = run.text == "" && outcome.HasFailure()
	w.readTests(run, &outcome)
	return outcome
}

var (
	startedProgram = lazy.Regexp(`(?m)^\s+Running .*\((.+)\)\r?$`)
	startedDocs    = lazy.Regexp(`(?m)^\s+Doc-tests `)
	docTestName    = lazy.Regexp(`^(.+?) - (?:(.*) )?\(line (\d+)\)$`)
	panicPlace     = lazy.Regexp(`(?m)panicked at (.+?):(\d+):\d+:$`)
	panicNoise     = lazy.Regexp(`(?m)^(?:thread '.*panicked at .*:|note: run with .RUST_BACKTRACE.*)$\n?`)
	crashLine      = lazy.Regexp(`(?m)^thread '(.+?)'.* (has overflowed its stack)`)
)

func (w *workspace) readTests(run *cargoRun, outcome *toolchain.Outcome) {
	sections := readSections(run.text)
	roots := w.testRoots(run, len(sections))
	for index, section := range sections {
		root := ""
		if index < len(roots) {
			root = roots[index]
		}
		for _, test := range section.tests {
			outcome.Tests = append(outcome.Tests, w.place(test, root))
		}
		if !section.ended && outcome.Blocked == "" {
			message := fmt.Sprintf("the test program stopped after %d of %d tests", len(section.tests), section.planned)
			if match := crashLine().FindStringSubmatch(run.result.Stderr); match != nil {
				message += ": " + match[1] + " " + match[2]
			}
			outcome.Problems = append(outcome.Problems, toolchain.Problem{Path: root, Code: "cargo test", Message: message})
		}
	}
	if outcome.Blocked == "" && run.result.ExitCode != 0 && !outcome.HasFailure() {
		w.explain(outcome, run.result)
	}
}

// testRoots gives the root file of each test program, in the order in which they reported.
func (w *workspace) testRoots(run *cargoRun, sections int) []string {
	sources := map[string]string{}
	for _, program := range run.programs {
		sources[filepath.Base(program.Executable)] = program.Target.Source
	}
	var all, harnessed []string
	for _, match := range startedProgram().FindAllStringSubmatch(run.result.Stderr, -1) {
		root := w.path(sources[filepath.Base(match[1])])
		all = append(all, root)
		// A test with a main of its own has no harness, and as a rule reports nothing.
		if strings.Contains(match[0], "unittests") || !strings.Contains("\n"+w.text(root), "\nfn main(") {
			harnessed = append(harnessed, root)
		}
	}
	if sections-len(startedDocs().FindAllString(run.result.Stderr, -1)) < len(all) {
		return harnessed
	}
	return all
}

// place gives a test its file, and its failure a line.
func (w *workspace) place(test toolchain.TestResult, root string) toolchain.TestResult {
	if match := docTestName().FindStringSubmatch(test.Name); match != nil {
		test.Path, test.Suite = w.path(match[1]), "doc"
		// The line is left out of the name, so that a moved example stays the same test.
		test.Name = strings.TrimSuffix(match[1]+" - "+match[2], " - ")
		if test.Status == toolchain.Failed {
			test.FailurePath, test.FailureLine = test.Path, toolchain.Number(match[3])
		}
	} else {
		modules := strings.Split(test.Name, "::")
		test.Name, modules = modules[len(modules)-1], modules[:len(modules)-1]
		test.Suite, test.Path = strings.Join(modules, "::"), w.moduleFile(root, modules)
		if test.Status == toolchain.Failed {
			test.FailurePath, test.FailureLine = w.failurePlace(test)
		}
	}
	test.Message = strings.TrimSpace(panicNoise().ReplaceAllString(test.Message, ""))
	if test.Message == "" && test.Status == toolchain.Failed {
		test.Message = "the test failed"
	}
	return test
}

// failurePlace gives where a test last panicked in the code base, or else where it is declared.
func (w *workspace) failurePlace(test toolchain.TestResult) (file string, line int) {
	for _, match := range slices.Backward(panicPlace().FindAllStringSubmatch(test.Message, -1)) {
		if file = w.path(match[1]); file != "" {
			return file, toolchain.Number(match[2])
		}
	}
	if above, _, found := strings.Cut(w.text(test.Path), "fn "+test.Name+"("); found {
		line = strings.Count(above, "\n") + 1
	}
	return test.Path, line
}

// moduleFile follows a module path from a crate's root file as far as there are files.
func (w *workspace) moduleFile(root string, modules []string) string {
	file, folder := root, path.Dir(root)
	for _, module := range modules {
		folder = path.Join(folder, strings.TrimPrefix(module, "r#"))
		for _, candidate := range []string{folder + ".rs", folder + "/mod.rs"} {
			if root != "" && w.project.Code.Has(candidate) && !strings.Contains(w.text(file), "mod "+module+" {") {
				file = candidate
			}
		}
	}
	return file
}
