package behavior

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// account records what became of a clause, and of the operation that its text starts with. One that was not chosen has no result.
func (c *clause) account(pass *check.Pass, j *job, result *pb.CheckResult) {
	for _, item := range []check.Item{{Kind: check.Clause, Name: c.GetId(), Location: c.GetLocation()}, c.operation} {
		isLeftOut := result == nil || c.exclusion != "" || c.withheld != "" && j.setting.ReadOnly
		switch {
		case item.Name == "":
		case isLeftOut && item.Kind != check.Clause && c.isProbe(): // An operation is judged even if one of its probes is not.
		case result == nil:
			pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "other clauses were chosen")
		case c.exclusion != "":
			pass.LeftOut(item, pb.Reason_REASON_EXCLUDED, c.exclusion)
		case isLeftOut:
			pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "the run is read-only")
		case c.withheld != "":
			pass.Forgone(item, c.reasonUnread(j), c.withheld, "Write steps in place of its withheld step. "+c.howToExclude())
		case result.GetStatus() == pb.Status_STATUS_BLOCKED:
			pass.Unread(item, c.reasonUnread(j), result.GetEvidence(), c.howToExclude())
		default:
			pass.Judged(item)
		}
	}
}

func (c *clause) reasonUnread(j *job) pb.Reason {
	saysBlocked := slices.ContainsFunc(c.steps, (*step.Step).Blocks)
	switch {
	case c.withheld == probes.NotReadBack, strings.HasPrefix(c.withheld, script.NotShownMark):
		return pb.Reason_REASON_UNSUPPORTED
	case c.withheld != "":
		return pb.Reason_REASON_UNSAFE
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
	if c.operation.Name != "" && !c.isProbe() && !strings.ContainsAny(c.operation.Name, `,'"`) {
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

// settle masks a clause's result and enters it in the account.
func (j *job) settle(pass *check.Pass, c *clause, result *pb.CheckResult) {
	if slices.ContainsFunc(result.GetFindings(), check.Fails) {
		result.Status = pb.Status_STATUS_FAIL
	}
	mask(result, j.setting.Secrets)
	if c == j.clauses[0] {
		for _, other := range j.unchosen { // Only a check keeps an account, and these have none of their own.
			other.account(pass, j, nil)
		}
	}
	c.account(pass, j, result)
}
