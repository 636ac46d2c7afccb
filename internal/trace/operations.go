package trace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/infer"
	"github.com/specreferee/referee/internal/infer/english"
	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/pins"
)

// index finds a source's operations by what links them to a requirement.
type index struct {
	byID, byRoute, byResource map[string][]*openapi.Operation
	rules                     map[string]*pb.Location
	// isAnnotated says that some operation has x-fr-id or x-source-interaction, so one without is not linked.
	isAnnotated bool
}

func annotations(operation *openapi.Operation) []string {
	return append(slices.Clone(operation.Model.GetRequirementIds()), strings.Fields(operation.Model.GetInteractionId())...)
}

func routeKey(method, written string) string {
	return method + " " + infer.Shape(strings.TrimSuffix(written, "/"))
}

// resourceOf gives the last fixed word of a path, in the singular.
func resourceOf(written string) string {
	fixed := strings.TrimRight(strings.ReplaceAll(infer.Shape(written), "{}", ""), "/")
	return english.NameOf(path.Base(fixed)).Singular().Head()
}

func (j *job) indexOf(s *source) *index {
	x := &index{byID: map[string][]*openapi.Operation{}, byRoute: map[string][]*openapi.Operation{}, byResource: map[string][]*openapi.Operation{}, rules: map[string]*pb.Location{}}
	for _, c := range s.contracts {
		for _, operation := range c.Operations {
			prose := operation.Model.GetSummary() + "\n" + operation.Get("description").Text()
			ids := idsIn(prose)
			if annotated := annotations(operation); len(annotated) > 0 {
				ids, x.isAnnotated = nil, true
				for _, id := range annotated {
					ids = append(ids, idKey(id))
				}
			}
			for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
				// In a contract that several sources share, an id may be any one's.
				if c.owners == 1 || j.uses[id] == 1 || strings.Contains(words(prose), words(s.name())) {
					x.byID[id] = append(x.byID[id], operation)
				}
			}
			key, resource := routeKey(operation.Model.GetMethod(), operation.Model.GetPath()), resourceOf(operation.Model.GetPath())
			x.byRoute[key], x.byResource[resource] = append(x.byRoute[key], operation), append(x.byResource[resource], operation)
		}
		for _, entry := range c.Root.Get("x-domain-rules").Items() {
			for _, id := range entry.Get("fr_id").IDs() {
				x.rules[idKey(id)] = entry.Location()
			}
		}
	}
	return x
}

func checkOperations(_ context.Context, pass *check.Pass, j *job) error {
	for _, s := range j.sources {
		x := j.indexOf(s)
		for _, r := range s.rows {
			x.link(pass, r)
		}
	}
	if j.conclude(pass, func(r *row) *pb.Link { return r.Operation }, "of endpoint requirements have their operations"); len(j.unread) > 0 {
		pass.Block("%v", j.unread[0])
	}
	return nil
}

func (x *index) link(pass *check.Pass, r *row) {
	pin := r.reading.Requirement.GetPin()
	isPinned := pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT && pin.GetModel() == ""
	r.operations = slices.Clone(x.byID[idKey(r.GetId())])
	for _, route := range r.reading.Routes {
		found := x.byRoute[routeKey(route.Method, route.Path)]
		switch {
		case route.Pinned && isPinned && found == nil:
			r.reportMissing(pass, "the pinned operation "+route.Method+" "+route.Path+" is not in the contract")
		case route.Pinned && isPinned, route.Spelled && !route.Pinned && !route.Implied && !x.isAnnotated:
			r.operations = append(r.operations, slices.DeleteFunc(slices.Clone(found), func(o *openapi.Operation) bool { return slices.Contains(r.operations, o) })...)
		}
	}
	for _, operation := range r.operations {
		note(r.Operation, holds, operation.Model.GetLocation(), "%s", operation.Route())
	}
	switch rule := x.rules[idKey(r.GetId())]; {
	case len(r.operations) > 0 || r.Operation.GetState() == broken:
		r.isEndpoint = true
	case !isPinned && (rule != nil || !r.isEndpoint):
		r.isEndpoint = false
		note(r.Operation, notNeeded, rule, "a rule, which needs no operation")
	case len(r.source.contracts) == 0:
		r.reportMissing(pass, "its source has no contract")
	case x.isAnnotated || !x.suggest(pass, r):
		r.reportMissing(pass, "no operation names it")
	}
}

func (r *row) reportMissing(pass *check.Pass, why string) {
	note(r.Operation, broken, nil, "%s", why)
	pass.Report(operationMissing, r.finding(r.GetLocation(), fmt.Sprintf("%s asks for an endpoint, and %s.", r.GetId(), why),
		"Generate the contract again, or add the operation with the id in x-fr-id. If it needs none, pin it as a rule."))
}

// suggest offers, as a pin, the operations of a contract without annotations that look like a requirement's.
func (x *index) suggest(pass *check.Pass, r *row) bool {
	pin := &pb.Pin{}
	var names []string
	for _, route := range r.reading.Routes {
		for _, operation := range slices.Concat(x.byResource[resourceOf(route.Path)], x.byResource[route.Resource.Head()]) {
			method, written := operation.Model.GetMethod(), operation.Model.GetPath()
			fits := strings.Replace(method, "PUT", "PATCH", 1) == strings.Replace(route.Method, "PUT", "PATCH", 1) && (method != "GET" || strings.HasSuffix(written, "}") != route.Many)
			if fits && !route.Implied && !slices.Contains(names, operation.Route()) {
				names, pin.Operations = append(names, operation.Route()), append(pin.Operations, &pb.PinnedOperation{Method: method, Path: written})
				note(r.Operation, notChecked, operation.Model.GetLocation(), "perhaps %s; a pin would link it", operation.Route())
			}
		}
	}
	if names != nil {
		pass.Report(linkSuggested, r.finding(r.GetLocation(), fmt.Sprintf("%s looks like %s.", r.GetId(), strings.Join(names, " and ")),
			"If so, put this under requirements in "+path.Join(path.Dir(r.source.GetPath()), pins.FileName)+":\n"+pins.Entry(r.reading.Requirement, pin), names...))
	}
	return names != nil
}
