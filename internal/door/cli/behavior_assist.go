package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/contract"
)

// copyPath is where the contract with a model's steps goes.
func (f *behaviorFlags) copyPath() string {
	return cmp.Or(f.saveContract, strings.TrimSuffix(f.contract, filepath.Ext(f.contract))+".assisted.md")
}

// checkCopy refuses to replace an input, or anything but a copy that nobody has edited.
func (f *behaviorFlags) checkCopy(c *call, in *behaviorInputs) error {
	path := f.copyPath()
	for _, input := range append(in.read, f.contract) {
		if workspace.SameFile(path, input) {
			return refuse("the copy would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	if !c.force && !holdsOnly(path, contract.IsUneditedCopy) {
		return refuse("Referee did not write %s, or it has been edited since; choose another --save-contract, or replace it with --force", path)
	}
	if isFolder(path) {
		return refuse("--save-contract takes a file, and %s is a folder", path)
	}
	return nil
}

// deliverCopy prints the report even if the copy cannot be written.
func (f *behaviorFlags) deliverCopy(c *call, in *behaviorInputs, report *pb.Report) error {
	assisted := report.GetBehavior().GetAssistedContract()
	var saveErr error
	if assisted != nil {
		saveErr = f.saveCopy(c, in, assisted)
	}
	if err := cmp.Or(c.print(report), saveErr); err != nil {
		return err
	}
	if assisted != nil {
		c.tell("Review the drafted steps, and then run: referee behavior " + shellWord(f.copyPath()))
		if !workspace.SameFile(filepath.Dir(f.copyPath()), filepath.Dir(f.contract)) {
			c.tell("The copy is in another folder, from which its launch command and fixtures will be looked for.")
		}
	}
	return exitFor(report)
}

func (f *behaviorFlags) saveCopy(c *call, in *behaviorInputs, assisted *pb.Document) error {
	text, err := contract.AssistedCopy(c.ctx, in.GetContract(), assisted)
	if err != nil {
		return err
	}
	// The model may have taken minutes, in which someone may have edited the last copy.
	if err := f.checkCopy(c, in); err != nil {
		return err
	}
	assisted.Path = f.copyPath()
	return workspace.Write(f.copyPath(), text)
}
