// Package command has the steps for a CLI and for the files that it generates.
package command

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// driver runs commands in the private folder, and looks at what they print and write.
type driver struct {
	setting *step.Setting
	// daemons holds what steps have detached, which later steps may use.
	daemons proc.Daemons

	// While steps are read: what they have made so far, the run that nothing has
	// looked at yet, and the stdin steps that have followed it.
	guard    *sourceGuard
	unseen   *run
	trailing []*input

	// While steps run.
	program *program
	stdin   []string
	last    *proc.Result
}

// input is a stdin step.
type input struct {
	text step.Template
	// claimed says that it belongs to the run before it.
	claimed bool
}

// New makes a driver.
func New(setting *step.Setting) step.Driver {
	return &driver{setting: setting, guard: &sourceGuard{setting: setting, made: map[string]string{}}}
}

func (d *driver) Action(s *step.Scanner) *step.Action {
	switch {
	case s.Take("run"):
		return d.readRun(s)
	case s.Take("stdin"):
		return d.readStdin(s)
	case s.Take("write"):
		return d.readWrite(s)
	}
	return nil
}

func (d *driver) readStdin(s *step.Scanner) *step.Action {
	in := &input{text: s.Quoted()}
	if d.unseen != nil {
		d.trailing = append(d.trailing, in)
	}
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		if !in.claimed {
			d.stdin = append(d.stdin, scene.Fill(in.text))
		}
		return nil
	}}
}

// observe notes a step that looks at a result. Input between a run and that step was meant for the run.
func (d *driver) observe() {
	for _, in := range d.trailing {
		in.claimed, d.unseen.inputs = true, append(d.unseen.inputs, in)
	}
	d.unseen, d.trailing = nil, nil
}

func (d *driver) readWrite(s *step.Scanner) *step.Action {
	file := s.Text()
	if file != "" && leavesFolder(string(file)) {
		s.Refuse("write takes a path inside the private folder")
	}
	template := s.Quoted()
	d.guard.made[path.Clean(string(file))] = string(template)
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		name, text := filePath(scene, file), scene.Fill(template)
		if all := name + "\n" + text; step.EnvNames(string(file+template)) != nil || d.setting.Secrets.Known(all) != all {
			return step.Block("write would put a secret into a file; pass it by stdin or in its environment variable")
		}
		scene.Note("write %s %s", name, scene.Show(text))
		return d.write(name, text)
	}}
}

func (d *driver) write(name, text string) error {
	root, err := os.OpenRoot(d.setting.Folder)
	if err != nil {
		return step.Block("the private folder is gone")
	}
	defer root.Close()
	mode := os.FileMode(0o600)
	if strings.HasPrefix(text, "#!") {
		mode = 0o700
	}
	// Opening a pipe would wait without end.
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() {
		return step.Block("%s cannot be written, since it is no plain file", name)
	}
	if err := errors.Join(root.MkdirAll(path.Dir(name), 0o700), root.WriteFile(name, []byte(text), mode)); err != nil {
		return step.Block("%s cannot be written: %v", name, err)
	}
	return nil
}

// Begin forgets the last clause's command. Its files stay.
func (d *driver) Begin(*step.Scene) { d.stdin, d.last = nil, nil }

// End refuses to pass a clause whose input reached no command.
func (d *driver) End(context.Context, *step.Scene) error {
	if d.stdin != nil {
		d.stdin = nil
		return step.Block("no run takes the text of a stdin step; put stdin directly before its run")
	}
	return nil
}

// Close ends what steps have detached. Their other children end with the step.
func (d *driver) Close() { d.daemons.End() }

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
	if command.Env, err = d.environment(calls.tools); err != nil {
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
