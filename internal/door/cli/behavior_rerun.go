package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/behavior/contract"
)

// chooseFailed limits the run to what did not pass in an earlier report.
func (f *behaviorFlags) chooseFailed(ctx context.Context, in *behaviorInputs) error {
	report, err := readBehaviorReport(f.rerunFailed)
	if err != nil {
		return err
	}
	if in.read = append(in.read, f.rerunFailed); len(in.GetOnly()) == 0 {
		if in.Only = render.Unpassed(report); len(in.GetOnly()) > 0 {
			in.Only = append(in.Only, render.Unproven(report)...) // Or the rerun would pass outright.
		}
	}
	passing := []pb.Verdict{pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS}
	switch {
	case len(in.GetOnly()) == 0 && !slices.Contains(passing, report.GetVerdict()):
		return exit{exitBlocked, "nothing to rerun: " + f.rerunFailed + " is no pass, but no clause in it failed or was blocked"}
	case len(in.GetOnly()) == 0 || f.contract != "" || f.openapi != "" || f.request != "":
		return nil
	case report.GetBehavior() == nil:
		return refuse("%s: does not say which contract was run; name it too, or rerun from a report of --format json", f.rerunFailed)
	}
	return f.repeat(ctx, in, report.GetBehavior())
}

// repeat takes the contract and the target from a report. A contract that the
// user wrote is read again: it may have been mended, and the report's copy is masked.
func (f *behaviorFlags) repeat(ctx context.Context, in *behaviorInputs, earlier *pb.BehaviorDetails) error {
	if f.contract = earlier.GetContract().GetPath(); earlier.GetContractDrafted() {
		in.Basis, in.repeatsDraft = &pb.ValidateBehaviorRequest_Contract{Contract: earlier.GetContract()}, true
		in.AuthEnv, in.Persistent = "", false // The draft has them written in.
	}
	in.ReadOnly = in.GetReadOnly() || earlier.GetReadOnly()
	in.Exclude = append(in.Exclude, earlier.GetExcluded()...)
	var written *pb.Target
	if parsed, err := contract.Parse(ctx, earlier.GetContract()); err == nil {
		written = parsed.Target
	}
	// Where the target differs from the contract's, a flag chose it.
	ran := earlier.GetTarget()
	if ran.GetType() != written.GetType() {
		in.Type = cmp.Or(in.GetType(), ran.GetType())
	}
	if ran.GetUrl() != written.GetUrl() {
		in.Url = cmp.Or(in.GetUrl(), ran.GetUrl())
	}
	if ran.GetLaunch() != written.GetLaunch() && !earlier.GetContractDrafted() {
		in.Launch = cmp.Or(in.GetLaunch(), ran.GetLaunch())
	}
	if strings.Contains(in.GetUrl()+in.GetLaunch(), redact.Mask) {
		return refuse("%s: has a secret masked in its target; give --url or --launch again", f.rerunFailed)
	}
	return nil
}

// readBehaviorReport reads either JSON form. The orchestrators' gives only the verdict and the statuses.
func readBehaviorReport(path string) (*pb.Report, error) {
	text, err := readSavedJSON(path)
	if err != nil {
		return nil, err
	}
	var summary render.BehaviorSummary
	if json.Unmarshal(text, &summary) == nil && summary.OverallBehavior != "" {
		return summary.Statuses(), nil
	}
	report := &pb.Report{}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, report); err != nil || report.GetBehavior() == nil {
		return nil, refuse("%s: is not a report of `referee behavior` with --format json or %s", path, render.BehaviorFormat)
	}
	return report, nil
}
