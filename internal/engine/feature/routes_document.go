package feature

import (
	"encoding/json"
	"net/http"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/shapes"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const routesDocumentName = "the code's routes"

type object = map[string]any

// routesDocument describes the routes of the code, with what their handlers are seen to take. It promises no status and no answer.
func (j *job) routesDocument() *pb.Document {
	paths := map[string]object{}
	for _, endpoint := range j.ties.Server.Endpoints {
		method, path, hasMethod := strings.Cut(endpoint.Template(), " ")
		if endpoint.IsOperational || !hasMethod || !strings.HasPrefix(path, "/") || strings.ContainsAny(path, "*…") {
			continue
		}
		_, names := openapi.Template(path)
		operation := object{
			"responses": object{"2XX": object{"description": "Success"}, "default": object{"description": "Any other answer"}},
			"parameters": append([]object{}, lists.Map(names, func(name string) object {
				return object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}}
			})...),
		}
		if work := j.ties.Server.Work(endpoint); len(work) > 0 && work[0].Name != "" {
			operation["summary"] = work[0].Name
		}
		if body := endpoint.Bodies().Request; body != nil && method != http.MethodGet && method != http.MethodDelete {
			operation["requestBody"] = object{"content": object{"application/json": object{"schema": schemaOf(body)}}}
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation
	}
	// It holds only JSON.
	text, _ := json.Marshal(object{"openapi": "3.1.0", "info": object{"title": "the app", "version": "1"}, "paths": paths})
	return workspace.TextDocument(routesDocumentName, string(text))
}

func schemaOf(shape *shapes.Shape) object {
	switch {
	case shape == nil:
		return object{}
	case shape.Kind == "array":
		return object{"type": shape.Kind, "items": schemaOf(shape.Item)}
	case shape.Kind == "number":
		return object{"type": "integer"} // A whole number suits a field of either kind.
	case shape.Kind != "object":
		return object{"type": shape.Kind}
	}
	properties, required := object{}, []string{}
	for _, member := range shape.Fields {
		if properties[member.Name] = schemaOf(member.Shape); member.Need == outline.Required {
			required = append(required, member.Name)
		}
	}
	return object{"type": shape.Kind, "properties": properties, "required": required}
}

// needsNoContract matches the clauses whose failure is a fault whatever a contract would have said: what was stored is not there.
var needsNoContract = lazy.Regexp(`^probe-(?:read-back|listing|update|deletion)-`)

// withoutGuesses takes from a report the failures that rest only on what was guessed from the routes. They show nothing either way.
// A type that a handler decodes may have fields that the server sets itself, so only an item that is wholly gone or unchanged counts.
func withoutGuesses(report *pb.Report, request *pb.ValidateBehaviorRequest) *pb.Report {
	if request.GetOpenapi().GetPath() != routesDocumentName {
		return report
	}
	for _, t := range lists.Filter(clausesOf(report), tried.hasFailed) {
		isOfSpec := len(t.GetTriedIds()) > 0 && !existence().MatchString(t.GetId())
		lostFreshValue := needsNoContract().MatchString(t.GetId()) && !strings.Contains(t.result.GetEvidence(), " should be ")
		if !isOfSpec && !lostFreshValue {
			t.result.Status = pb.Status_STATUS_BLOCKED
		}
	}
	return report
}
