package parity

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/parity/routing"
)

// placed is an operation of a contract, with the route that serves it.
type placed struct {
	*routing.Route
	match routing.Match
	// query holds its query parameters.
	query []queryParameter
	// isPublic says that its contract may describe another party's API.
	isPublic             bool
	isGuess, isGenerated bool
}

// ownOperations gives the operations of the contracts, and apart from them those that seem to be another party's.
func (j *judge) ownOperations(contracts []*contract) (own, others []placed) {
	seen := map[string]bool{}
	for _, c := range contracts {
		operations, isServed := c.place(j.server)
		for _, operation := range operations {
			switch {
			case j.hasServer() && !isServed && c.public:
				others = append(others, operation)
			case !seen[operation.String()]: // A contract is often kept as both YAML and JSON.
				seen[operation.String()], own = true, append(own, operation)
			}
		}
	}
	return own, others
}

func (j *judge) judgeOperation(operation placed) {
	item, r := operationItem(operation.String(), operation.At), operation.match.Route
	switch {
	case r == nil && operation.isGuess:
		j.omit(omission{
			item: item, reason: pb.Reason_REASON_UNRESOLVED, cause: "generation only guessed it, and no route serves it",
			mend: "Pin the operations that its requirement means, and generate again",
		})
		return
	case r == nil:
		j.pass.Report(unserved, &pb.Finding{
			Message:  fmt.Sprintf("The contract has %s, and no route serves it.", operation),
			Remedy:   "Add the route, or take the operation out of the contract." + j.suggest(operation.Path),
			Subjects: []string{operation.String()}, Location: operation.At,
		})
	case operation.match.IsCertain():
		j.compare(operation.String(), r.At, side{"the contract", operation.Bodies()},
			side{"the handler", r.Bodies()}, operation.At, operation.isGenerated)
		j.compareQuery(operation, r)
	default:
		j.omit(doubted(item, operation.match))
		return
	}
	j.pass.Judged(item)
}

// noteUnjudged accounts for what the contracts hold besides the operations that are judged.
func (j *judge) noteUnjudged(contracts []*contract, others []placed) {
	for _, operation := range others {
		j.omit(omission{
			item: operationItem(operation.String(), operation.At), reason: pb.Reason_REASON_THIRD_PARTY,
			cause: "its contract names only public servers and no route serves any of it, so it may be another party's",
		})
	}
	for _, c := range contracts {
		for _, unread := range c.Unread {
			j.omit(omission{
				item: operationItem(unread.Name, unread.Location), reason: pb.Reason_REASON_MALFORMED,
				cause: unread.Cause, mend: "Mend the contract", isNeeded: true,
			})
		}
		for _, webhook := range c.Webhooks {
			if at := webhook.Model.GetLocation(); j.code.InScope(at.GetPath()) {
				j.omit(omission{
					item: operationItem(webhook.Route(), at), reason: pb.Reason_REASON_UNSUPPORTED,
					cause: "it is a webhook, which the server sends and no route serves",
				})
			}
		}
	}
}

// noteUnreadServer accounts for operations whose server is in the code base, and could not be read.
func (j *judge) noteUnreadServer(operations []placed) {
	for _, operation := range operations {
		if operation.match.Route != nil {
			o := doubted(operationItem(operation.String(), operation.At), operation.match)
			o.isNeeded = o.isNeeded && !operation.isPublic
			j.omit(o)
		}
	}
}
