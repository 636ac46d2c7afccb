package ties

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// Operation is one of a contract, or a route of the code that no contract has.
type Operation struct {
	// Route is its method and path.
	Route string
	At    *pb.Location
	// Documented is nil for a bare route, and Endpoint for an operation that no route is known to serve.
	Documented *openapi.Operation
	Contract   *features.Contract
	Endpoint   *parity.Endpoint
	// Doubt says why it may be served all the same.
	Doubt string
}

// IsUnserved reports whether the code surely lacks it.
func (o *Operation) IsUnserved() bool { return o.Endpoint == nil && o.Doubt == "" }

// IsGuess reports whether generation inferred it from prose. One that a pin or the text spells out is demanded as such.
func (o *Operation) IsGuess() bool {
	return o.IsGenerated() && !o.Documented.Get("x-source-file").Exists()
}

// IsGenerated reports whether it stands in a contract that generation wrote.
func (o *Operation) IsGenerated() bool { return o.Documented != nil && o.Documented.IsGenerated() }

// Surface is the operations among which a feature's are sought.
type Surface struct {
	Operations []*Operation
	linker     *relevance.Linker
}

// SurfaceOf gives the operations of a feature's contracts, and the routes of the code that those lack.
func (c *Code) SurfaceOf(f *features.Feature) *Surface {
	var first *features.Contract // Features with one contract in common have all in common.
	if len(f.Contracts) > 0 {
		first = f.Contracts[0]
	}
	if c.surfaces[first] == nil {
		c.surfaces[first] = c.newSurface(f.Contracts)
	}
	return c.surfaces[first]
}

func (c *Code) newSurface(contracts []*features.Contract) *Surface {
	s, taken := &Surface{}, map[*parity.Endpoint]bool{}
	var described []relevance.Operation
	for _, contract := range contracts {
		served := c.Serving(contract)
		for i, description := range relevance.OperationsOf(contract.Document) {
			documented := contract.Operations[i]
			o := &Operation{Route: documented.Route(), At: documented.Model.GetLocation(), Documented: documented, Contract: contract}
			switch found := served[documented]; {
			case found.Doubt != routing.Certain:
				o.Doubt = "it may be served by a route that " + found.Doubt.Cause()
			case found.Endpoint == nil:
				o.Doubt = c.Unread
			default:
				o.Endpoint, taken[found.Endpoint] = found.Endpoint, true
			}
			if contract.Owners > 1 && !c.set.AreIDsUnique(description.RequirementIDs) {
				description.RequirementIDs = nil
			}
			s.Operations, described = append(s.Operations, o), append(described, description)
		}
	}
	for _, endpoint := range lists.Filter(c.Server.Endpoints, func(e *parity.Endpoint) bool { return !taken[e] }) {
		description := relevance.Operation{Path: endpoint.Route}
		if method, path, hasMethod := strings.Cut(endpoint.Route, " "); hasMethod {
			description.Method, description.Path = method, path
		}
		if work := c.Server.Work(endpoint); len(work) > 0 {
			description.Name = work[0].Name
			description.Description = strings.Join(lists.Map(work[1:], func(callee parity.Callee) string { return callee.Name }), " ")
		}
		s.Operations = append(s.Operations, &Operation{Route: endpoint.Template(), At: endpoint.At, Endpoint: endpoint})
		described = append(described, description)
	}
	s.linker = relevance.New(described)
	return s
}

// Serving gives what serves each operation of a contract.
func (c *Code) Serving(contract *features.Contract) map[*openapi.Operation]parity.Served {
	if c.served[contract] == nil {
		c.served[contract] = c.Server.Serving(contract.Document)
	}
	return c.served[contract]
}

// At gives the operations with a method and path, whatever their base path and the names of their parameters.
func (s *Surface) At(route string) []*Operation {
	link := s.linker.Link(relevance.Query{Text: route})
	if link.Basis == relevance.Route {
		return s.pick(link.Sure)
	}
	// A route that is registered without a method takes any.
	_, path, _ := strings.Cut(route, " ")
	return lists.Filter(s.pick(s.linker.Link(relevance.Query{Text: path}).Sure),
		func(o *Operation) bool { return !strings.Contains(o.Route, " ") })
}

func (s *Surface) pick(places []int) []*Operation {
	return lists.Map(places, func(place int) *Operation { return s.Operations[place] })
}

// Endpoints gives the routes that serve some operations.
func Endpoints(operations []*Operation) (endpoints []*parity.Endpoint) {
	for _, o := range operations {
		if o.Endpoint != nil && !slices.Contains(endpoints, o.Endpoint) {
			endpoints = append(endpoints, o.Endpoint)
		}
	}
	return endpoints
}

// Routes names some operations.
func Routes(operations []*Operation) []string {
	return lists.Map(operations, func(o *Operation) string { return o.Route })
}
