package behavior

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// items gives what a clause stands for in the account: itself, and the operation that its text starts with.
func (c *clause) items() []check.Item {
	items := []check.Item{{Kind: check.Clause, Name: c.GetId(), Location: c.GetLocation()}}
	if c.operation.Name != "" {
		items = append(items, c.operation)
	}
	return items
}

// leaveOut records a clause that is not run at the user's word. An operation is judged even if one of its probes is not.
func (c *clause) leaveOut(pass *check.Pass, reason pb.Reason, cause string) {
	for _, item := range c.items() {
		if item.Kind == check.Clause || c.GetKind() != pb.ClauseKind_CLAUSE_KIND_PROBE {
			pass.LeftOut(item, reason, cause)
		}
	}
}

// account records what became of a clause.
func (c *clause) account(pass *check.Pass, j *job, status pb.Status, evidence string) {
	if c == j.clauses[0] {
		// Only a check keeps an account, and these have none of their own.
		for _, other := range j.unchosen {
			other.leaveOut(pass, pb.Reason_REASON_NOT_CHOSEN, "other clauses were chosen")
		}
	}
	switch {
	case c.exclusion != "":
		c.leaveOut(pass, pb.Reason_REASON_EXCLUDED, c.exclusion)
	case c.withheld != "" && j.setting.ReadOnly:
		c.leaveOut(pass, pb.Reason_REASON_NOT_CHOSEN, "the run is read-only")
	case c.withheld != "":
		reason := pb.Reason_REASON_UNSAFE
		if c.withheld == probes.NotReadBack {
			reason = pb.Reason_REASON_UNSUPPORTED
		}
		for _, item := range c.items() {
			pass.Forgone(item, reason, c.withheld, "Write steps in place of its withheld step. "+c.howToExclude())
		}
	case status == pb.Status_STATUS_BLOCKED:
		for _, item := range c.items() {
			pass.Unread(item, c.reasonUnread(j), evidence, c.howToExclude())
		}
	default:
		for _, item := range c.items() {
			pass.Judged(item)
		}
	}
}

func (c *clause) reasonUnread(j *job) pb.Reason {
	saysBlocked := slices.ContainsFunc(c.steps, (*step.Step).Blocks)
	switch {
	case c.GetKind() == pb.ClauseKind_CLAUSE_KIND_UNREAD:
		return pb.Reason_REASON_UNKNOWN_SECTION
	case j.stop != "":
		return pb.Reason_REASON_NOT_REACHED
	case j.request.GetRequest() != "" && (saysBlocked || len(c.steps) == 0):
		return pb.Reason_REASON_NOT_UNDERSTOOD
	case saysBlocked && c.operation.Name != "":
		return pb.Reason_REASON_UNSUPPORTED
	}
	return pb.Reason_REASON_PREREQUISITE
}

func (c *clause) howToExclude() string {
	name := c.GetId()
	// An operation keeps its name when the document grows. A comma would split the flag's value.
	if c.operation.Name != "" && c.GetKind() != pb.ClauseKind_CLAUSE_KIND_PROBE && !strings.ContainsAny(c.operation.Name, `,'"`) {
		name = "'" + c.operation.Name + "'"
	}
	return fmt.Sprintf("To leave it out, give --exclude %s, or move %s under Out Of Scope.", name, c.GetId())
}

// maskAccount takes out of the account the secrets that were learnt after its entries were made.
func (j *job) maskAccount(account *pb.Account) {
	unchosen := map[string]bool{}
	for _, c := range j.unchosen {
		unchosen[c.GetId()], unchosen[c.operation.Name] = true, true
	}
	secrets := j.setting.Secrets
	for _, omission := range account.GetOmissions() {
		if unchosen[omission.GetName()] && omission.GetReason() == pb.Reason_REASON_NOT_CHOSEN {
			omission.CheckIds = nil
		}
		omission.Name, omission.Cause = secrets.Known(omission.GetName()), secrets.Text(omission.GetCause())
		omission.Remedy = secrets.Known(omission.GetRemedy())
	}
}
