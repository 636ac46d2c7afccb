package gate

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

// askAboutUnprovenOutputs is for the stubs in new files whose generator has only the word of the same change.
func (j *job) askAboutUnprovenOutputs(ctx context.Context, pass *check.Pass) {
	var generated []string
	for _, file := range j.inScope() {
		if file.Generator != "" {
			generated = append(generated, file.Path)
		}
	}
	for _, name := range j.code.UnprovenOutputs(ctx, generated) {
		text, _ := j.code.Read(name) // It was read for its header a moment ago.
		file := syntax.Parse(name, text)
		file.IsGenerated = false
		for _, stub := range stubs.Blocking(stubs.Scan(file), facts.Stubs.All(j.facts)) {
			if at := stub.GetLocation(); !j.code.HoldsTemplateOf(name, int(at.GetLine()), int(at.GetEndLine())) {
				question := j.askAboutCode(stub, "marks the file as generated, by a tool that only the change itself names")
				pass.Revise(func(result *pb.CheckResult) {
					if result.Findings = append(result.Findings, question); result.GetStatus() == pb.Status_STATUS_SKIP {
						result.Status = pb.Status_STATUS_UNSPECIFIED
					}
				})
			}
		}
	}
}
