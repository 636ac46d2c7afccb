package trace

import (
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// index finds the operations of some contracts by what links them to a requirement.
type index struct {
	// byID holds those that each source may take for its own.
	byID                map[*source]map[string][]*openapi.Operation
	byRoute, byResource map[string][]*openapi.Operation
	// shared holds an operation for each id that may be another source's.
	shared map[string]*openapi.Operation
	rules  map[string]*pb.Location
	// open holds the requirements that generation listed among the rules only because it could not settle them.
	open map[string]bool
	// loose holds, by method, the letters of the operations with neither x-fr-id nor x-source-interaction.
	loose map[string][]string
	// isOffline says that nothing shows an HTTP interface, and isUnread that a contract could not be read.
	isOffline, isUnread bool
}

func annotations(operation *openapi.Operation) []string {
	return append(slices.Clone(operation.Model.GetRequirementIds()), strings.Fields(operation.Model.GetInteractionId())...)
}

// routeKey leaves out /api and /v1, which a contract may have in its server's address.
func routeKey(method, written string) string {
	return method + " " + basePattern().ReplaceAllString(infer.Shape(strings.TrimSuffix(written, "/"))+"/", "/")
}

var (
	basePattern = lazy.Regexp(`^(?:/api)?(?:/v1)?/`)
	httpPattern = lazy.Regexp(`\b(?:APIs?|HTTPS?|REST\w*|[Ee]ndpoints?|GET|POST|PUT|PATCH|DELETE)\b`)
)

// resourceOf gives the last fixed word of a path, in the singular.
func resourceOf(written string) string {
	fixed := strings.TrimRight(strings.ReplaceAll(infer.Shape(written), "{}", ""), "/")
	return english.NameOf(path.Base(fixed)).Singular().Head()
}

func (j *job) indexOf(s *source) *index {
	x := &index{
		byID:    map[*source]map[string][]*openapi.Operation{},
		byRoute: map[string][]*openapi.Operation{}, byResource: map[string][]*openapi.Operation{},
		shared: map[string]*openapi.Operation{}, rules: map[string]*pb.Location{}, open: map[string]bool{},
		loose: map[string][]string{}, isUnread: len(j.set.UnreadContracts) > 0,
	}
	x.isOffline = !x.isUnread && len(s.Contracts)+len(j.scan.Server.Endpoints) == 0 && j.scan.Unread == "" &&
		!slices.ContainsFunc(s.rows, func(r *row) bool { return httpPattern().MatchString(r.GetText()) })
	for _, c := range s.Contracts {
		for _, operation := range c.Operations {
			x.add(j, s, c, operation)
		}
		for _, entry := range c.Root.Get("x-domain-rules").Items() {
			for _, id := range entry.Get("fr_id").IDs() {
				if c.Owners == 1 || len(j.byID[ids.Key(id)]) == 1 {
					x.rules[ids.Key(id)] = entry.Location()
					x.open[ids.Key(id)], _ = entry.Get("unread").Bool()
				}
			}
		}
	}
	return x
}

func (x *index) add(j *job, s *source, c *features.Contract, operation *openapi.Operation) {
	prose := operation.Model.GetSummary() + "\n" + operation.Get("description").Text()
	keys := lists.Map(annotations(operation), ids.Key)
	if keys == nil {
		resource := resourceOf(operation.Model.GetPath())
		keys, x.byResource[resource] = j.set.Linker.KeysIn(prose), append(x.byResource[resource], operation)
		method := methodKey(operation.Model.GetMethod())
		x.loose[method] = append(x.loose[method],
			letters(operation.Model.GetPath()+operation.Model.GetSummary()+operation.Get("operationId").Text()))
	}
	around := j.bySource.passage(prose)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		owner := s
		if c.Owners > 1 { // An id may then be any one's.
			r := j.bySource.meant(id, around)
			if r == nil {
				x.shared[id] = operation
				continue
			}
			owner = r.source
		}
		if x.byID[owner] == nil {
			x.byID[owner] = map[string][]*openapi.Operation{}
		}
		x.byID[owner][id] = append(x.byID[owner][id], operation)
	}
	key := routeKey(operation.Model.GetMethod(), operation.Model.GetPath())
	x.byRoute[key] = append(x.byRoute[key], operation)
}
