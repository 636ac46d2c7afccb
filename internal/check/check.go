// Package check holds what all engines share: a check as a value, the driver
// that runs checks, the account, verdicts, fingerprints and the stream of events.
package check

import (
	"context"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Check is one named judgement of an input of type In.
type Check[In any] struct {
	// ID is public: programs select and recognise the check by it.
	ID    string
	Step  string
	Title string
	// Needs holds the ids of the checks whose work it cannot do without. Choosing it chooses them.
	Needs []string
	// Facts names what it reads of each source file. The engine makes those that its chosen checks name, once.
	Facts []Fact
	// Waivable says that a comment in the code may set one of its findings aside.
	Waivable bool
	// KnowsOldDebt says that a finding which the base has too is no fault of the change.
	KnowsOldDebt bool
	// IsLast makes it wait for the checks before it, whose results its pass then has.
	IsLast bool
	// Accepted holds the fingerprints of the findings that a person has accepted.
	Accepted []string
	// Run reports what it finds to the pass. An error is a breakdown of
	// Referee or a cancellation, never a defect of the input.
	Run func(ctx context.Context, pass *Pass, in In) error
}

// Fact is a kind of thing that is read from each source file. The package code/facts has them.
type Fact interface{ FactName() string }

// Pass collects the result of one run of one check.
type Pass struct {
	result *pb.CheckResult
	events *Stream
	// Earlier holds the results and the account so far, for a check that IsLast.
	Earlier *pb.Report
	// account holds each item of the check's scope, with nil for one that it judged.
	account map[itemKey]*pb.Omission
	// adopted holds findings that another run has settled.
	adopted []*pb.Finding
}

// Report adds a finding.
func (p *Pass) Report(rule Rule, finding *pb.Finding) {
	p.result.Findings = append(p.result.Findings, rule.Finding(finding))
}

// Adopt adds a finding of another engine's report. It keeps its fingerprint, so one acceptance holds for both.
func (p *Pass) Adopt(finding *pb.Finding) { p.adopted = append(p.adopted, finding) }

// Attach adds longer evidence, which the caller has masked.
func (p *Pass) Attach(attachment *pb.Attachment) {
	p.result.Attachments = append(p.result.Attachments, attachment)
}

// Revise lets a wrapper of a check change what the check reported and said.
func (p *Pass) Revise(revise func(result *pb.CheckResult)) { revise(p.result) }

// Findings counts what has been reported so far.
func (p *Pass) Findings() int { return len(p.result.GetFindings()) }

// Evidence says on one line what was counted or seen.
func (p *Pass) Evidence(format string, args ...any) {
	p.result.Evidence = fmt.Sprintf(format, args...)
}

// Measure records the check's figure, and gives it in the form for evidence.
func (p *Pass) Measure(count, total int) string {
	p.result.Ratio = &pb.Ratio{Count: int32(count), Total: int32(total)}
	return FormatRatio(p.result.GetRatio())
}

// Progress tells whoever follows the run what the check is doing.
func (p *Pass) Progress(format string, args ...any) {
	p.events.Progress(p.result.GetId(), fmt.Sprintf(format, args...))
}

// Block says that the check applies but could not be done, or not wholly, and
// why. A failing finding still makes it fail.
func (p *Pass) Block(format string, args ...any) {
	p.result.Status = pb.Status_STATUS_BLOCKED
	p.Evidence(format, args...)
}

// Skip says that the check does not apply, and why.
func (p *Pass) Skip(format string, args ...any) {
	p.result.Status, p.result.SkipReason = pb.Status_STATUS_SKIP, pb.SkipReason_SKIP_REASON_NOT_APPLICABLE
	p.Evidence(format, args...)
}

// SkipUnchosen says that the caller left the check out.
func (p *Pass) SkipUnchosen() {
	p.Skip("not chosen")
	p.result.SkipReason = pb.SkipReason_SKIP_REASON_NOT_CHOSEN
}
