package php

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// linter is a tool that prints Checkstyle's XML.
type linter struct {
	program, composerPackage string
	// settings and args hold words.
	settings, args string
	// onlyWarns says that the project's run fails for findings that the report calls warnings.
	onlyWarns bool
}

var linters = []linter{
	{
		"phpstan", "phpstan/phpstan", "phpstan.neon phpstan.neon.dist phpstan.dist.neon",
		"analyse --no-progress --memory-limit=-1 --error-format=checkstyle", false,
	},
	{"psalm", "vimeo/psalm", "psalm.xml psalm.xml.dist", "--no-progress --no-cache --output-format=checkstyle", false},
	{
		"phpcs", "squizlabs/php_codesniffer", "phpcs.xml .phpcs.xml phpcs.xml.dist .phpcs.xml.dist",
		"-q --no-cache --report=checkstyle --runtime-set ignore_warnings_on_exit 1", false,
	},
	{
		"php-cs-fixer", "friendsofphp/php-cs-fixer", ".php-cs-fixer.php .php-cs-fixer.dist.php",
		"fix --dry-run --using-cache=no --format=checkstyle", true,
	},
	{"pint", "laravel/pint", "pint.json", "--test --format=checkstyle", true},
}

func (l linter) install() string {
	return "install it with `composer require --dev " + l.composerPackage + "`"
}

func (p *project) linters() []linter {
	return lists.Filter(linters, func(l linter) bool { return p.First(strings.Fields(l.settings)...) != "" })
}

// Lint runs each linter whose settings the project has.
func (Toolchain) Lint(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	if p.linters() == nil {
		return toolchain.Outcome{Skipped: "the project has set up no linter"}
	}
	return toolchain.Join(lists.Map(p.linters(), func(l linter) toolchain.Outcome { return p.lint(ctx, l) })...)
}

func (p *project) lint(ctx context.Context, l linter) toolchain.Outcome {
	program := []string{l.program}
	if installed := p.installed(l.program); installed != "" {
		program = []string{"php", installed}
	}
	args := slices.Concat(program, strings.Fields(l.args))
	if l.program == "phpcs" && !strings.Contains(p.Text(p.First(strings.Fields(l.settings)...)), "<file") {
		args = append(args, tops(p.files)...)
	}
	r := p.RunAs(ctx, l.program, l.install(), proc.Command{Args: args})
	var report struct {
		Files []struct {
			Name   string `xml:"name,attr"`
			Errors []struct {
				Line     int    `xml:"line,attr"`
				Column   int    `xml:"column,attr"`
				Severity string `xml:"severity,attr"`
				Message  string `xml:"message,attr"`
				Source   string `xml:"source,attr"`
			} `xml:"error"`
		} `xml:"file"`
	}
	// PHP's own notices may come first.
	if _, xml, found := strings.Cut(r.Result.Stdout, "<checkstyle"); !found || reports.DecodeXML([]byte("<checkstyle"+xml), &report) != nil {
		r.Blocked = cmp.Or(r.Blocked, l.program+" printed no report: "+toolchain.Failure(l.program, r.Result).Message)
	}
	locator := reports.NewLocator(p.Project)
	for _, file := range report.Files {
		for _, found := range file.Errors {
			r.Problems = append(r.Problems, toolchain.Problem{
				Path: locator.File(file.Name), Line: found.Line, Column: found.Column, Message: found.Message,
				Code: cmp.Or(found.Source, l.program), Warning: found.Severity != "error" && !l.onlyWarns,
			})
		}
	}
	return r.Finish()
}
