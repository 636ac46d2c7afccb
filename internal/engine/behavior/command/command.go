// Package command has the steps for a CLI and for the files that it generates.
package command

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"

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
