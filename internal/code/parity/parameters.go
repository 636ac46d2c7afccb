package parity

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	parameterUnread = rules.Error("parity.parameter-unread",
		"No code names a query parameter of a contract. It is a warning for one that callers need not send.",
		"The server will ignore what callers send. Read the parameter in the handler, or use one name on both sides.")
	parameterDefault = rules.Error("parity.parameter-default", "A contract and a handler give a query parameter different defaults.",
		"Callers who leave it out get something else than they were promised. Use one default on both sides.")
)

type queryParameter struct {
	name       string
	isRequired bool
	byDefault  openapi.Value
	at         *pb.Location
}

func queryOf(document *openapi.Document, operation *openapi.Operation) (all []queryParameter) {
	// Generation only guessed them, but for those that it found written down.
	isGenerated, stated := operation.Get("x-method-inference").Exists(), operation.Get("x-source-query").IDs()
	for _, written := range operation.Parameters() {
		if document.Lookup(written, "in").Text() == "query" &&
			(!isGenerated || slices.Contains(stated, document.Lookup(written, "name").Text())) {
			isRequired, _ := document.Lookup(written, "required").Bool()
			name, schema := document.Lookup(written, "name"), document.Lookup(written, "schema")
			all = append(all, queryParameter{name.Text(), isRequired, document.Lookup(schema, "default"), name.Location()})
		}
	}
	return all
}

// readByFrameworks holds the parameters that a framework may read with no word of them in the project's code.
var readByFrameworks = []string{"page", "size", "pagesize", "limit", "offset", "cursor", "sort", "ordering", "search", "format"}

// compareQuery looks for a parameter's name in all the product's code, since a handler may pass the query on.
func (j *judge) compareQuery(operation placed, route *routing.Route) {
	if route.Handler == nil {
		return
	}
	for _, p := range operation.query {
		subjects := []string{operation.String(), p.name}
		own := lists.Find(route.Handler.Params, func(param *outline.Variable) bool { return text.Fold(param.Name) == text.Fold(p.name) })
		if value := defaultOf(own); value != "" && p.byDefault.IsNumber() && value != p.byDefault.Text() {
			j.pass.Report(parameterDefault, &pb.Finding{
				Message: fmt.Sprintf("%s: %s defaults to %s in the contract, and to %s in the handler.", operation, p.name, p.byDefault.Text(), value),
				Remedy:  "Use one default on both sides.", Subjects: subjects, Location: route.At, RelatedLocations: []*pb.Location{p.at},
			})
		}
		if own != nil || slices.Contains(readByFrameworks, text.Fold(p.name)) || !isPlainName().MatchString(p.name) || !j.isUnmentioned(p.name) {
			continue
		}
		rule := parameterUnread
		if !p.isRequired {
			rule.Severity = check.Warning
		}
		j.pass.Report(rule, &pb.Finding{
			Message: fmt.Sprintf("%s has the query parameter %s in the contract, and no code names it.", operation, p.name),
			Remedy:  "Read it in the handler, or use one name on both sides.", Subjects: subjects, Location: p.at,
			RelatedLocations: []*pb.Location{route.At},
		})
	}
}

// isPlainName leaves out a name such as price__gte or filter[size], which code builds from parts.
var isPlainName = lazy.Regexp(`^[A-Za-z\d]+(?:[_-][A-Za-z\d]+)*$`)

func (j *judge) isUnmentioned(name string) bool {
	if _, isKnown := j.unmentioned[name]; !isKnown {
		j.unmentioned[name] = len(j.code.Unmentioned([]string{name}, false)) > 0
	}
	return j.unmentioned[name]
}

// defaultOf gives the whole number that a handler's parameter has by default, also as the first argument of FastAPI's Query.
func defaultOf(param *outline.Variable) string {
	if param == nil || len(param.Values) != 1 {
		return ""
	}
	value := param.Values[0]
	if value.Name() == "Query" {
		value = value.Arg(0, "default")
	}
	if value == nil || value.Kind != outline.Numeric || strings.Trim(value.Text, "0123456789") != "" {
		return ""
	}
	return value.Text
}
