package python

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

var untyped = knockout.Untyped{
	Boolean: []string{"False", "True"}, Unknown: []string{"[]", knockout.OddNumber},
	Calls: map[string]string{
		"False":          "bool any all isinstance startswith endswith",
		"0":              "int len sum round abs floor ceil",
		knockout.OddText: "str join format strip lower upper dumps",
		"[]":             "list sorted split splitlines",
		"{}":             "dict defaultdict",
		"set()":          "set frozenset",
	},
}

func planKnockOut(file *syntax.File, function *syntax.Function) *knockout.Plan {
	node := function.Node
	first := node.Part(syntax.Body)
	if node.IsA(syntax.Lambda) {
		return &knockout.Plan{
			At: first.Start, Constants: untyped.Constants(node), Throw: "1 / 0 if True else ",
			Return: func(constant string) string { return constant + " if True else " },
		}
	}
	// A docstring stays first, since it may hold the function's tests.
	first = lists.Find(first.All(), func(statement *syntax.Node) bool { return statement.Role != syntax.Doc })
	if first == nil || onlyDeclares(function, first) {
		return nil
	}
	end := "; " // The body is on the line of the def.
	if indent := file.Text[strings.LastIndex(file.Text[:first.Start], "\n")+1 : first.Start]; strings.TrimSpace(indent) == "" {
		end = "\n" + indent
	}
	plan := &knockout.Plan{
		At: first.Start, Constants: untyped.Constants(node), Throw: `raise RuntimeError("knocked out")` + end,
		Return: func(constant string) string { return "return " + constant + end },
	}
	switch annotated := constantsOf(node.Get("return_type").String()); {
	case slices.ContainsFunc(function.Decorators, func(name string) bool { return strings.HasSuffix(name, "contextmanager") }):
		plan.Constants, plan.Return = []string{""}, func(string) string { return "yield; return" + end }
	case knockout.Yields(node):
		plan.Constants = []string{""}
	case slices.Equal(annotated, []string{"{}"}) && strings.HasPrefix(plan.Constants[0], "{"):
	case annotated != nil:
		plan.Constants = annotated
	case function.Name == "__eq__" || function.Name == "__contains__" || function.Name == "__bool__":
		plan.Constants = untyped.Boolean
	}
	return plan
}

// onlyDeclares reports whether a function is a signature for other code to fill, with no work of its own.
func onlyDeclares(function *syntax.Function, first *syntax.Node) bool {
	isEmpty := first.Text == "..." || first.Text == "pass" || strings.HasPrefix(first.Text, "raise NotImplementedError")
	return isEmpty && slices.ContainsFunc(function.Decorators, func(name string) bool {
		return strings.HasSuffix(name, "abstractmethod") || strings.HasSuffix(name, "overload")
	})
}

// constantsOf reads an annotation. It gives nil for one that names no built-in type.
func constantsOf(annotation string) []string {
	choices := slices.DeleteFunc(knockout.Split(strings.Trim(annotation, `"'`), '|'), func(choice string) bool { return choice == "None" })
	if len(choices) == 0 {
		return nil
	}
	switch name, arguments := knockout.Generic(choices[0]); strings.ToLower(name) {
	case "optional", "union", "annotated", "final":
		return constantsOf(strings.Join(arguments, "|"))
	case "bool", "typeguard", "typeis":
		return untyped.Boolean
	case "int":
		return knockout.Numbers
	case "float":
		return knockout.Wrap("", knockout.Numbers, ".0")
	case "decimal", "fraction":
		return knockout.Wrap(`__import__("`+strings.Replace(strings.ToLower(name), "tion", "tions", 1)+`").`+name+"(", knockout.Numbers, ")")
	case "str":
		return []string{knockout.OddText}
	case "bytes":
		return []string{"b" + knockout.OddText}
	case "list", "sequence", "iterable", "collection":
		return []string{"[]"}
	case "iterator":
		return []string{"iter([])"}
	case "dict", "mapping":
		return []string{"{}"}
	case "set", "frozenset":
		return []string{strings.ToLower(name) + "()"}
	case "tuple":
		return tupleOf(arguments)
	}
	return nil
}

func tupleOf(types []string) []string {
	if len(types) == 0 || slices.Contains(types, "...") {
		return []string{"()"}
	}
	parts := make([][]string, len(types))
	for i, written := range types {
		if parts[i] = constantsOf(written); parts[i] == nil {
			parts[i] = untyped.Unknown
		}
	}
	return knockout.Wrap("(", knockout.Together(parts), ",)")
}

var idiom = &knockout.Idiom{
	False: "((OLD) and False)", True: "((OLD) or True)", Skip: "pass", Instead: "(NEW)", Unset: "None", Optional: " = None",
	AnyType: "object",
}
