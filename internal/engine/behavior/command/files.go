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
	"strings"
	"syscall"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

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
