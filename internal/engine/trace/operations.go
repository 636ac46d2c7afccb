package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

var operationMissing = rules.Error("trace.operation-missing", "An endpoint requirement has no operation.",
	"The requirement cannot be followed to any code. Add its operation to the contract, or link an existing one with `x-fr-id` or a"+
		" pin.")

func checkOperations(_ context.Context, pass *check.Pass, j *job) error {
	j.accountForSources(pass)
	var common *index
	for _, s := range j.sources {
		x := common
		if !s.sharesContracts() {
			x = j.indexOf(s)
		} else if common == nil {
			common = j.indexOf(s)
			x = common
		}
		for _, r := range s.rows {
			r.tie = j.scan.Of(r.asked)
			x.link(pass, r)
			if r.asked.Question != "" {
				note(r.Operation, notChecked, r.GetLocation(), "the spec asks for clarification: %s", r.asked.Question)
			}
			if owed := lists.Find(r.tie.Tasks, (*features.Task).IsOwed); owed != nil {
				note(r.Operation, notChecked, owed.At, "its task %s is open", owed.ID)
			}
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Operation }, "of endpoint requirements have their operations")
	return nil
}

func (x *index) link(pass *check.Pass, r *row) {
	pin := r.reading.GetPin()
	isPinned := pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT && pin.GetModel() == ""
	r.operations = slices.Clone(x.byID[r.source][r.key()])
	x.linkRoutes(pass, r, isPinned)
	if len(r.operations) == 0 && !x.isUnread && (!isPinned || len(r.source.Contracts) == 0) &&
		r.asked.GetPin().GetKind() != pb.RequirementKind_REQUIREMENT_KIND_RULE {
		r.linkWithoutIDs()
	}
	for _, operation := range r.operations {
		note(r.Operation, holds, operation.Model.GetLocation(), "%s", operation.Route())
	}
	stated := lists.Find(r.reading.Questions, func(route infer.Route) bool { return !route.Implied })
	if stated.Method != "" && r.operations != nil && lists.Count(r.operations, (*openapi.Operation).IsGuess) == len(r.operations) {
		note(r.Operation, notChecked, nil, "it may ask for %s %s too; pin what it means", stated.Method, stated.Path)
	}
	pass.Judged(r.asked.Item())
	switch rule := x.rules[r.key()]; {
	case len(r.operations) > 0 || r.Operation.GetState() != notNeeded:
		r.isEndpoint = true
	case len(r.reading.Questions) > 0 && len(r.reading.Routes) == 0:
		r.isEndpoint = true
		if guess := r.reading.Questions[0]; !r.suggest(pass) {
			note(r.Operation, notChecked, nil, "it may ask for an endpoint such as %s %s; link one, or pin it as a rule", guess.Method, guess.Path)
		}
	case r.reading.Requirement != nil && r.reading.Standing() == infer.Unread:
		r.isEndpoint = true // It may be one, so its route and its behavior are not checked either.
		note(r.Operation, notChecked, nil, "it could not be read")
		pass.Unread(r.asked.Item(), r.reading.Cause(), r.reading.Reason,
			"Name its id in an operation's x-fr-id, or pin it in "+pins.FileName+" as an operation or a rule.")
	case !isPinned && x.open[r.key()] && pin.GetKind() != pb.RequirementKind_REQUIREMENT_KIND_RULE:
		r.isEndpoint = true
		note(r.Operation, notChecked, rule, "generation left open whether it needs an operation; link one, or pin it as a rule")
	case !isPinned && (rule != nil || !r.isEndpoint):
		r.isEndpoint = false
		note(r.Operation, notNeeded, rule, "a rule, which needs no operation")
	case x.isOffline && !isPinned:
		r.isEndpoint, r.isOffline = false, true
		note(r.Operation, notNeeded, nil, "the project has no HTTP interface")
	case x.isUnread:
		note(r.Operation, notChecked, nil, "a contract could not be read")
	case x.shared[r.key()] != nil:
		operation := x.shared[r.key()]
		note(r.Operation, notChecked, operation.Model.GetLocation(),
			"%s has this id, and so do other specs; a pin would link it", operation.Route())
	case !slices.ContainsFunc(r.reading.Routes, func(route infer.Route) bool {
		return len(r.source.Contracts) > 0 && x.lacks(r, route)
	}) && r.suggest(pass):
	case !isPinned && r.isGuess():
		note(r.Operation, notChecked, nil, "it may ask for an endpoint, and no operation names it; link one, or pin it as a rule")
	case len(r.source.Contracts) == 0:
		r.reportMissing(pass, "its source has no contract")
	case len(x.loose) == 0 || isPinned && len(x.byID[r.source]) > 0 ||
		slices.ContainsFunc(r.reading.Routes, func(route infer.Route) bool { return x.lacks(r, route) }):
		r.reportMissing(pass, "no operation names it")
	default:
		note(r.Operation, notChecked, nil, "no operation names it or looks like it; cite its id in one, or pin it")
	}
}

// linkRoutes takes the operations that a pin or the text spells out.
func (x *index) linkRoutes(pass *check.Pass, r *row, isPinned bool) {
	for _, route := range r.reading.Routes {
		found := x.byRoute[routeKey(route.Method, route.Path)]
		switch {
		case route.Pinned && isPinned && len(r.source.Contracts) == 0 && r.tie.Absent == nil:
		case route.Pinned && isPinned && found == nil && x.isUnread:
			note(r.Operation, notChecked, nil, "a contract could not be read")
		case route.Pinned && isPinned && found == nil:
			r.reportMissing(pass, "the pinned operation "+route.Method+" "+route.Path+" is not in the contract")
		case route.Pinned && isPinned, route.Spelled && !route.Pinned && !route.Implied && len(x.loose) > 0:
			r.operations = append(r.operations,
				slices.DeleteFunc(slices.Clone(found), func(o *openapi.Operation) bool { return slices.Contains(r.operations, o) })...)
		}
	}
}

// linkWithoutIDs takes the operations that clearly fit, but for those that say themselves what they are for.
func (r *row) linkWithoutIDs() {
	for _, o := range r.tie.Operations {
		switch {
		case o.Documented != nil && len(annotations(o.Documented)) == 0:
			r.operations = append(r.operations, o.Documented)
		case len(r.source.Contracts) == 0:
			r.endpoints = append(r.endpoints, o.Endpoint)
			note(r.Operation, holds, o.At, "%s, a route of the code", o.Route)
		}
	}
}

func (r *row) reportMissing(pass *check.Pass, why string) {
	note(r.Operation, broken, nil, "%s", why)
	pass.Report(operationMissing, r.finding(r.GetLocation(), fmt.Sprintf("%s asks for an endpoint, and %s.", r.GetId(), why),
		"Generate the contract again, or add the operation with the id in x-fr-id. If it needs none, pin it as a rule."))
}

var linkSuggested = rules.Note("trace.link-suggested", "An operation looks like a requirement's, and nothing links them.",
	"A likeness is no evidence, so the link does not count. If it is right, add `x-fr-id` to the operation, or the suggested pin.")

// suggest offers, as a pin, the likeliest operation that does not say itself what it is for.
func (r *row) suggest(pass *check.Pass) bool {
	likely := lists.Find(r.tie.Likely, func(o *ties.Operation) bool {
		return o.Documented != nil && len(annotations(o.Documented)) == 0 || len(r.source.Contracts) == 0
	})
	if likely == nil {
		return false
	}
	note(r.Operation, notChecked, likely.At, "perhaps %s; a pin would link it", likely.Route)
	pass.Report(linkSuggested, r.finding(r.GetLocation(), fmt.Sprintf("%s looks like %s.", r.GetId(), likely.Route),
		"If so, put this under requirements in "+r.source.PinsPath()+":\n"+pins.LinkLine(r.asked.Requirement, likely.Route), likely.Route))
	return true
}

// lacks reports whether a contract surely has no operation for a route, though its operations do not say what they are for.
// The text must spell the route out, or plainly ask to act on a resource that no operation with that method mentions.
func (x *index) lacks(r *row, route infer.Route) bool {
	resource := route.Resource.Head()
	switch {
	case route.Implied || route.Doubtful || strings.Contains(r.GetText(), "e.g."):
		return false
	case route.Spelled:
		resource = resourceOf(route.Path)
	case route.Confidence != pb.Confidence_CONFIDENCE_HIGH || x.byResource[resource] == nil && !r.offersUnknown(route):
		return false
	}
	stem := strings.TrimSuffix(resource, "y")
	return !slices.ContainsFunc(x.loose[methodKey(route.Method)], func(operation string) bool { return strings.Contains(operation, stem) })
}

// isGuess reports whether a requirement may not mean its routes at all. A guess must not fail a trace.
func (r *row) isGuess() bool {
	return r.reading.Requirement != nil && !slices.ContainsFunc(r.reading.Routes,
		func(route infer.Route) bool { return !route.Implied && !route.Doubtful })
}

// offersUnknown reports whether a requirement lets users act on a key entity that is not even a part of a schema.
func (r *row) offersUnknown(route infer.Route) bool {
	name, head := text.Fold(route.Resource.String()), text.Fold(route.Resource.Head())
	for _, c := range r.source.Contracts {
		for schema := range c.Schemas() {
			if strings.Contains(schema, head) {
				return false
			}
		}
	}
	return r.reading.Words.Has("able", "allow") && slices.ContainsFunc(r.reading.Entities,
		func(entity *pb.Entity) bool { return text.Fold(entity.GetName()) == name })
}

// methodKey takes PUT and PATCH for one.
func methodKey(method string) string { return strings.Replace(method, "PUT", "PATCH", 1) }
