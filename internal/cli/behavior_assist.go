package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/behavior/contract"
	"github.com/specreferee/referee/internal/workspace"
)

// copyPath is where the contract with a model's steps goes.
func (f *behaviorFlags) copyPath() string {
	return cmp.Or(f.saveContract, strings.TrimSuffix(f.contract, filepath.Ext(f.contract))+".assisted.md")
}

// checkCopy refuses to replace an input, or anything but a copy that nobody has edited.
func (f *behaviorFlags) checkCopy(in *behaviorInputs) error {
	path := f.copyPath()
	for _, input := range append(in.read, f.contract) {
		if workspace.SameFile(path, input) {
			return refuse("the copy would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	existing, err := workspace.Read(path)
	if workspace.IsMissing(err) {
		return nil
	} else if err != nil {
		return err
	}
	if text, _ := workspace.Text(existing); !contract.IsUneditedCopy(text) {
		return refuse("Referee did not write %s, or it has been edited since; move it, or choose another --save-contract", path)
	}
	return nil
}

// deliverCopy prints the report even if the copy cannot be written.
func (f *behaviorFlags) deliverCopy(c *call, in *behaviorInputs, report *pb.Report) error {
	assisted := report.GetBehavior().GetAssistedContract()
	var saveErr error
	if assisted != nil {
		saveErr = f.saveCopy(c.ctx, in, assisted)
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

func (f *behaviorFlags) saveCopy(ctx context.Context, in *behaviorInputs, assisted *pb.Document) error {
	text, err := contract.AssistedCopy(ctx, in.GetContract(), assisted)
	if err != nil {
		return err
	}
	// The model may have taken minutes, in which someone may have edited the last copy.
	if err := f.checkCopy(in); err != nil {
		return err
	}
	assisted.Path = f.copyPath()
	return workspace.Write(f.copyPath(), text)
}
