package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
)

// checkOutputs refuses, before the target is touched, what could not be written afterwards.
func (f *behaviorFlags) checkOutputs(c *call, in *inputs.BehaviorCall) error {
	if f.Assist {
		return f.checkCopy(c, in)
	}
	for _, input := range append(in.Read, strings.Fields(f.Launch)...) {
		if workspace.SameFile(f.saveContract, input) {
			return refusal.Invalid("the contract would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	if err := outputs.CheckDraft(f.saveContract, c.force); err != nil {
		return err
	}
	if err := outputs.CheckFile("save-contract", f.saveContract); err != nil {
		return err
	}
	if err := outputs.CheckFolder("evidence", f.evidence); err != nil || c.force {
		return err
	}
	return outputs.CheckEvidence(f.evidence)
}

// deliver prints the report even if a file cannot be written.
func (f *behaviorFlags) deliver(c *call, report *pb.Report) error {
	var saveErr, evidenceErr error
	if f.saveContract != "" {
		saveErr = outputs.SaveDraft(c.ctx, f.saveContract, report, c.force)
	}
	if f.evidence != "" {
		evidenceErr = outputs.WriteEvidence(f.evidence, report, c.force)
	}
	if err := c.printDespite(report, cmp.Or(saveErr, evidenceErr)); err != nil {
		return err
	}
	if f.saveContract != "" {
		c.tell("Contract saved: " + f.saveContract)
	} else if c.format == "text" && (f.OpenAPI != "" || f.Request != "") && report.GetVerdict() != pb.Verdict_VERDICT_PASS {
		c.tell("To read and edit the contract, add: --save-contract FILE")
	}
	if f.evidence != "" {
		c.tell("Evidence: " + f.evidence)
	}
	return exitFor(report)
}

// copyPath is where the contract with a model's steps goes.
func (f *behaviorFlags) copyPath() string {
	return cmp.Or(f.saveContract, strings.TrimSuffix(f.Contract, filepath.Ext(f.Contract))+".assisted.md")
}

// checkCopy refuses to replace an input, or anything but a copy that nobody has edited.
func (f *behaviorFlags) checkCopy(c *call, in *inputs.BehaviorCall) error {
	path := f.copyPath()
	for _, input := range append(in.Read, f.Contract) {
		if workspace.SameFile(path, input) {
			return refusal.Invalid("the copy would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	if err := outputs.CheckCopy(path, c.force); err != nil {
		return err
	}
	if workspace.IsFolder(path) {
		return refusal.Invalid("--save-contract takes a file, and %s is a folder", path)
	}
	return nil
}

// deliverCopy prints the report even if the copy cannot be written.
func (f *behaviorFlags) deliverCopy(c *call, in *inputs.BehaviorCall, report *pb.Report) error {
	assisted := report.GetBehavior().GetAssistedContract()
	var saveErr error
	if assisted != nil {
		saveErr = outputs.SaveCopy(c.ctx, f.copyPath(), in.GetContract(), assisted, c.force)
	}
	if err := c.printDespite(report, saveErr); err != nil {
		return err
	}
	if assisted != nil {
		c.tell("Review the drafted steps, and then run: referee behavior " + outputs.ShellWord(f.copyPath()))
		if !workspace.SameFile(filepath.Dir(f.copyPath()), filepath.Dir(f.Contract)) {
			c.tell("The copy is in another folder, from which its launch command and fixtures will be looked for.")
		}
	}
	return exitFor(report)
}
