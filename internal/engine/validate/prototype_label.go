package validate

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

var prototypeLabelMissing = rules.Critical("contract.prototype-label-missing", "info lacks x-prototype: true.",
	"The label keeps an unreviewed contract from being taken for a final one. Add `x-prototype: true` to `info`; this cannot be "+
		"waived.")

// Other tools match this message, so its wording is fixed.
const prototypeMessage = "Contract is missing info.x-prototype: true. This label is required until a human reviewer validates " +
	"the contract's semantic correctness. Do not distribute this contract without the PROTOTYPE label."

func checkPrototypeLabel(_ context.Context, pass *check.Pass, j *job) error {
	info := j.contract.Root.Get("info")
	label := info.Get("x-prototype")
	if isTrue, _ := label.Bool(); isTrue {
		pass.Evidence("info.x-prototype is true")
		return nil
	}
	finding := &pb.Finding{
		Message: prototypeMessage, Remedy: "Add x-prototype: true under info." + spellingHint(info, "x-prototype"),
		Subjects: []string{"info.x-prototype"}, Location: j.keyOrRoot("info"),
	}
	pass.Evidence("info has no key x-prototype")
	if label.Exists() {
		finding.Remedy, finding.Location = "Set x-prototype to the boolean true, without quotes.", label.Location()
		pass.Evidence("info.x-prototype is %s", label.Describe())
	}
	pass.Report(prototypeLabelMissing, finding)
	return nil
}
