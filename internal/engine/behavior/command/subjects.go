package command

import (
	"context"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// content is a stream or a file. A folder's text lists its names.
type content struct {
	text string
	// partial says that some of it was too much to keep.
	partial bool
	// size is that of a whole file.
	size int
}

// source gives content, or nil if there is none.
type source func(*step.Scene) (*content, error)

var errNoRun = step.Fail("there is no command to look at, since no run comes before this step")

func (d *driver) Subject(s *step.Scanner) *step.Subject {
	switch {
	case s.Take("exit code", "exit status", "exit"):
		d.observe()
		return &step.Subject{Code: true, Read: func(context.Context, *step.Scene) (any, bool, error) {
			if d.last == nil {
				return nil, false, errNoRun
			}
			return step.Integer(d.last.ExitCode), true, nil
		}}
	case s.Take("stdout"):
		return d.readStream(s, "stdout", func(r *proc.Result) []string { return []string{r.Stdout} })
	case s.Take("stderr"):
		return d.readStream(s, "stderr", func(r *proc.Result) []string { return []string{r.Stderr} })
	case s.Take("output"):
		return d.readStream(s, "the output", func(r *proc.Result) []string { return []string{r.Stdout, r.Stderr} })
	case s.Take("file"):
		d.observe()
		return d.readFile(s)
	}
	return nil
}

func (d *driver) readStream(s *step.Scanner, name string, streams func(*proc.Result) []string) *step.Subject {
	d.observe()
	return readContent(s, name, func(*step.Scene) (*content, error) {
		if d.last == nil {
			return nil, errNoRun
		}
		c := &content{}
		for _, stream := range streams(d.last) {
			if c.text != "" && !strings.HasSuffix(c.text, "\n") {
				c.text += "\n"
			}
			c.text, c.partial = c.text+stream, c.partial || d.last.Truncated && len(stream) > maxOutput/2
		}
		return c, nil
	})
}

// view gives the part of a text that a step looks at.
type view func(scene *step.Scene, text string) (value any, found bool, err error)

func readContent(s *step.Scanner, name string, read source) *step.Subject {
	// A text that is in the part which was kept is in the whole. Nothing else can be known from a part.
	var sought step.Template
	if ahead := step.NewScanner(s.Peek()); ahead.Take("contains") && ahead.AtQuote() {
		sought = ahead.Quoted()
	}
	isJSON := s.AtPath()
	look := readView(s, name)
	return &step.Subject{Output: !isJSON, Read: func(_ context.Context, scene *step.Scene) (any, bool, error) {
		c, err := read(scene)
		if c == nil || err != nil {
			return nil, false, err
		}
		if wanted := scene.Fill(sought); c.partial && (wanted == "" || !strings.Contains(c.text, wanted)) {
			return nil, false, step.Block("%s is over %d MB, so only a part of it was read; narrow it down with grep, head or wc",
				name, maxOutput>>20)
		}
		return look(scene, strings.TrimPrefix(c.text, "\ufeff"))
	}}
}

func readView(s *step.Scanner, name string) view {
	switch {
	case s.AtPath():
		path := s.Path()
		return func(scene *step.Scene, text string) (any, bool, error) {
			document, isJSON := step.Decode(text)
			if !isJSON {
				return nil, false, step.Fail("%s is not JSON: %s", name, scene.Show(text))
			}
			return path(scene, document)
		}
	case s.Take("lines"):
		return func(_ *step.Scene, text string) (any, bool, error) { return step.Integer(len(lines(text))), true, nil }
	case s.Take("line"):
		at, err := strconv.Atoi(s.Word())
		if err != nil || at < 1 {
			s.Refuse("a number from 1 must follow line")
		}
		return func(_ *step.Scene, text string) (any, bool, error) {
			if all := lines(text); at <= len(all) {
				return all[at-1], true, nil
			}
			return nil, false, nil
		}
	}
	return func(_ *step.Scene, text string) (any, bool, error) { return text, true, nil }
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

func (d *driver) Expectation(s *step.Scanner) *step.Expectation {
	if !s.Take("no file") {
		return nil
	}
	d.observe()
	template := s.Text()
	return &step.Expectation{Observation: observing(template), Check: func(_ context.Context, scene *step.Scene) error {
		f, err := d.look(scene, template)
		if f != nil {
			return step.Fail("the file %s exists", filePath(scene, template))
		}
		return err
	}}
}
