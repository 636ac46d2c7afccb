package syntax

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
)

// Handlers finds the nameless functions that calls such as app.post("/loans", ...) are given.
func (*Grammar) Handlers(file *File) (handlers []*Function) {
	file.Root.Walk(func(node *Node) bool {
		if !node.IsA(Arrow, Closure, Lambda) || node.Part(Name) != nil || node.Part(Body) == nil {
			return true
		}
		if call := callGiven(node); call != nil {
			if route, isRoute := routeOf(file, call); isRoute {
				handlers = append(handlers, &Function{
					Name: strings.ToUpper(verbOf(call)) + " " + route,
					Line: node.Line, FirstLine: node.Line, EndLine: node.EndLine, Node: node, Broken: node.Broken,
				})
			}
		}
		return true
	})
	return handlers
}

// callGiven gives the call whose last argument a function is, or to which it is passed as the view.
func callGiven(function *Node) *Node {
	around := function.Parent
	switch {
	case around.IsA(Pair, NamedArgument) && text.OneOf(around.Part(Key).String(), "to", "view_func", "view", "endpoint"):
		around = around.Parent
	case around.IsA(ArgumentList) && text.OneOf(around.Parent.Part(Name).String(), "proc", "lambda"):
		return callGiven(around.Parent)
	case around.Last() != function && !around.After(function).IsA(NamedArgument):
		return nil
	}
	if !around.IsA(ArgumentList) {
		return nil
	}
	return around.Parent
}

// verbOf gives the name that a call has, in lower case: get for app.get, for ASP.NET's app.MapGet, and for app.get("/")(handler).
func verbOf(call *Node) string {
	callee := call.Part(Callee)
	if callee.IsA(Call) {
		return verbOf(callee)
	}
	if callee.IsA(Member) {
		callee = callee.Last()
	}
	name := cmp.Or(call.Part(Name), callee).String()
	return strings.ToLower(cmp.Or(strings.TrimPrefix(name, "Map"), name))
}

// routeOf gives the path that a call declares. Where a framework asks for no slash, or no path, the call's own form must tell.
func routeOf(file *File, call *Node) (route string, isRoute bool) {
	verb, first, owner := verbOf(call), call.Part(Arguments).At(0), cmp.Or(call.Part(Owner), call.Part(Callee, Owner))
	isMethod := text.OneOf(verb, "get", "post", "put", "patch", "delete", "head", "options")
	stated := "/"
	if first.IsA(String) {
		stated += strings.TrimPrefix(strings.Trim(first.Text, "\"'`"), "/")
	}
	switch file.Language {
	case CSharp:
		name := call.Part(Name).String()
		return stated, strings.HasPrefix(name, "Map") && (isMethod || name == "MapMethods" || name == "Map" && pathIn(call) != "")
	case Kotlin:
		isRouter := text.ContainsAny(file.Text, "io.ktor.server", "springframework.web")
		return cmp.Or(pathIn(call), stated), owner == nil && (isMethod || verb == "handle") && (isRouter || pathIn(call) != "")
	case PHP:
		isFacade := strings.HasPrefix(call.Text, "Route::")
		return stated, (isMethod || verb == "any" || verb == "match") && (isFacade || pathIn(call) != "")
	case Ruby:
		return stated, owner == nil && (isMethod || verb == "match") && first.IsA(String)
	case Python:
		if text.OneOf(verb, "path", "re_path") && owner == nil {
			return stated, first.IsA(String)
		}
	case JavaScript, TypeScript:
		if verb == "openapi" && len(call.Part(Arguments).All()) == 2 {
			return stated, true
		}
	}
	return routeWithSlash(file.Language, call, verb, isMethod)
}

// routeWithSlash finds the path in the call or near it, for the frameworks in which it starts with a slash.
func routeWithSlash(language Language, call *Node, verb string, isMethod bool) (route string, isRoute bool) {
	switch language {
	case Python:
		route = pathAlong(call)
		return route, route != "" && (isMethod || text.OneOf(verb, "route", "add_url_rule", "add_api_route", "add_route"))
	case Rust:
		route = cmp.Or(pathIn(call), pathIn(call.Enclosing(ArgumentList).Enclosing(Call)))
		return route, route != "" && isMethod
	case Java:
		route = cmp.Or(pathIn(call), pathIn(call.Part(Arguments).At(0)))
		return route, route != "" && (isMethod || verb == "route" || verb == "androute")
	}
	if route = pathIn(call); route == "" && isMethod && len(call.Part(Arguments).All()) == 1 {
		route = pathAlong(call)
	} else if second := call.Part(Arguments).At(1); route == "" && verb == "on" && isPath(second) {
		route = unquoted(second)
	}
	return route, route != ""
}

func unquoted(node *Node) string { return strings.Trim(node.String(), "\"'`") }

func isPath(node *Node) bool { return strings.HasPrefix(unquoted(node), "/") }

// pathIn gives a call's first argument, if that is a path.
func pathIn(call *Node) string {
	arguments := call.Part(Arguments).All()
	return unquoted(lists.Find(arguments[:min(1, len(arguments))], isPath))
}

// pathAlong gives the nearest path in a chain of calls, as in router.route("/loans").get(...).
func pathAlong(call *Node) string {
	for ; call.IsA(Call, Member); call = call.At(0) {
		if route := pathIn(call); route != "" {
			return route
		}
	}
	return ""
}
