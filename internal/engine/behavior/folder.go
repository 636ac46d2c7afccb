package behavior

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// openFolder makes the private folder, with the contract and the fixtures that it allows.
func (j *job) openFolder() (release func(), err error) {
	folder, err := scratch.New(scratch.Behavior)
	if err != nil {
		return nil, err
	}
	j.setting.Folder, release = folder.Dir, folder.Remove
	if err = j.furnish(); err != nil {
		release()
	}
	return release, err
}

func (j *job) furnish() error {
	root, err := os.OpenRoot(j.setting.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range j.contract.Fixtures {
		if !filepath.IsLocal(name) {
			return refusal.In(refusal.DocumentMalformed, j.document.GetPath(), "the fixture %s is not inside the contract's folder", name)
		}
	}
	for _, file := range j.request.GetFiles() {
		// A run that has stopped must not hold the source that stopped it.
		if name := openapi.CleanPath(file.GetPath()); j.stop == "" && j.allows(name) {
			if err := j.place(root, name, file); err != nil {
				return refusal.In(refusal.RequestInvalid, name, "the fixture cannot be placed: %v", err)
			}
		}
	}
	j.noteMissing(root)
	return root.WriteFile(draftName, []byte(j.maskedContract()), 0o600)
}

// allows reports whether a file is a fixture, or lies in a folder that is one.
func (j *job) allows(name string) bool {
	return slices.ContainsFunc(j.contract.Fixtures, func(fixture string) bool {
		return name == fixture || strings.HasPrefix(name, fixture+"/")
	})
}

func (j *job) place(root *os.Root, name string, file *pb.Document) error {
	content := file.GetData()
	if content == nil {
		content = []byte(file.GetText())
	}
	for _, value := range j.request.GetEnv() {
		if j.setting.Secrets.Known(value) != value && strings.Contains(string(content), value) {
			content = []byte(j.setting.Secrets.Known(string(content)))
		}
	}
	return cmp.Or(root.MkdirAll(path.Dir(name), 0o700), root.WriteFile(name, content, 0o600))
}

// noteMissing blocks each clause that names a fixture or a variable which was not supplied, before it has done half of its steps.
func (j *job) noteMissing(root *os.Root) {
	absent := slices.DeleteFunc(slices.Clone(j.contract.Fixtures), func(name string) bool {
		_, err := root.Stat(name)
		return err == nil
	})
	for _, c := range j.clauses {
		for _, s := range c.steps {
			if at := slices.IndexFunc(absent, func(name string) bool { return strings.Contains(s.Text, name) }); at >= 0 {
				c.missing = "the fixture " + absent[at] + " is missing"
			}
			for _, name := range variablesOf(s) {
				if _, isNamed := slices.BinarySearch(j.contract.Variables, name); isNamed && j.setting.Env[name] == "" {
					c.missing = "the environment variable " + name + " is not set"
				}
			}
		}
	}
}

// variablesOf lists the environment variables in a step's placeholders, and those that a shell would fill in.
func variablesOf(s *step.Step) []string {
	names := step.EnvNames(s.Text)
	if s.Uses()&step.Commands != 0 {
		os.Expand(s.Text, func(name string) string {
			names = append(names, name)
			return ""
		})
	}
	return names
}
