package csharp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

const (
	// quiet keeps a project that treats warnings as errors building.
	quiet = "\n#pragma warning disable\n"
	// always is true, which the compiler cannot tell, so what follows is still reached and assigned.
	always  = "global::System.Environment.ProcessorCount > 0"
	failure = `throw new global::System.InvalidProgramException("knocked out")`
	tasks   = "global::System.Threading.Tasks."
	generic = "global::System.Collections.Generic."
)

func planKnockOut(file *syntax.File, function *syntax.Function) *knockout.Plan {
	node := function.Node
	isLambda := node.IsA(syntax.Arrow, syntax.Closure)
	if isLambda && function.IsValue && node.Enclosing(syntax.Routine, syntax.Constructor) != nil {
		return nil
	}
	body, declared := node.Part(syntax.Body), resultType(node)
	plan := &knockout.Plan{At: knockout.InBraces(body), Constants: constantsOf(declared), IsConstructor: node.IsA(syntax.Constructor)}
	if isLambda {
		plan.Constants = constantsOfLambda(node)
	}
	leave := func(constant string) string { return "{ " + assignOuts(node) + "return " + constant + "; }" }
	if knockout.Yields(node) {
		plan.Constants, leave = []string{""}, func(string) string { return "yield break;" }
	}
	switch {
	case body.IsA(syntax.Block):
		plan.Throw = quiet + "if (" + always + ") " + failure + ";"
		plan.Return = func(constant string) string { return quiet + "if (" + always + ") " + leave(constant) }
	case node.Is("method_declaration", "local_function_statement"):
		// The method gets a new body, and the old one goes to a method that nothing calls.
		plan.At = node.Start + max(strings.LastIndex(file.Text[node.Start:body.Start], "=>"), 0)
		wait, header := "", spareHeader(node, file.Text[min(node.Part(syntax.Name).End(), plan.At):plan.At])
		if node.HasModifier("async") {
			wait = "await " + tasks + "Task.CompletedTask; "
		}
		plan.Throw = quiet + "{ " + wait + failure + "; } " + header
		plan.Return = func(constant string) string { return quiet + "{ " + wait + leave(constant) + " } " + header }
	case plan.Constants[0] == "":
		// The old body becomes a delegate that is stored and never run. To store it in an empty array fails.
		plan.At, plan.Throw = body.Start, quiet+"(new global::System.Action[0])[0] = () => "
		plan.Return = func(string) string { return quiet + "(new global::System.Action[1])[0] = () => " }
	default:
		plan.At, plan.Throw = body.Start, quiet+always+" ? "+failure+" : "
		plan.Return = func(constant string) string { return quiet + always + " ? " + constant + " : " }
	}
	return plan
}

// resultType gives the type that a function's return statements have.
func resultType(function *syntax.Node) string {
	if function.Field == "get" {
		for function.Parent != nil && function.Part(syntax.Type) == nil {
			function = function.Parent
		}
	}
	declared := function.Part(syntax.Type).String()
	if _, arguments := knockout.Generic(declared); function.HasModifier("async") {
		return append(arguments, "void")[0]
	}
	return declared
}

func spareHeader(method *syntax.Node, afterName string) string {
	kept := lists.Filter([]string{"static", "unsafe", "async"}, func(modifier string) bool { return method.HasModifier(modifier) })
	return strings.Join(append(kept, method.Part(syntax.Type).String(), "KnockedOut"+strconv.Itoa(method.Start)+afterName), " ")
}

func assignOuts(function *syntax.Node) (code string) {
	for _, parameter := range function.Part(syntax.Parameters).All() {
		if parameter.HasModifier("out") {
			code += parameter.Part(syntax.Name).String() + " = default; "
		}
	}
	return code
}

// constantsOfLambda relies on default, which takes the type of the other results.
func constantsOfLambda(lambda *syntax.Node) []string {
	returned := knockout.Returned(lambda)
	switch {
	case returned == nil:
		return []string{""}
	case strings.HasPrefix(returned[len(returned)-1].Text, "Results."):
		return constantsOf("IResult")
	}
	return []string{"default"}
}

// constantsOf gives default only for a type of which it knows no instance.
func constantsOf(declared string) []string {
	declared = strings.TrimSuffix(declared, "?")
	if element, isArray := strings.CutSuffix(declared, "[]"); isArray {
		return []string{"global::System.Array.Empty<" + element + ">()"}
	}
	name, arguments := knockout.Generic(declared)
	of := "<" + strings.Join(arguments, ", ") + ">"
	switch {
	case declared == "", name == "void":
		return []string{""}
	case text.OneOf(name, "bool", "Boolean"):
		return []string{"false", "true"}
	case text.OneOf(name, "int", "long", "short", "byte", "uint", "ulong", "ushort", "sbyte", "float", "double", "decimal", "Int32", "Int64"):
		return knockout.Numbers
	case text.OneOf(name, "string", "String", "object"):
		return []string{knockout.OddText}
	case text.OneOf(name, "IActionResult", "ActionResult"):
		return []string{"new global::Microsoft.AspNetCore.Mvc.OkResult()"}
	case name == "IResult" && arguments == nil:
		return []string{"global::Microsoft.AspNetCore.Http.Results.Ok()"}
	case name == "Task" && arguments == nil:
		return []string{tasks + "Task.CompletedTask"}
	case arguments == nil:
	case name == "Task":
		return knockout.Wrap(tasks+"Task.FromResult"+of+"(", constantsOf(arguments[0]), ")")
	case name == "ValueTask":
		return knockout.Wrap("new "+tasks+"ValueTask"+of+"(result: ", constantsOf(arguments[0]), ")")
	case collections[name] != "":
		return []string{"new " + generic + collections[name] + of + "()"}
	case name == "IQueryable":
		return []string{"global::System.Linq.Queryable.AsQueryable(new " + generic + "List" + of + "())"}
	case name == "":
		return tupleOf(arguments)
	}
	return []string{"default"}
}

var collections = map[string]string{
	"List": "List", "IList": "List", "IEnumerable": "List", "ICollection": "List", "IReadOnlyList": "List", "IReadOnlyCollection": "List",
	"Dictionary": "Dictionary", "IDictionary": "Dictionary", "IReadOnlyDictionary": "Dictionary",
	"HashSet": "HashSet", "ISet": "HashSet", "IReadOnlySet": "HashSet",
}

func tupleOf(elements []string) []string {
	var parts [][]string
	for _, element := range elements {
		parts = append(parts, constantsOf(cmp.Or(knockout.Split(element, ' ')...))) // An element may have a name.
	}
	return knockout.Wrap("(", knockout.Together(parts), ")")
}

var idiom = &knockout.Idiom{
	False: "((OLD) && !(" + always + "))", True: "((OLD) || " + always + ")", Skip: "{ }", Instead: "NEW", Unset: "default",
	Header: quiet[1:],
}
