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
	// Run reports what it finds to the pass. An error is a breakdown of
	// Referee or a cancellation, never a defect of the input.
	Run func(ctx context.Context, pass *Pass, in In) error
}

// Rule is one kind of finding.
type Rule struct {
	// ID is public, like a check's.
	ID       string
	Severity pb.Severity
	// Summary says in a sentence what a finding of this rule means.
	Summary string
}

// Short names for a rule's severity.
const (
	Critical = pb.Severity_SEVERITY_CRITICAL
	Error    = pb.Severity_SEVERITY_ERROR
	Warning  = pb.Severity_SEVERITY_WARNING
	Note     = pb.Severity_SEVERITY_NOTE
)

// Finding stamps a finding with the rule's id and severity.
func (r Rule) Finding(finding *pb.Finding) *pb.Finding {
	finding.Rule, finding.Severity = r.ID, r.Severity
	return finding
}

// Fails reports whether a finding fails its check.
func Fails(finding *pb.Finding) bool {
	return finding.GetSeverity() == Critical || finding.GetSeverity() == Error
}

// Pass collects the result of one run of one check.
type Pass struct {
	result *pb.CheckResult
	events *Stream
	// account holds each item of the check's scope, with nil for one that it judged.
	account map[itemKey]*pb.Omission
}

// Report adds a finding.
func (p *Pass) Report(rule Rule, finding *pb.Finding) {
	p.result.Findings = append(p.result.Findings, rule.Finding(finding))
}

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
	p.events.progress(p.result.GetId(), fmt.Sprintf(format, args...))
}

// Block says that the check applies but could not be done, or not wholly, and
// why. A failing finding still makes it fail.
func (p *Pass) Block(format string, args ...any) {
	p.result.Status = pb.Status_STATUS_BLOCKED
	p.Evidence(format, args...)
}

// Skip says that the check does not apply, and why.
func (p *Pass) Skip(format string, args ...any) {
	p.result.Status = pb.Status_STATUS_SKIP
	p.Evidence(format, args...)
}
