package outputs

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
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
	details.Contract = workspace.TextDocument(path, text)
	for _, clause := range details.GetClauses() {
		clause.Location = &pb.Location{Path: path, Line: clause.GetLocation().GetLine()}
	}
	for _, omission := range report.GetAccount().GetOmissions() {
		if omission.GetKind() == pb.ItemKind_ITEM_KIND_CLAUSE {
			omission.Location = &pb.Location{Path: path, Line: omission.GetLocation().GetLine()}
		}
	}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			finding.Location = &pb.Location{Path: path, Line: finding.GetLocation().GetLine()}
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
