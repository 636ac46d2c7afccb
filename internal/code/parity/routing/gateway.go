package routing

import (
	"cmp"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// addGateway reads the HTTP events of the functions in an AWS SAM template or a serverless.yml.
func (s *Server) addGateway(p *evaluate.Program, code *codebase.Codebase) {
	for _, name := range code.Files {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if !text.OneOf(stem, "serverless", "template", "sam", "sam-template") || outline.IsScaffolding(name) {
			continue
		}
		written, _ := code.Read(name) // What cannot be read declares nothing.
		if stem != "serverless" && !strings.Contains(written, "AWS::Serverless") && !strings.Contains(written, "AWS::ApiGateway") {
			continue
		}
		g := gateway{Program: p, server: s, file: name}
		var document yaml.Node
		switch {
		case text.OneOf(path.Ext(name), ".ts", ".js"), strings.Contains(written, "AWS::ApiGateway::Method"),
			strings.Contains(written, "AWS::ApiGatewayV2::Route"), strings.Contains(written, "x-amazon-apigateway-integration"):
			s.hideAll("API Gateway", g.at(&yaml.Node{Line: 1}))
		case !text.OneOf(path.Ext(name), ".yaml", ".yml", ".json"):
		case yaml.Unmarshal([]byte(written), &document) != nil:
			s.hide(place{}, g.at(&yaml.Node{Line: 1}))
		case len(document.Content) > 0:
			g.read(document.Content[0])
		}
	}
}

type gateway struct {
	*evaluate.Program
	server *Server
	file   string
}

func (g gateway) at(node *yaml.Node) *pb.Location {
	return &pb.Location{Path: g.file, Line: int32(node.Line)}
}

// field follows keys, and gives an empty node where there is none.
func field(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		found := &yaml.Node{}
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				found = cmp.Or(node.Content[i+1].Alias, node.Content[i+1])
			}
		}
		node = found
	}
	return node
}

// entries gives the values of a mapping or a list. What stands for a reference to another file hides any route.
func (g gateway) entries(node *yaml.Node) (values []*yaml.Node) {
	for i, item := range append([]*yaml.Node{node}, node.Content...) {
		if strings.Contains(item.Value, "${") {
			g.server.hide(place{}, g.at(item))
		} else if i > 0 && (node.Kind != yaml.MappingNode || i%2 == 0) {
			values = append(values, item)
		}
	}
	return values
}

func (g gateway) read(root *yaml.Node) {
	for _, function := range g.entries(field(root, "functions")) {
		for _, event := range g.entries(field(function, "events")) {
			for _, route := range []*yaml.Node{field(event, "http"), field(event, "httpApi")} {
				method, rest, _ := strings.Cut(route.Value, " ")
				if route.Kind == yaml.MappingNode {
					method, rest = field(route, "method").Value, spelt(field(route, "path"))
				}
				if route.Kind != 0 {
					g.add(route, method, cmp.Or(rest, anyRest), field(function, "handler").Value)
				}
			}
		}
	}
	for _, resource := range g.entries(field(root, "Resources")) {
		setting := func(key string) string {
			return cmp.Or(field(resource, "Properties", key).Value, field(root, "Globals", "Function", key).Value)
		}
		for _, event := range g.entries(field(resource, "Properties", "Events")) {
			if text.OneOf(field(event, "Type").Value, "Api", "HttpApi") {
				g.add(event, field(event, "Properties", "Method").Value, cmp.Or(spelt(field(event, "Properties", "Path")), anyRest),
					path.Join(setting("CodeUri"), setting("Handler")))
			}
		}
	}
}

var gatewayVariable = lazy.Regexp(`\$\{.*\}`)

func spelt(node *yaml.Node) string {
	if node.Kind == yaml.MappingNode || node.Tag == "!Ref" || node.Kind == yaml.SequenceNode {
		return evaluate.Gap
	}
	return node.Value
}

// add takes a proxy for no route, since the function behind it has its own, which are read if its framework is.
func (g gateway) add(node *yaml.Node, method, route, handler string) {
	route = gatewayVariable().ReplaceAllLiteralString(route, evaluate.Gap)
	if prefix, _, isProxy := strings.Cut(route, "{proxy+}"); isProxy || route == anyRest {
		if len(g.server.applications) == 0 {
			g.server.hide(place{prefix: strings.TrimSuffix(prefix, anyRest)}, g.at(node))
		}
		return
	}
	reg := registration{methods: methodsNamed(method), paths: []string{route}, handler: g.handler(handler), site: &outline.Expr{}}
	g.server.addOrHide(g.Program, []place{{}}, reg, g.at(node))
}

// handler finds the function in a name such as src/books.list.
func (g gateway) handler(name string) *outline.Function {
	function := strings.TrimPrefix(path.Ext(name), ".")
	module := path.Join(path.Dir(g.file), path.Dir(name), strings.ReplaceAll(strings.TrimSuffix(path.Base(name), path.Ext(name)), ".", "/"))
	for _, file := range g.Facts {
		if v := cmp.Or(file.Globals[outline.ExportPrefix+function], file.Globals[function]); v != nil &&
			len(v.Values) > 0 && file.Module() == module {
			return handlerOf(g.Program, v.Values[0])
		}
	}
	return nil
}
