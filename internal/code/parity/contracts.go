package parity

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/clients"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/code/parity/shapes"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// contract is an OpenAPI document of the code base.
type contract struct {
	*openapi.Document
	// bases are the paths of its servers.
	bases []routing.Pattern
	// public says that all its servers have public names, so it may describe another party's API.
	public bool
}

func isContract(name string) bool {
	name = strings.ToLower(name)
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return text.OneOf(path.Ext(name), ".yaml", ".yml", ".json") && !outline.IsScaffolding(name) && !strings.HasPrefix(name, ".github/") &&
		(text.ContainsAny(stem, "openapi", "swagger") || stem == "api" || text.OneOf(path.Base(path.Dir(name)), "contracts", "openapi", "api"))
}

type unreadContract struct {
	path string
	err  error
}

// loadContracts reads the contracts. It names those that say they are one and cannot be read.
func loadContracts(ctx context.Context, code *codebase.Codebase) (contracts []*contract, unread []unreadContract) {
	for _, name := range code.Files {
		if !isContract(name) {
			continue
		}
		// What cannot be read may be a contract.
		if written, err := code.Read(name); err == nil &&
			(!text.ContainsAny(written, "openapi:", `"openapi"`, "swagger:", `"swagger"`) || !strings.Contains(written, "paths")) {
			continue
		}
		document, err := loadContract(ctx, code, name)
		if err != nil {
			unread = append(unread, unreadContract{name, err})
		} else if len(document.Operations)+len(document.Unread) > 0 {
			contracts = append(contracts, newContract(document))
		}
	}
	return contracts, unread
}

// Contracts reads the OpenAPI documents of a code base, and says why any could not be read.
func Contracts(ctx context.Context, code *codebase.Codebase) (documents []*openapi.Document, unread []error) {
	contracts, broken := loadContracts(ctx, code)
	return lists.Map(contracts, func(c *contract) *openapi.Document { return c.Document }),
		lists.Map(broken, func(c unreadContract) error { return c.err })
}

func loadContract(ctx context.Context, code *codebase.Codebase, name string) (*openapi.Document, error) {
	root, err := code.Document(name)
	if err != nil {
		return nil, err
	}
	files, err := openapi.Gather(ctx, root, func(name string) (*pb.Document, error) {
		file, _ := code.Document(name) // One that cannot be read leaves its reference dangling.
		return file, nil
	})
	if err != nil {
		return nil, err
	}
	return openapi.Load(ctx, root, files)
}

func newContract(document *openapi.Document) *contract {
	c := &contract{Document: document, public: document.Root.Get("servers").Len() > 0}
	if base := document.Root.Get("basePath").Text(); base != "" {
		c.bases = routing.Patterns(base)
	}
	for _, server := range document.Root.Get("servers").Items() {
		address, err := url.Parse(server.Get("url").Text())
		c.public = c.public && err == nil && clients.IsOtherHost(address.Host) && !strings.Contains(address.Host, "example")
		if err == nil {
			c.bases = append(c.bases, routing.Patterns(address.Path)[0])
		}
	}
	return c
}

// operations gives the contract's operations below a base path.
func (c *contract) operations(base routing.Pattern) (routes []*routing.Route) {
	for _, operation := range c.Operations {
		method, written, _ := strings.Cut(operation.Route(), " ")
		routes = append(routes, &routing.Route{
			Method: method, Path: slices.Concat(base, routing.Patterns(written)[0]), At: operation.Model.GetLocation(),
			Bodies: func() shapes.Bodies { return c.bodiesOf(operation) },
		})
	}
	return routes
}

// place gives the operations below the base path under which the server has most of them.
// A contract that names no server leaves the base path to the code.
func (c *contract) place(server *routing.Server) (best []placed, isServed bool) {
	bases := append(slices.Clone(c.bases), nil)
	for _, operation := range c.operations(nil) {
		for _, r := range server.Table.At(operation.Path, true) {
			base := r.Path[:max(len(r.Path)-len(operation.Path), 0)]
			if len(c.bases) == 0 && len(bases) < evaluate.MaxAlternatives &&
				!slices.ContainsFunc(bases, func(known routing.Pattern) bool { return slices.Equal(known, base) }) {
				bases = append(bases, base)
			}
		}
	}
	mostCertain, mostPossible := -1, 0
	for _, base := range bases {
		operations, certain, possible := c.match(server, base)
		if certain > mostCertain || certain == mostCertain && possible > mostPossible {
			best, mostCertain, mostPossible = operations, certain, possible
		}
	}
	return best, mostPossible > 0
}

// match finds the route of each operation below a base path, and counts those that have one and those that may.
func (c *contract) match(server *routing.Server, base routing.Pattern) (operations []placed, certain, possible int) {
	for i, operation := range c.operations(base) {
		match := server.Implementing(routing.Request{Method: operation.Method, Path: operation.Path, OpenStart: len(c.bases) == 0})
		operations = append(operations,
			placed{operation, match, queryOf(c.Document, c.Operations[i]), c.public, c.Operations[i].IsGuess(), c.Operations[i].IsGenerated()})
		if match.IsCertain() {
			certain++
		}
		if match.Route != nil && match.Doubt != routing.Unseen {
			possible++
		}
	}
	return operations, certain, possible
}

func (c *contract) bodiesOf(operation *openapi.Operation) (b shapes.Bodies) {
	jsonOf := func(holder openapi.Value, hidden string) *shapes.Shape {
		return c.shapeOf(c.Resolve(holder).Get("content", "application/json", "schema"), hidden, 0)
	}
	for status, response := range operation.Get("responses").Pairs() {
		if strings.HasPrefix(status.Text(), "2") {
			b.Response = cmp.Or(b.Response, jsonOf(response, "writeOnly"))
		}
	}
	b.Request = jsonOf(operation.Get("requestBody"), "readOnly")
	return b
}

// shapeOf reads a schema, without the properties that are marked as hidden.
func (c *contract) shapeOf(schema openapi.Value, hidden string, depth int) *shapes.Shape {
	schema = c.Resolve(schema)
	s := &shapes.Shape{Kind: strings.Replace(schema.Get("type").Text(), "integer", "number", 1), Open: schema.Get("allOf").Exists()}
	if s.Kind == "" || depth > shapes.MaxNesting || schema.Get("oneOf").Exists() || schema.Get("anyOf").Exists() {
		return nil
	}
	s.Item, s.Open = c.shapeOf(schema.Get("items"), hidden, depth+1), s.Open || schema.Get("properties").Len() == 0
	isRequired := lists.Set(schema.Get("required").IDs())
	for name, property := range schema.Get("properties").Pairs() {
		if isHidden, _ := c.Lookup(property, hidden).Bool(); isHidden {
			continue
		}
		m := shapes.Member{Name: name.Text(), Shape: c.shapeOf(property, hidden, depth+1)}
		if isRequired[m.Name] {
			m.Need = outline.Required
		}
		s.Fields = append(s.Fields, m)
	}
	return s
}
