package feature

import (
	"context"
	"errors"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var operationUnserved = rules.Error("check.operation-unserved", "The feature's contract has an operation that no route serves.",
	"The contract promises something that the code does not have. Add the route, or correct its method or path.")

// unsound holds the rules of validation by which a contract cannot be used at all. The others ask for Referee's own
// annotations, or hold the contract to what generation infers, which neither a person's contract nor the code owes.
var unsound = []string{"contract.reference-dangling", "contract.operation-id-repeated"}

// checkContracts judges each contract on substance: it must be sound, and the code must serve it.
func checkContracts(ctx context.Context, pass *check.Pass, j *job) error {
	judged, operations, isDemanded := map[*features.Contract]bool{}, 0, false
	for _, f := range j.Features {
		for _, c := range lists.Filter(f.Contracts, func(c *features.Contract) bool { return !judged[c] }) {
			judged[c], operations = true, operations+len(c.Operations)
			if err := j.validate(ctx, pass, f, c); err != nil {
				return err
			}
			if c.Owners == 1 && (!j.request.GetClaimed() || isClaimed(f)) {
				j.reportUnserved(pass, f, c)
				isDemanded = isDemanded || slices.ContainsFunc(c.Operations, func(o *openapi.Operation) bool { return !o.IsGuess() })
			}
		}
	}
	switch {
	case len(judged) > 0 && j.ties.HandRouter != "":
		pass.Block("%s routes requests by hand, so there is no telling which operations are served", j.ties.HandRouter)
	case isDemanded && j.ties.IsUnknown && !j.ties.Server.HasUnread():
		pass.Block("%s, so there is no telling which operations are served", j.ties.Unread)
	case len(judged) == 0:
		pass.Skip("there is none, so the code's %s serve", check.Count(len(j.ties.Server.Endpoints), "route"))
	default:
		pass.Evidence("%s with %s", check.Count(len(judged), "contract"), check.Count(operations, "operation"))
	}
	return nil
}

func (j *job) validate(ctx context.Context, pass *check.Pass, f *features.Feature, c *features.Contract) error {
	if c.Root.Get("swagger").Exists() {
		return nil // Validation is of OpenAPI 3. The routes and the probes still hold the code to it.
	}
	contract, files := j.documentsOf(ctx, c)
	report, err := j.Validate(ctx, &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: contract}, Files: files, Pins: f.Pins,
		SourceInput:  &pb.ValidateContractRequest_Source{Source: f.Document},
		MappingInput: &pb.ValidateContractRequest_NoMapping{NoMapping: true},
	}, nil)
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		pass.Forgone(check.FileItem(c.Path), pb.Reason_REASON_MALFORMED, refused.Message, "Run `referee validate` on it.")
		return nil
	}
	for _, finding := range lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings) {
		if finding.GetRule() == "contract.not-conformant" {
			finding.Severity = check.Warning
		} else if !slices.Contains(unsound, finding.GetRule()) {
			continue
		}
		pass.Adopt(finding)
	}
	return err
}

// documentsOf gives a contract's file, and those that its references lead to.
func (j *job) documentsOf(ctx context.Context, c *features.Contract) (contract *pb.Document, files []*pb.Document) {
	contract, _ = j.code.Document(c.Path)                     // It has been read, and one that is gone since is refused as missing.
	files, _ = openapi.Gather(ctx, contract, j.code.Document) // So has each of these.
	return contract, files
}

// reportUnserved leaves to its row an operation that a requirement names. One that generation only guessed is not demanded.
func (j *job) reportUnserved(pass *check.Pass, f *features.Feature, c *features.Contract) {
	for _, o := range j.ties.SurfaceOf(f).Operations {
		isOfRow := slices.ContainsFunc(j.rows, func(r *row) bool { return slices.Contains(r.tie.Operations, o) })
		if o.IsUnserved() && !isOfRow && slices.Contains(c.Operations, o.Documented) && !o.IsGuess() {
			pass.Report(operationUnserved, &pb.Finding{
				Message: fmt.Sprintf("No route serves %s.", o.Route), Remedy: "Add the route, or take the operation out of the contract.",
				Subjects: []string{o.Route}, Location: o.At,
			})
		}
	}
}
