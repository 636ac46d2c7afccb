package command

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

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

func leavesFolder(name string) bool { return !filepath.IsLocal(strings.TrimPrefix(name, "~/")) }

// filePath gives a path in the private folder, in which ~ is the commands' home.
func filePath(scene *step.Scene, template step.Template) string {
	name := scene.Fill(template)
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return path.Join(homeFolder, rest)
	}
	return path.Clean(name)
}

func observing(template step.Template) step.Observation {
	observation := step.Observation{Live: true}
	if name := string(template); name != "" && leavesFolder(name) {
		observation.ReadsSource = name + ", which is outside the private folder"
	}
	return observation
}

func (d *driver) readFile(s *step.Scanner) *step.Subject {
	template := s.Text()
	look := func(scene *step.Scene) (*content, error) { return d.look(scene, template) }
	ahead := step.NewScanner(s.Peek())
	ahead.Take("not", "does not")
	subject := &step.Subject{Read: func(_ context.Context, scene *step.Scene) (any, bool, error) {
		f, err := look(scene)
		if f == nil {
			return nil, false, err
		}
		return step.Integer(f.size), true, nil
	}}
	if !s.Take("size") && !ahead.Take("exists", "exist") {
		subject = readContent(s, "the file "+string(template), look)
	}
	subject.Observation = observing(template)
	return subject
}

// look reads a file and puts its summary into the evidence. It gives nil if there is none.
func (d *driver) look(scene *step.Scene, template step.Template) (*content, error) {
	name := filePath(scene, template)
	f, err := d.load(name)
	summary := "file " + name + ": "
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		summary += "not there"
	case err != nil:
		return nil, step.Block("the file %s cannot be read: %v", scene.Show(name), err)
	default:
		summary += d.summary(f)
	}
	if !slices.Contains(scene.Transcript[max(0, len(scene.Transcript)-1):], summary) {
		scene.Note("%s", summary)
	}
	return f, nil
}

func (d *driver) summary(f *content) string {
	kind, _, _ := strings.Cut(http.DetectContentType([]byte(f.text[:min(len(f.text), 512)])), ";")
	switch {
	case f.partial:
		return fmt.Sprintf("%d bytes of %s, too long to read whole", f.size, kind)
	case !strings.HasPrefix(kind, "text/"):
		return fmt.Sprintf("%d bytes of %s, SHA-256 %.6x…", f.size, kind, sha256.Sum256([]byte(f.text)))
	}
	return fmt.Sprintf("%d bytes\n%s", f.size, d.excerpt(f.text))
}

func (d *driver) load(name string) (*content, error) {
	root, err := os.OpenRoot(d.setting.Folder)
	if err != nil {
		return nil, errors.New("the private folder is gone")
	}
	defer root.Close()
	// A program may announce a file by its full path.
	for _, folder := range []string{d.setting.Folder, realPath(d.setting.Folder)} {
		name = strings.TrimPrefix(name, folder+"/")
	}
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, errors.New("it is no plain file")
	}
	opened, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if info.IsDir() {
		names, err := opened.Readdirnames(0)
		slices.Sort(names)
		text := strings.Join(names, "\n")
		return &content{text: text, size: len(text)}, err
	}
	data, err := io.ReadAll(io.LimitReader(opened, maxOutput))
	return &content{string(data), info.Size() > maxOutput, int(info.Size())}, err
}

func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}
