package generate

import (
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
	"github.com/specreferee/referee/internal/spec/pins"
)

var idName = english.Name{"id"}

// readShape is an entity as responses show it: without its secrets, and with an id if callers address it by one.
func (job *featureJob) readShape(entity *pb.Entity, addressed bool) *ordered.Map {
	own := job.fields[entity]
	shown := slices.DeleteFunc(slices.Clone(own.All), (*fields.Field).IsSecret)
	if addressed && len(own.All) == 0 {
		shown = append(requiredFields("id"), shown...)
	}
	return ordered.Of("title", pins.SpecName(entity)).Merge(objectSchema(quote(entity.GetDescription()), shown, job.refer)).
		SetIf(len(own.All) == 0, "x-confidence", "low")
}

// hasID reports whether an entity has an id, plain or named after it.
func (job *featureJob) hasID(entity *pb.Entity) bool {
	own, name := job.fields[entity], infer.EntityName(entity)
	return own.Find(idName) != nil || own.Find(slices.Concat(name, idName)) != nil || own.Find(slices.Concat(name.Last(1), idName)) != nil
}

// writable gives the fields of an entity that a caller sends. A relation is sent as an id, except for
// parts that have no operation of their own. The owner is known from where the data is sent.
func (job *featureJob) writable(entity, owner *pb.Entity) []*fields.Field {
	var sent fields.Set
	ownID := append(infer.EntityName(entity), "id").String()
	for _, field := range job.fields[entity].All {
		switch target := field.Entity; {
		case field.ReadOnly || field.Name.String() == ownID:
		case owner != nil && (target == owner || job.refersTo(field, owner)):
		case target == nil || field.List && !job.policy.served[target]:
			sent.Add(*field)
		case !field.List || !slices.ContainsFunc(job.fields[target].All, func(back *fields.Field) bool { return job.refersTo(back, entity) }):
			sent.Add(field.AsID(job.fields[target]))
		}
	}
	return sent.All
}

func (job *featureJob) refersTo(field *fields.Field, entity *pb.Entity) bool {
	return field.Name.Head() == "id" && job.entities.Named(field.Name[:len(field.Name)-1]) == entity
}

// requestShape refers to what creates or updates an entity.
func (job *featureJob) requestShape(entity, owner *pb.Entity, update bool) *ordered.Map {
	suffix, description := "Create", "What a caller sends to create one."
	if update {
		suffix, description = "Update", "The fields to change."
	}
	if owner == entity || !slices.ContainsFunc(job.fields[entity].All, func(field *fields.Field) bool {
		return owner != nil && (field.Entity == owner || job.refersTo(field, owner))
	}) {
		owner = nil
	}
	return job.derive(job.names[entity]+suffix+" in "+job.names[owner], job.names[entity]+suffix, func() *ordered.Map {
		var sent []*fields.Field
		for _, field := range job.writable(entity, owner) {
			// A life cycle starts where the server says.
			if copied := *field; update || !isLifeCycle(field) {
				copied.Required = field.Required && !field.Defaulted && !update
				sent = append(sent, &copied)
			}
		}
		if len(sent) == 0 {
			return unspecified()
		}
		return objectSchema(description, sent, func(part *pb.Entity) *ordered.Map { return job.requestShape(part, entity, false) })
	})
}

func isLifeCycle(field *fields.Field) bool {
	return field.Name.Head() == "status" || field.Name.Head() == "state" && len(field.Enum) > 0
}

// ownerOf gives the entity that the path names before its last parameter but the resource's own.
func (job *featureJob) ownerOf(op *operation, entity *pb.Entity) *pb.Entity {
	segments := strings.Split(op.Path, "/")
	for i := len(segments) - 2; i > 0; i-- {
		if owner := job.entities.Find(english.NameOf(segments[i-1])); strings.HasPrefix(segments[i], "{") && owner != nil && owner != entity {
			return owner
		}
	}
	return nil
}

func (job *featureJob) addRequest(op *operation, entity *pb.Entity) {
	if !op.takesBody() {
		return
	}
	owner, writes := job.ownerOf(op, entity), op.Kind == infer.Create || op.Kind == infer.Change
	if writes && entity != nil {
		update := op.Method == http.MethodPatch || op.Kind == infer.Change && slices.ContainsFunc(job.fields[entity].All, isLifeCycle)
		op.body = job.requestShape(entity, owner, update)
		return
	}
	sent := job.given(op, entity, owner)
	needed := slices.ContainsFunc(op.requirements, func(e *endpoint) bool { return e.NeedsBody(op.Method, op.Path) })
	if name := op.Name.Pascal() + "Request"; len(sent) > 0 {
		op.body = job.derive(op.Key(), name, func() *ordered.Map { return objectSchema("", sent, job.refer) })
	} else if writes || needed {
		op.body = job.unspecifiedSchema(name)
	}
}

// given is what an operation's requirements have the caller send, and the field that its path names:
// the status in PUT /orders/{id}/status, or the assignee in POST /tasks/{id}/assign.
func (job *featureJob) given(op *operation, entity, owner *pb.Entity) []*fields.Field {
	var sent fields.Set
	verb := english.NameOf(op.Path).Head()
	if verb == "search" || verb == "query" {
		sent.Add(*requiredFields("query")[0])
	}
	if entity != nil && op.Kind == infer.Act {
		for _, field := range job.fields[entity].All {
			if first := field.Name[0]; !field.ReadOnly && field.Type != "boolean" &&
				(first == verb+"ee" || first == verb+"ed" && field.Name.Has("to")) {
				sent.Add(field.AsID(job.fields[field.Entity]))
			}
		}
	}
	if field := job.fields[owner].Find(op.Resource); op.Kind == infer.Change && field != nil && field.Entity == nil && !field.ReadOnly {
		sent.Add(*field)
		sent.All[0].Required = true
	}
	for _, requirement := range op.requirements {
		for _, field := range requirement.given[op.Resource.Head()] {
			field := *field
			field.ReadOnly = false
			sent.Add(field)
		}
	}
	return sent.All
}

// schemaOf refers to the schema of an operation's resource, or to an open one that stands in for it.
func (job *featureJob) schemaOf(op *operation, entity *pb.Entity) *ordered.Map {
	if entity == nil && op.Kind == infer.Change {
		entity = job.ownerOf(op, nil)
	}
	if entity != nil {
		return job.refer(entity)
	}
	name := op.Resource
	if len(name) == 0 {
		name = append(slices.Clone(op.Name), "result")
	}
	return job.unspecifiedSchema(name.Pascal())
}

func unspecified() *ordered.Map { return objectSchema("The spec does not give its fields.", nil, nil) }

// unspecifiedSchema refers to an open schema that stands in for one whose fields the spec does not give.
func (job *featureJob) unspecifiedSchema(name string) *ordered.Map {
	return job.derive(name, name, unspecified)
}

// derive refers to a schema that it builds the first time its key is asked for. Several may want the same name.
func (job *featureJob) derive(key, name string, build func() *ordered.Map) *ordered.Map {
	if job.derived[key] == "" {
		job.derived[key] = job.api.addSchema(name, build())
	}
	return reference(job.derived[key])
}
