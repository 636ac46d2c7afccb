package assist

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Generator derives contracts by rules and pins alone.
type Generator func(context.Context, *pb.GenerateContractsRequest, *check.Stream) (*pb.Report, error)

// Generate turns the request's answers and then the model's into pins, and generates with them. The model may be nil.
// The generator is given nothing else of an answer, so the saved pins give the same files again.
func Generate(
	ctx context.Context, m *Model, request *pb.GenerateContractsRequest, events *check.Stream, generate Generator,
) (*pb.Report, error) {
	request = proto.CloneOf(request)
	answers, caller := request.GetAnswers(), cmp.Or(request.GetAnsweredBy(), "an API client")
	request.Assist, request.Answers = false, nil
	var told notices
	var merged *pb.Document
	// round generates with the pins so far, and adds to them what is then proposed.
	round := func(by *Model, propose func(*proposer, *pb.Report) error) error {
		report, err := generate(ctx, request, nil)
		if err != nil {
			return err
		}
		p, existing := newProposer(by, report.GetGeneration().GetSource(), &told), pins.Choose(request.GetPins(), request.GetFiles())
		// Pins that cannot take an answer are refused before it is paid for.
		if _, err := pins.WithProposals(ctx, existing, p.src); err != nil {
			return err
		}
		if err := propose(p, report); err != nil || !p.conclude() {
			return err
		}
		merged, err = pins.WithProposals(ctx, existing, p.src)
		request.Pins = merged
		return err
	}
	if answers != nil {
		if !isShortLine(caller) {
			return nil, refusal.Invalid("answered_by must be one short line")
		}
		if err := round(&Model{name: redact.Text(caller)}, func(p *proposer, _ *pb.Report) error { return p.takeCallers(answers) }); err != nil {
			return nil, err
		}
	}
	if m != nil {
		if err := round(m, func(p *proposer, byRules *pb.Report) error { return p.askModel(ctx, request, byRules) }); err != nil {
			return nil, err
		}
	}
	report, err := generate(ctx, request, events)
	if err != nil {
		return nil, err
	}
	if details := report.GetGeneration(); details != nil {
		details.Pins = merged
	}
	report.Notices = append(report.Notices, told.settled()...)
	return report, nil
}

func (p *proposer) takeCallers(answers *pb.Answers) error {
	if p.src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE {
		return refusal.Invalid("answers do not apply to a use case, whose interactions give its operations")
	}
	p.mayReplace = true
	p.take(answers)
	return nil
}

// conclude tells what was kept, and reports whether that is anything.
func (p *proposer) conclude() bool {
	p.settleTypes()
	var kept []string
	if len(p.pinned) > 0 {
		kept = append(kept, check.Count(len(p.pinned), "pin"))
	}
	if len(p.shaped) > 0 {
		kept = append(kept, check.Count(len(p.shaped), "schema"))
	}
	if len(kept) > 0 {
		p.told.add(proposed, "Review them in "+pins.FileName+".", "%s proposed %s.", p.name, strings.Join(kept, " and "))
	}
	return len(kept) > 0
}

// hasStaleSchema reports whether an entity has lost a model's schema because its text changed.
func (p *proposer) hasStaleSchema(report *pb.Report) bool {
	return slices.ContainsFunc(lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings), func(finding *pb.Finding) bool {
		entity := p.entities[pins.EntityKey(strings.Join(finding.GetSubjects(), " "))]
		return pins.IsStale(finding) && entity != nil && entity.GetSchema() == nil
	})
}
