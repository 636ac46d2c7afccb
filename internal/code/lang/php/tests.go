package php

import (
	"cmp"
	"context"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

const (
	noPHPUnit = "phpunit is not installed; install it with `composer require --dev phpunit/phpunit`"
	noDriver  = "pcov and Xdebug are not installed; install one, as with `apt-get install php-pcov` or `pecl install pcov`"
)

// runner gives the absolute path of Pest or PHPUnit, or nothing.
func (p *project) runner() string {
	onPath, _ := exec.LookPath("phpunit") // It is empty if there is none.
	return cmp.Or(p.installed("pest"), p.installed("phpunit"), onPath)
}

func (p *project) canMeasure(ctx context.Context) bool {
	const asking = `exit(extension_loaded("pcov") || extension_loaded("xdebug") ? 0 : 1);`
	result, err := proc.Run(ctx, p.Command(proc.Command{Args: []string{"php", "-r", asking}}))
	return err == nil && result.ExitCode == 0
}

// Test runs PHPUnit or Pest once, under pcov or Xdebug.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	runner := p.runner()
	folder, blocked := p.Fresh("tests", scripts)
	if blocked = cmp.Or(blocked, p.notInstalled()); blocked != "" || runner == "" {
		return toolchain.Outcome{Tool: "phpunit", Blocked: cmp.Or(blocked, noPHPUnit)}
	}
	if p.First(phpunitFiles...) == "" && !slices.ContainsFunc(p.files, isTestFile) {
		return toolchain.Outcome{Tool: "phpunit"}
	}
	isMeasured := p.Trial == nil && p.canMeasure(ctx)
	r := p.RunAs(ctx, filepath.Base(runner), installPHP, p.testCommand(runner, folder, isMeasured))
	if r.Blocked != "" {
		return r.Outcome
	}
	p.readResults(r, folder)
	outcome := r.Finish()
	if outcome.HasFailure() && p.Code.Origin != "" {
		// A class is compiled when a test first uses it. If it cannot be, that test has noticed nothing.
		compiled := p.compile(ctx, p.Edited(p.files))
		if test := lists.Find(outcome.Tests, metBadSyntax); p.Trial != nil && test.Message != "" { // As in the text of an eval.
			compiled.Problems = append(compiled.Problems, toolchain.Problem{Code: "php", Message: test.Message})
		}
		if compiled.DoesNotBuild = compiled.HasFailure(); compiled.DoesNotBuild {
			return compiled
		}
	}
	outcome.Blocked = cmp.Or(outcome.Blocked, p.strayed(folder))
	if isMeasured {
		outcome.Coverage, outcome.NoCoverage = p.coverage(filepath.Join(folder, "clover.xml"))
	} else if p.Trial == nil {
		outcome.NoCoverage = noDriver
	}
	return outcome
}

func metBadSyntax(test toolchain.TestResult) bool {
	return strings.Contains(test.Message, "ParseError")
}

var (
	namesSources = lazy.Regexp(`<(?:include|whitelist)\b`)
	methodName   = lazy.Regexp(`^(\w+)(?:\[.*)?$`)
)

func (p *project) testCommand(runner, folder string, isMeasured bool) proc.Command {
	options := []string{"opcache.enable_cli=0", "memory_limit=-1"}
	args := []string{runner, "--log-junit", filepath.Join(folder, "junit.xml"), "--do-not-cache-result", "--colors=never"}
	settings, mode := p.First(phpunitFiles...), "off"
	if p.Code.Origin != "" {
		options = append(options, `auto_prepend_file="`+filepath.ToSlash(filepath.Join(folder, "loaded.php"))+`"`)
	}
	if isMeasured {
		options, mode = append(options, "pcov.enabled=1", `pcov.directory="`+p.Abs(".")+`"`, `pcov.exclude="~/vendor/~"`), "coverage"
		args = append(args, "--coverage-clover", filepath.Join(folder, "clover.xml"))
		if !namesSources().MatchString(p.Text(settings)) {
			args = append(args, lists.Prefixed("--coverage-filter=", tops(lists.Filter(p.files, isProductFile)))...)
		}
	} else {
		args = append(args, "--no-coverage")
	}
	if autoloader := p.vendor("autoload.php"); isThere(autoloader) && !strings.Contains(p.Text(settings), "bootstrap=") {
		args = append(args, "--bootstrap", autoloader)
	}
	if names := p.Trial.Chosen(func(test toolchain.TestResult) string {
		return append(methodName().FindStringSubmatch(test.Name), "", "")[1]
	}); names != nil && filepath.Base(runner) != "pest" {
		args = append(args, "--filter", `/::(?:`+strings.Join(names, "|")+`)\b/`)
	}
	if !strings.Contains(p.Text(settings), "<testsuite") {
		args = append(args, "./"+commonFolder(lists.Filter(p.files, isTestFile)))
	}
	return proc.Command{Args: slices.Concat([]string{"php"}, lists.Prefixed("-d", options), args), Env: []string{"XDEBUG_MODE=" + mode}}
}

// tops gives the files and folders at the project's top that hold some files.
func tops(files []string) []string {
	return slices.Compact(lists.Map(files, func(name string) string { return "./" + strings.Split(name, "/")[0] }))
}

func commonFolder(files []string) string {
	if all := tops(files); len(all) == 1 && path.Ext(all[0]) != ".php" {
		return path.Base(all[0])
	}
	return ""
}

func (p *project) readResults(r *toolchain.Run, folder string) {
	content, err := contain.ReadFile(filepath.Join(folder, "junit.xml"))
	if err == nil {
		r.Tests, err = p.results(content)
	}
	switch {
	case len(r.Tests) == 0 && strings.Contains(r.Result.Stdout, "No tests executed") && r.Result.ExitCode <= 1:
		r.Result.ExitCode = 0
	case err != nil && r.Result.ExitCode == 0:
		r.Blocked = r.Tool + " wrote no results that can be read; see that no test ends the process"
	case err != nil:
		problem := toolchain.Failure(r.Tool, r.Result)
		problem.Path, problem.Line = reports.NewLocator(p.Project).Place(strings.ReplaceAll(r.Output, ".php on line ", ".php:"), "")
		r.Problems = append(r.Problems, problem)
	}
}

// strayed says so if a fork's tests have loaded the user's own code, as Composer's autoloader does from behind a link.
func (p *project) strayed(folder string) string {
	loaded, _ := contain.ReadFile(filepath.Join(folder, "loaded")) // Only a fork has it.
	for name := range strings.SplitSeq(string(loaded), "\n") {
		if local, err := filepath.Rel(p.Code.Origin, name); err == nil && p.Code.Has(filepath.ToSlash(local)) {
			return toolchain.LoadsOriginal(filepath.ToSlash(local))
		}
	}
	return ""
}
