package command

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	defaultTimeout = time.Minute
	maxOutput      = 8 << 20
	excerptSize    = 1200
	// shellName starts the shell's own complaints, which tells them from the program's.
	shellName = "referee-step"
)

// run is a run step.
type run struct {
	written step.Template
	// line has a mark for each of the values.
	line   string
	file   *syntax.File
	values []step.Template
	// inputs holds the stdin steps that were written after it.
	inputs []*input
}

func (d *driver) readRun(s *step.Scanner) *step.Action {
	template := s.Rest()
	if text := string(template); len(text) > 2 && text[0] == '`' && strings.IndexByte(text[1:], '`') == len(text)-2 {
		template = template[1 : len(text)-1] // Markdown's backticks, not the shell's.
	}
	r := &run{written: template}
	r.line, r.values = marked(template)
	if _, err := new(script).render(r.line, syntax.LangPOSIX); err != nil {
		s.Refuse("%v", err)
	} else if r.file, _ = parse(r.line, syntax.LangPOSIX); len(r.file.Stmts) == 0 {
		s.Refuse("a command must follow run")
	}
	d.unseen, d.trailing = r, nil
	return &step.Action{Uses: step.Commands, Repeatable: true, ReadsSource: d.guard.sourceReadBy(r.line), Do: d.performer(r)}
}

// performer runs a step, and gives it the same input when `within` repeats it.
func (d *driver) performer(r *run) step.Work {
	var stdin string
	return func(ctx context.Context, scene *step.Scene) error {
		defer func() { d.stdin = nil }()
		for _, in := range r.inputs {
			if err := scene.Missing(in.text); err != nil {
				return err
			}
			d.stdin = append(d.stdin, scene.Fill(in.text))
		}
		if d.stdin != nil {
			stdin = strings.Join(d.stdin, "")
		}
		command, err := d.prepare(ctx, scene, r)
		if err != nil {
			return err
		}
		shown := scene.Fill(r.written)
		for _, name := range step.EnvNames(string(r.written)) {
			shown = strings.ReplaceAll(shown, d.setting.Env[name], "{{env."+name+"}}")
		}
		command.Stdin = stdin
		return d.execute(ctx, scene, d.setting.Excerpt(shown, excerptSize), command)
	}
}

func (d *driver) prepare(ctx context.Context, scene *step.Scene, r *run) (command proc.Command, err error) {
	if d.program == nil && d.setting.Program != "" {
		if d.program = readProgram(d.setting.Program, d.setting.Home); d.program == nil {
			return command, step.Block("the launch command names no program")
		}
	}
	calls := d.newRouter(r.line, r.file)
	s := &script{call: func(call *syntax.CallExpr) ([]edit, error) { return calls.route(ctx, call) }}
	line, err := s.render(r.line, syntax.LangPOSIX)
	if err != nil {
		return command, err
	}
	// The quoting is that of sh, so no other shell will do.
	command = proc.Command{
		Args: []string{"sh", "-c", line, shellName}, Dir: d.setting.Folder, Isolated: true, Daemons: &d.daemons,
		Timeout: cmp.Or(d.setting.Timeout, defaultTimeout), MaxOutput: maxOutput,
	}
	if command.Env, err = d.environment(ctx, calls.tools); err != nil {
		return command, err
	}
	for i, template := range r.values {
		variable, value := valuePrefix+strconv.Itoa(i), scene.Fill(template)
		if _, err := strconv.ParseInt(value, 10, 64); err != nil && slices.Contains(s.numbers, variable) {
			return command, step.Fail("%s is %s; it should be a whole number", template, scene.Show(value))
		}
		command.Env = append(command.Env, variable+"="+value)
	}
	return command, nil
}

// notStarted matches what a shell or a launcher says when the program never began.
var notStarted = lazy.Regexp(`(?m)^(?:` + shellName + `: .*(?:not found|Permission denied|[Ss]yntax error|Bad substitution|cannot open)|` +
	`\S*python[\d.]*: (?:can't open file|No module named)|ModuleNotFoundError: |Error(?: \[\w+\])?: Cannot find (?:module|package) |` +
	`Error: (?:Unable to access jarfile|Could not find or load main class)|ruby: ` +
	`No such file|Can't open perl script|Could not open input file: |` +
	`sh: 0: (?:cannot|Can't) open|npm (?:error|ERR!) (?:Missing script|could not determine)|error: (?:could not compile|manifest path)).*`)

func (d *driver) execute(ctx context.Context, scene *step.Scene, shown string, command proc.Command) error {
	d.last = nil
	result, err := proc.Run(ctx, command)
	if err != nil {
		return cmp.Or(ctx.Err(), step.Block("the command cannot be started: %v", err))
	}
	scene.Note("$ %s", shown)
	for _, stream := range [][2]string{{"stdin", command.Stdin}, {"stdout", result.Stdout}, {"stderr", result.Stderr}} {
		if stream[1] != "" {
			scene.Note("%s: %s", stream[0], d.excerpt(stream[1]))
		}
	}
	if result.TimedOut {
		return step.Fail("the command `%s` did not end within %s", shown, command.Timeout)
	}
	scene.Note("exit %d", result.ExitCode)
	complaint := notStarted().FindString(result.Stderr)
	if complaint == "" && strings.Contains(result.Stdout, shellName+": ") {
		complaint = notStarted().FindString(result.Stdout)
	}
	cannotRun := result.ExitCode == proc.ShellNotFound || result.ExitCode == proc.ShellCannotRun
	if cannotRun || complaint != "" && (result.ExitCode != 0 || strings.HasPrefix(complaint, shellName)) {
		cause := strings.TrimPrefix(cmp.Or(complaint, result.Output(), "exit "+strconv.Itoa(result.ExitCode)), shellName+": ")
		return step.Block("the command `%s` could not be run: %s", shown, d.setting.Excerpt(cause, excerptSize))
	}
	d.last = &result
	return nil
}

// excerpt gives text for evidence, and no more than a word for binary data.
func (d *driver) excerpt(text string) string {
	if strings.ContainsRune(text, 0) {
		return "binary data"
	}
	return d.setting.Excerpt(text, excerptSize)
}
