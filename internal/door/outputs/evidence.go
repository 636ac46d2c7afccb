package outputs

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/refusal"
)

// evidenceRecord is the file, in a folder of evidence, that holds the digest of each file that Referee wrote there.
const evidenceRecord = ".referee-evidence.json"

var evidenceName = lazy.Regexp(`^(?:setup|task|behavior|probe)-\d+(?:\.txt|-\d+\.png)$`)

func evidenceDigest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func readEvidenceRecord(folder fs.FS) map[string]string {
	var digests map[string]string
	content, _ := fs.ReadFile(folder, evidenceRecord) // Without a record, every file counts as a person's.
	if json.Unmarshal(content, &digests) != nil || digests == nil {
		return map[string]string{}
	}
	return digests
}

// CheckEvidence refuses a folder in which a file that a run may write holds someone's work.
func CheckEvidence(folder string) error {
	entries, _ := os.ReadDir(folder) // What is not there has nothing to lose.
	if len(entries) == 0 {
		return nil
	}
	digests := readEvidenceRecord(os.DirFS(folder))
	for _, entry := range entries {
		if !evidenceName().MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if content, err := os.ReadFile(path); err != nil || evidenceDigest(content) != digests[entry.Name()] {
			return refusal.Invalid("Referee did not write %s, or it has been edited since; move it, choose another --evidence, or give --force",
				path)
		}
	}
	return nil
}

// WriteEvidence keeps every attachment where only the user can read it.
func WriteEvidence(folder string, report *pb.Report, force bool) error {
	if !force {
		if err := CheckEvidence(folder); err != nil {
			return err
		}
	}
	if err := writePrivately(folder, report); err != nil {
		return refusal.Invalid("--evidence: %v", err)
	}
	return nil
}

func writePrivately(folder string, report *pb.Report) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	// A folder that already holds something keeps the mode that its owner gave it.
	if entries, err := os.ReadDir(folder); err == nil && len(entries) == 0 {
		_ = os.Chmod(folder, 0o700) // It may be another user's, and the files are private anyway.
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	digests := readEvidenceRecord(root.FS())
	var failures []error
	for _, result := range report.GetChecks() {
		for _, attachment := range result.GetAttachments() {
			document := attachment.GetDocument()
			content := []byte(cmp.Or(document.GetText(), string(document.GetData())))
			digests[document.GetPath()] = evidenceDigest(content)
			failures = append(failures, root.WriteFile(document.GetPath(), content, 0o600))
		}
	}
	record, _ := json.MarshalIndent(digests, "", "  ") // Texts always marshal.
	return errors.Join(append(failures, root.WriteFile(evidenceRecord, append(record, '\n'), 0o600))...)
}
