package inputs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
)

// The errors for an earlier report in which no clause failed or was blocked.
var (
	ErrAllPassed     = errors.New("the report is a pass")
	ErrNoClauseFails = errors.New("the report is no pass, but no clause in it failed or was blocked")
)

// chooseFailed limits the run to what did not pass in an earlier report.
func (in *BehaviorCall) chooseFailed(ctx context.Context, args *Behavior) error {
	report, err := readBehaviorReport(args.RerunFailed)
	if err != nil {
		return err
	}
	if in.Read = append(in.Read, args.RerunFailed); len(in.GetOnly()) == 0 {
		if in.Only = render.Unpassed(report); len(in.GetOnly()) > 0 {
			in.Only = append(in.Only, render.Unproven(report)...) // Or the rerun would pass outright.
		}
	}
	in.repeatSpec(args, report.GetBehavior())
	passing := []pb.Verdict{pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS}
	switch {
	case len(in.GetOnly()) == 0 && !slices.Contains(passing, report.GetVerdict()):
		return ErrNoClauseFails
	case len(in.GetOnly()) == 0:
		return ErrAllPassed
	case args.Contract != "" || args.OpenAPI != "" || args.Request != "", args.HasSpec() && report.GetBehavior() == nil:
		return nil
	case report.GetBehavior() == nil:
		return refusal.Invalid("%s: does not say which contract was run; name it too, or rerun from a report of --format json", args.RerunFailed)
	}
	return in.repeat(ctx, args, report.GetBehavior())
}

// repeat takes the contract and the target from a report. A contract that the
// user wrote is read again: it may have been mended, and the report's copy is masked.
func (in *BehaviorCall) repeat(ctx context.Context, args *Behavior, earlier *pb.BehaviorDetails) error {
	if args.Contract = earlier.GetContract().GetPath(); earlier.GetContractDrafted() {
		in.Basis, in.repeatsDraft = &pb.ValidateBehaviorRequest_Contract{Contract: earlier.GetContract()}, true
		in.AuthEnv, in.Persistent = "", false // The draft has them written in.
	}
	in.ReadOnly = in.GetReadOnly() || earlier.GetReadOnly()
	in.Exclude = append(in.Exclude, earlier.GetExcluded()...)
	var written *pb.Target
	if parsed, err := behaviordoc.Parse(ctx, earlier.GetContract()); err == nil {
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
		return refusal.Invalid("%s: has a secret masked in its target; give --url or --launch again", args.RerunFailed)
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
		return nil, refusal.Invalid("%s: is not a report of `referee behavior` with --format json or %s", path, render.BehaviorFormat)
	}
	return report, nil
}
