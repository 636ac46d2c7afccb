package outputs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
)

// CheckDraft refuses to save a drafted contract over a person's work.
func CheckDraft(path string, force bool) error {
	return checkContract(path, force, func(text string) bool { return check.IsUnedited("draft", text) })
}

// CheckCopy refuses to save a contract with a model's steps over a person's work.
func CheckCopy(path string, force bool) error {
	return checkContract(path, force, behaviordoc.IsUneditedCopy)
}

func checkContract(path string, force bool, isUnedited func(text string) bool) error {
	if force || holdsOnly(path, isUnedited) {
		return nil
	}
	return refusal.Invalid("Referee did not write %s, or it has been edited since; "+
		"choose another --save-contract, or replace it with --force", path)
}

// SaveCopy writes the copy of a contract into which a model has drafted steps.
func SaveCopy(ctx context.Context, path string, original, assisted *pb.Document, force bool) error {
	text, err := behaviordoc.AssistedCopy(ctx, original, assisted)
	if err != nil {
		return err
	}
	// The model may have taken minutes, in which someone may have edited the last copy.
	if err := CheckCopy(path, force); err != nil {
		return err
	}
	assisted.Path = path
	return workspace.Write(path, text)
}

// SaveDraft writes the contract that Referee drafted, and points the report at that file.
func SaveDraft(ctx context.Context, path string, report *pb.Report, force bool) error {
	if err := CheckDraft(path, force); err != nil {
		return err
	}
	details := report.GetBehavior()
	text, err := relocate(ctx, details.GetContract(), filepath.Dir(path))
	if err != nil {
		return err
	}
	text = check.Seal("draft", text)
	if err := workspace.Write(path, text); err != nil {
		return err
	}
	draft := details.GetContract().GetPath()
	details.Contract = workspace.TextDocument(path, text)
	moved := func(at *pb.Location) *pb.Location {
		if at.GetPath() != draft { // It is in the spec, its steps or the OpenAPI document.
			return at
		}
		return &pb.Location{Path: path, Line: at.GetLine()}
	}
	for _, clause := range details.GetClauses() {
		clause.Location = moved(clause.GetLocation())
	}
	for _, omission := range report.GetAccount().GetOmissions() {
		omission.Location = moved(omission.GetLocation())
	}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			finding.Location = moved(finding.GetLocation())
		}
	}
	return nil
}

// relocate rewrites a draft, whose paths start at the working folder, for another folder. Every line keeps its number.
func relocate(ctx context.Context, document *pb.Document, folder string) (string, error) {
	back, err := wayBack(folder)
	if err != nil || back == "." {
		return document.GetText(), err
	}
	draft, err := behaviordoc.Parse(ctx, document)
	if err != nil {
		return "", err
	}
	if draft.OpenAPI != "" && !filepath.IsAbs(draft.OpenAPI) {
		draft.OpenAPI = filepath.ToSlash(filepath.Join(back, draft.OpenAPI))
	}
	if launch := draft.Target.GetLaunch(); launch != "" {
		draft.Target.Launch = "cd " + ShellWord(filepath.ToSlash(back)) + " && " + launch
	}
	return draft.Markdown(), nil
}

// wayBack makes a folder, and gives the path from it to the working folder. Links are followed, as ".." would.
func wayBack(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", refusal.Invalid("--save-contract: %v", err)
	}
	ends := []string{folder, "."}
	for i, end := range ends {
		absolute, err := filepath.Abs(end)
		if err != nil {
			return "", err
		}
		if ends[i], err = filepath.EvalSymlinks(absolute); err != nil {
			return "", err
		}
	}
	return filepath.Rel(ends[0], ends[1])
}

// ShellWord quotes a word for a shell, if it needs that.
func ShellWord(word string) string {
	if !strings.ContainsAny(word, " \t'\"\\$`&|;<>()*?[]#~!{}") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// evidenceRecord is the file, in a folder of evidence, that holds the digest of each file that Referee wrote there.
const evidenceRecord = ".referee-evidence.json"

var evidenceName = lazy.Regexp(`^(?:setup|task|behavior|probe|scenario|requirement)(?:-\d+|(?:-[a-z]+)*-[0-9a-f]{8})(?:\.txt|-\d+\.png)$`)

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
