package cli

import (
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
)

// checkSteps refuses, before the work, a steps file that could not be written after it.
func (f *behaviorFlags) checkSteps(c *call, in *inputs.BehaviorCall) error {
	switch {
	case f.skeleton && (in.StepsPath == "" || f.Assist):
		return refusal.Invalid("--skeleton outlines the steps that a run finds lacking, so it takes a spec, and no --assist")
	case f.Assist && in.StepsPath != "" && f.saveContract != "":
		return refusal.Invalid("with a spec, --assist saves its steps in %s, so it takes no --save-contract", in.StepsPath)
	case (f.skeleton || f.Assist) && in.StepsPath != "":
		if err := outputs.CheckWritable(filepath.Dir(in.StepsPath)); err != nil {
			return err
		}
	}
	return c.reads(append([]*pb.Document{in.GetSource(), in.GetSteps()}, in.GetFeatures()...)...)
}

// deliverSteps saves a model's steps, and prints the report even if that fails.
func deliverSteps(c *call, in *inputs.BehaviorCall, report *pb.Report) error {
	drafts := outputs.DraftsIn(report)
	if len(drafts) == 0 {
		return c.conclude(report, nil)
	}
	return c.conclude(report, outputs.SaveSteps(c.ctx, in.StepsPath, in.ValidateBehaviorRequest, drafts),
		"Review the drafted steps in "+in.StepsPath+", and then run again without --assist.")
}

// outline saves a skeleton of the steps that are lacking, or says how to get one.
func (f *behaviorFlags) outline(c *call, report *pb.Report) (lines []string, err error) {
	drafts := outputs.Skeleton(report)
	switch {
	case len(drafts) == 0 || f.call == nil:
		return nil, nil
	case f.skeleton:
		return []string{"Steps to fill in: " + f.call.StepsPath}, outputs.SaveSteps(c.ctx,
			f.call.StepsPath, f.call.ValidateBehaviorRequest, drafts)
	case c.format == "text":
		return []string{"To write steps for what was not tried, add: --skeleton"}, nil
	}
	return nil, nil
}
