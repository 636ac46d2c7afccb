package assist

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// mostListed keeps an answer from flooding the report.
const mostListed = 50

// notices tell what became of a question. They go into the report, and into no file.
type notices struct {
	list  []*pb.Finding
	drops int
}

func (n *notices) add(rule check.Rule, remedy, format string, args ...any) {
	n.list = append(n.list, rule.Finding(&pb.Finding{Message: fmt.Sprintf(format, args...), Remedy: remedy}))
}

func (n *notices) drop(subject string, at *pb.Location, cause string) {
	if n.drops++; n.drops > mostListed {
		return
	}
	n.list = append(n.list, dropped.Finding(&pb.Finding{
		Message: fmt.Sprintf("The proposal for %s was dropped: %s.", subject, cause), Subjects: []string{subject}, Location: at,
	}))
}

func (n *notices) unanswered(left []string) {
	if len(left) > 0 {
		n.add(failed, "", "The model proposed nothing for %s.", check.Excerpt(strings.Join(left, ", "), 400))
	}
}

func (n *notices) settled() []*pb.Finding {
	if n.drops > mostListed {
		n.add(dropped, "", "Dropped too, and not listed: %s.", check.Count(n.drops-mostListed, "proposal"))
	}
	return check.Settle(n.list)
}

var rules check.RuleSet

// Rules lists every kind of notice that assistance gives.
func Rules() []check.Rule { return rules }
