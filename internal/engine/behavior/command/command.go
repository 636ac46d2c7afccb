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

// Driver runs commands in the private folder, and looks at what they print and write.
type Driver struct {
	setting *step.Setting
	// daemons holds what steps have detached, which later steps may use.
	daemons proc.Daemons

	// While steps are read: what they have made so far, the run that nothing has
	// looked at yet, and the stdin steps that have followed it.
	blindness *blindness
	unseen    *run
	trailing  []*input

	// While steps run.
	program *program
	stdin   *string
	last    *proc.Result
}

// input is a stdin step.
type input struct {
	text step.Template
	// claimed says that it belongs to the run before it.
	claimed bool
}

// New makes a driver.
func New(setting *step.Setting) *Driver {
	return &Driver{setting: setting, blindness: &blindness{setting: setting, made: map[string]string{}}}
}

// Action reads run, stdin or write.
func (d *Driver) Action(s *step.Scanner) (*step.Action, error) {
	switch {
	case s.Take("run"):
		return d.readRun(s)
	case s.Take("stdin"):
		return d.readStdin(s)
	case s.Take("write"):
		return d.readWrite(s)
	}
	return nil, nil
}

func (d *Driver) readStdin(s *step.Scanner) (*step.Action, error) {
	text, err := s.Quoted()
	in := &input{text: text}
	if d.unseen != nil {
		d.trailing = append(d.trailing, in)
	}
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		if in.claimed {
			return nil
		}
		return d.feed(scene, in)
	}}, err
}

func (d *Driver) feed(scene *step.Scene, in *input) error {
	text, err := scene.Fill(in.text, step.AsText)
	if d.stdin != nil {
		text = *d.stdin + text
	}
	d.stdin = &text
	return err
}

// observe notes a step that looks at a result. Input between a run and that step was meant for the run.
func (d *Driver) observe() {
	for _, in := range d.trailing {
		in.claimed, d.unseen.inputs = true, append(d.unseen.inputs, in)
	}
	d.unseen, d.trailing = nil, nil
}

func (d *Driver) readWrite(s *step.Scanner) (*step.Action, error) {
	file, err := s.Text()
	if err != nil {
		return nil, err
	}
	if leavesFolder(string(file)) {
		return nil, errors.New("write takes a path inside the private folder")
	}
	template, err := s.Quoted()
	d.blindness.made[path.Clean(string(file))] = string(template)
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		name, err := filePath(scene, file)
		if err != nil {
			return err
		}
		text, err := scene.Fill(template, step.AsText)
		if err != nil {
			return err
		}
		if all := name + "\n" + text; step.EnvNames(string(file+template)) != nil || d.setting.Secrets.Known(all) != all {
			return step.Block("write would put a secret into a file; pass it by stdin or in its environment variable")
		}
		scene.Note("write %s %s", name, scene.Show(text))
		return d.write(name, text)
	}}, err
}

func (d *Driver) write(name, text string) error {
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
func (d *Driver) Begin(*step.Scene) { d.stdin, d.last = nil, nil }

// End refuses to pass a clause whose input reached no command.
func (d *Driver) End(context.Context, *step.Scene) error {
	if d.stdin != nil {
		d.stdin = nil
		return step.Block("no run takes the text of a stdin step; put stdin directly before its run")
	}
	return nil
}

// Close ends what steps have detached. Their other children end with the step.
func (d *Driver) Close() { d.daemons.End() }
