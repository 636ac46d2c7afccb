package behavior

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/refusal"
)

// openFolder makes the private folder, with the contract and the fixtures that it allows.
func (j *job) openFolder() (release func(), err error) {
	folder, err := os.MkdirTemp("", "referee-behavior-")
	if err != nil {
		return nil, err
	}
	j.setting.Folder, release = folder, func() { removeAll(folder) }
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
		for _, file := range j.request.GetFiles() {
			// A fixture may be a folder.
			if own := openapi.CleanPath(file.GetPath()); own == name || strings.HasPrefix(own, name+"/") {
				if err := j.place(root, own, file); err != nil {
					return refusal.In(refusal.RequestInvalid, own, "the fixture cannot be placed: %v", err)
				}
			}
		}
	}
	j.blockOnMissingFixtures(root)
	return root.WriteFile(draftName, []byte(j.maskedContract()), 0o600)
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
	j.setting.Fixtures = append(j.setting.Fixtures, name)
	return cmp.Or(root.MkdirAll(path.Dir(name), 0o700), root.WriteFile(name, content, 0o600))
}

// blockOnMissingFixtures notes, for each clause that names a fixture which was not supplied, that it cannot run.
func (j *job) blockOnMissingFixtures(root *os.Root) {
	for _, name := range j.contract.Fixtures {
		if _, err := root.Stat(name); err == nil {
			continue
		}
		for _, c := range j.clauses {
			for _, s := range c.steps {
				if strings.Contains(s.Text, name) {
					c.missing = name
				}
			}
		}
	}
}

// removeAll also removes what a command left without write permission.
func removeAll(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // If this fails, so does the removal, and there is no more to try.
		}
		return nil
	})
	_ = os.RemoveAll(folder)
}
