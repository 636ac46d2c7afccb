package trace

import (
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/pins"
)

var linkSuggested = rules.Note("trace.link-suggested", "An operation looks like a requirement's, and nothing links them.",
	"A likeness is no evidence, so the link does not count. If it is right, add `x-fr-id` to the operation, or the suggested pin.")

// suggest offers, as a pin, the operations without annotations that look like a requirement's.
func (x *index) suggest(pass *check.Pass, r *row) bool {
	pin := &pb.Pin{}
	var names []string
	for _, route := range r.reading.Routes {
		for _, operation := range slices.Concat(x.byResource[resourceOf(route.Path)], x.byResource[route.Resource.Head()]) {
			method, written := operation.Model.GetMethod(), operation.Model.GetPath()
			fits := methodKey(method) == methodKey(route.Method) && (method != "GET" || strings.HasSuffix(written, "}") != route.Many)
			if fits && !route.Implied && !slices.Contains(names, operation.Route()) {
				names, pin.Operations = append(names, operation.Route()), append(pin.Operations, &pb.PinnedOperation{Method: method, Path: written})
				note(r.Operation, notChecked, operation.Model.GetLocation(), "perhaps %s; a pin would link it", operation.Route())
			}
		}
	}
	if names != nil {
		pass.Report(linkSuggested, r.finding(r.GetLocation(), fmt.Sprintf("%s looks like %s.", r.GetId(), strings.Join(names, " and ")),
			"If so, put this under requirements in "+path.Join(path.Dir(r.source.GetPath()),
				pins.FileName)+":\n"+pins.Entry(r.reading.Requirement, pin), names...))
	}
	return names != nil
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
	for _, c := range r.source.contracts {
		for schema := range c.schemas {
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
