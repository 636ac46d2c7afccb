package trace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	routeMissing = rules.Error("trace.route-missing", "A requirement's operation has no route.",
		"The contract promises something that the code does not serve. Add the route, or correct its method or path.")
	routeUnasked = rules.Warning("trace.route-unasked", "No requirement asks for a route.",
		"The route is either unspecified work or left over. Write its requirement or remove it.")
	handlerStub = rules.Error("trace.handler-stub", "A route's handler, or a function that it calls, is a stub.",
		"The route answers without doing the work. Implement the function that the finding names.")
)

func checkRoutes(_ context.Context, pass *check.Pass, j *job) error {
	served := map[*openapi.Operation]parity.Served{}
	for _, c := range slices.Compact(lists.FlatMap(j.sources, func(s *source) []*features.Contract { return s.Contracts })) {
		maps.Copy(served, j.scan.Serving(c))
	}
	asked, isComplete := map[*parity.Endpoint]bool{}, j.choice.IsAll && len(j.set.Unread())+len(j.set.UnreadContracts) == 0
	for _, r := range j.rows {
		for _, endpoint := range r.endpoints {
			asked[endpoint] = true
			note(r.Route, holds, endpoint.At, "%s", endpoint.Route)
		}
		if r.isEndpoint && len(r.operations)+len(r.endpoints) == 0 {
			note(r.Route, notChecked, nil, "no operation is linked")
			isComplete = isComplete && r.Operation.GetState() == broken
		}
		for _, operation := range r.operations {
			switch found := served[operation]; {
			case found.Doubt != routing.Certain:
				asked[found.Endpoint] = true
				note(r.Route, notChecked, found.At, "%s may be served by a route that %s", operation.Route(), found.Doubt.Cause())
			case found.Endpoint != nil:
				r.endpoints, asked[found.Endpoint] = append(r.endpoints, found.Endpoint), true
				note(r.Route, holds, found.Endpoint.At, "%s", found.Endpoint.Route)
			case j.scan.Unread != "":
				note(r.Route, notChecked, nil, "no route was found for %s, but %s", operation.Route(), j.scan.Unread)
			case operation.IsGuess():
				note(r.Route, notChecked, nil, "no route serves %s, which generation only guessed; pin what it means", operation.Route())
			default:
				note(r.Route, broken, nil, "no route serves %s", operation.Route())
				pass.Report(routeMissing,
					r.finding(operation.Model.GetLocation(), fmt.Sprintf("No route serves %s, which %s asks for.", operation.Route(), r.GetId()),
						"Add the route. Routes are read from the frameworks that the gate's parity check knows.", operation.Route()))
			}
		}
	}
	for _, endpoint := range j.scan.Server.Endpoints {
		// While links are only suggested, any route may be one of theirs.
		if !asked[endpoint] && !endpoint.IsOperational && isComplete {
			pass.Report(routeUnasked, &pb.Finding{
				Message:  fmt.Sprintf("No requirement asks for %s.", endpoint.Route),
				Remedy:   "Write the requirement, link it with x-fr-id or a pin, or remove the route.",
				Subjects: []string{endpoint.Route}, Location: endpoint.At,
			})
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Route }, "of endpoint requirements have their routes")
	return nil
}

func checkHandlers(_ context.Context, pass *check.Pass, j *job) error {
	j.accountForCode(pass)
	for _, r := range j.rows {
		switch r.Route.GetState() {
		case broken:
			note(r.Handler, broken, nil, "there is no handler without a route")
		case notChecked:
			note(r.Handler, notChecked, nil, "no route is linked")
		}
		for _, endpoint := range r.endpoints {
			j.judgeHandler(pass, r, endpoint)
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Handler }, "of endpoint requirements have handlers that are no stubs")
	return nil
}

func (j *job) judgeHandler(pass *check.Pass, r *row, endpoint *parity.Endpoint) {
	work := j.scan.Server.Work(endpoint)
	at := slices.IndexFunc(work, func(callee parity.Callee) bool { return j.scan.IsStub(callee.At) })
	switch {
	case work == nil:
		note(r.Handler, notChecked, endpoint.At, "the handler of %s could not be followed", endpoint.Route)
	case at < 0 && !j.scan.WasJudged(work[0]):
		note(r.Handler, notChecked, work[0].At,
			"the handler of %s was not judged: it has no name and stands apart from its route, or its file is generated or has a syntax error",
			endpoint.Route)
	case at < 0:
		note(r.Handler, holds, work[0].At, "%s", cmp.Or(work[0].Name, "an inline handler"))
	default:
		name, role := cmp.Or(work[at].Name, "an inline function"), "handles"
		if at > 0 {
			role = "is called by the handler of"
		}
		note(r.Handler, broken, work[at].At, "%s is a stub", name)
		pass.Report(handlerStub,
			r.finding(work[at].At, fmt.Sprintf("The stub %s %s %s, which %s asks for.", name, role, endpoint.Route, r.GetId()),
				"Implement it; `referee gate --all --only stub-bodies` says what is wrong.", name))
	}
}
