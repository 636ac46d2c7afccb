package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/contract"
)

// checkOutputs refuses, before the target is touched, what could not be written afterwards.
func (f *behaviorFlags) checkOutputs(c *call, in *behaviorInputs) error {
	if f.assist {
		return f.checkCopy(c, in)
	}
	for _, input := range append(in.read, strings.Fields(f.launch)...) {
		if workspace.SameFile(f.saveContract, input) {
			return refuse("the contract would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	if err := c.checkDraft(f.saveContract); err != nil {
		return err
	}
	if err := checkOutputFile("save-contract", f.saveContract); err != nil {
		return err
	}
	if err := checkOutputFolder("evidence", f.evidence); err != nil || c.force {
		return err
	}
	return checkEvidence(f.evidence)
}

// saveDraft writes the contract that Referee drafted, and points the report at that file.
func saveDraft(c *call, path string, report *pb.Report) error {
	if err := c.checkDraft(path); err != nil {
		return err
	}
	details := report.GetBehavior()
	text, err := relocate(c.ctx, details.GetContract(), filepath.Dir(path))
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
	draft, err := contract.Parse(ctx, document)
	if err != nil {
		return "", err
	}
	if draft.OpenAPI != "" && !filepath.IsAbs(draft.OpenAPI) {
		draft.OpenAPI = filepath.ToSlash(filepath.Join(back, draft.OpenAPI))
	}
	if launch := draft.Target.GetLaunch(); launch != "" {
		draft.Target.Launch = "cd " + shellWord(filepath.ToSlash(back)) + " && " + launch
	}
	return draft.Markdown(), nil
}

// wayBack makes a folder, and gives the path from it to the working folder. Links are followed, as ".." would.
func wayBack(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", refuse("--save-contract: %v", err)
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

func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t'\"\\$`&|;<>()*?[]#~!{}") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
