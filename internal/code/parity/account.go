package parity

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity/routing"
)

// UnreadWaiver is the word by which a referee:ignore comment leaves out what could not be judged in its file.
const UnreadWaiver = "parity.unread"

// Waivers gives the reason of a file's UnreadWaiver, or "" if it has none.
type Waivers func(path string) (reason string)

// omission is an operation or a call that was not judged.
type omission struct {
	item   check.Item
	reason pb.Reason
	// cause and mend are clauses. mend may be empty.
	cause, mend string
	// route is the one that may serve it, if any.
	route    *routing.Route
	isNeeded bool
}

func operationItem(name string, at *pb.Location) check.Item {
	return check.Item{Kind: check.Operation, Name: name, Location: at}
}

// doubted gives the omission of what only an uncertain route could serve.
func doubted(item check.Item, match routing.Match) omission {
	o := omission{
		item: item, reason: pb.Reason_REASON_UNRESOLVED, route: match.Route, isNeeded: match.Doubt != routing.CatchAll,
		cause: fmt.Sprintf("only the route at %s could serve it, and that %s", where(match.Route.At), match.Doubt.Cause()),
		mend:  "Write the route's methods, path and prefix as constants or with default values",
	}
	switch match.Doubt {
	case routing.CatchAll:
		o.mend = "Give the operation a route of its own"
	case routing.Unseen:
		o.cause = fmt.Sprintf("it may be among the routes at %s, which could not be read", where(match.Route.At))
		o.mend = "Declare the route in the code base's own source"
	case routing.NoAction:
		o.mend = "Define the action"
	case routing.Unlisted:
		o.mend = "Have the application register the route"
	}
	if name := match.Route.Framework; name != "" {
		o.reason, o.mend = pb.Reason_REASON_UNSUPPORTED, ""
		o.cause = fmt.Sprintf("a server is written with %s (%s), whose routes are not read", name, where(match.Route.At))
	}
	return o
}

// files gives those in which a waiver leaves the omission out.
func (o omission) files() []string {
	if o.route == nil {
		return []string{o.item.Location.GetPath()}
	}
	return slices.Compact([]string{o.route.At.GetPath(), o.item.Location.GetPath()})
}

func (o omission) remedy() string {
	takingComments := slices.DeleteFunc(o.files(), func(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".json") })
	wayOut := fmt.Sprintf("put the comment `referee:ignore %s REASON` in %s.", UnreadWaiver, strings.Join(takingComments, " or "))
	if len(takingComments) == 0 {
		wayOut = fmt.Sprintf("list %s under exclude in .referee.yaml.", o.item.Location.GetPath())
	}
	if o.mend == "" {
		return "To leave it out, " + wayOut
	}
	return o.mend + ", or " + wayOut
}

// omit puts an omission in the account.
func (j *judge) omit(o omission) {
	for _, path := range o.files() {
		if reason := j.waivers(path); reason != "" {
			j.pass.LeftOut(o.item, pb.Reason_REASON_EXCLUDED, fmt.Sprintf("%s waives it (%s)", path, reason))
			return
		}
	}
	if o.isNeeded {
		j.pass.Unread(o.item, o.reason, o.cause, o.remedy())
	} else {
		j.pass.Forgone(o.item, o.reason, o.cause, o.remedy())
	}
}

// noteUnreadContracts blocks the check if there is a side to hold them against.
func (j *judge) noteUnreadContracts(unread []unreadContract, isNeeded bool) {
	for _, c := range unread {
		item, remedy := check.FileItem(c.path), "Mend the contract, or list it under exclude in .referee.yaml."
		if cause := "it looks like a contract, and " + c.err.Error(); isNeeded {
			j.pass.Unread(item, pb.Reason_REASON_MALFORMED, cause, remedy)
		} else if j.code.InScope(c.path) {
			j.pass.Forgone(item, pb.Reason_REASON_MALFORMED, cause, remedy)
		}
	}
}
