package kotlin

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

const (
	// always is true, which the compiler cannot tell, so it warns of no code that is never reached.
	always  = knockout.OddText + ".isNotEmpty()"
	failure = `throw AssertionError("knocked out")`
)

var untyped = knockout.Untyped{
	Boolean: []string{"false", "true"}, Unknown: []string{"Unit", knockout.OddNumber, knockout.OddText, "emptyList()"},
	Calls: map[string]string{
		"false":          "any all none contains containsKey isEmpty isNotEmpty isBlank isNotBlank startsWith endsWith matches equals",
		"0":              "count sum sumOf toInt toLong indexOf",
		knockout.OddText: "toString joinToString format trim lowercase uppercase replace buildString",
		"emptyList()":    "listOf toList map mapNotNull flatMap filter filterNot sorted sortedBy sortedByDescending distinct split",
		"emptyMap()":     "mapOf toMap associate associateBy groupBy mapValues",
		"emptySet()":     "setOf toSet",
	},
}

func planKnockOut(_ *syntax.File, function *syntax.Function) *knockout.Plan {
	node, body := function.Node, function.Node.Part(syntax.Body)
	if node.IsA(syntax.Arrow) {
		return planLambda(function)
	}
	declared := node.Part(syntax.Type).String()
	if node.Is("getter") {
		declared = node.Parent.Part(syntax.Type).String()
	}
	plan := &knockout.Plan{At: knockout.InBraces(body), Constants: constantsOf(declared), IsConstructor: node.IsA(syntax.Constructor)}
	if !body.IsA(syntax.Block) {
		if declared == "" && !node.Is("setter") {
			plan.Constants = inferred(node)
		}
		plan.At, plan.Throw = body.Start, "if ("+always+") "+failure+" else "
		plan.Return = func(constant string) string {
			return "if (" + always + ") " + cmp.Or(typed(constant, cmp.Or(declared, body.Part(syntax.Name).String())), "Unit") + " else "
		}
		return plan
	}
	lead := ""
	if first := body.At(0); strings.HasPrefix(first.String(), "contract {") { // It must stay first.
		plan.At, lead = first.End(), ";"
	}
	plan.Throw = lead + "if (" + always + ") " + failure + ";"
	plan.Return = func(constant string) string {
		return lead + "if (" + always + ") return " + typed(constant, declared) + ";"
	}
	return plan
}

// planLambda knocks out the handler of a route. Any other lambda has no label by which to leave it.
func planLambda(function *syntax.Function) *knockout.Plan {
	node := function.Node
	if function.IsValue || node.Part(syntax.Body).At(0) == nil {
		return nil
	}
	label := node.Parent.Parent.Part(syntax.Name).String()
	return &knockout.Plan{
		At: node.Part(syntax.Body).Start, Constants: []string{""}, Throw: "if (" + always + ") " + failure + ";",
		Return: func(string) string { return "if (" + always + ") return@" + label + ";" },
	}
}

// inferred gives the constants of a function whose type is that of its expression.
func inferred(function *syntax.Node) []string {
	body := function.Part(syntax.Body)
	if name := body.Part(syntax.Name).String(); body.IsA(syntax.Call) && body.Part(syntax.Owner) == nil && name != "" &&
		name[0] >= 'A' && name[0] <= 'Z' && body.Child(syntax.TypeArguments) == nil {
		return constantsOf(name)
	}
	return untyped.Constants(function)
}

// typed slips null past the compiler as an instance of a class.
func typed(constant, declared string) string {
	if constant != "null" || strings.HasSuffix(declared, "?") {
		return constant
	}
	return `kotlin.run { @Suppress("UNCHECKED_CAST") fun <None> none(): None { return null as None }` + "\nnone<" + declared + ">() }"
}

var instances = map[string]string{
	"List": "emptyList()", "Collection": "emptyList()", "Iterable": "emptyList()", "Set": "emptySet()", "Map": "emptyMap()",
	"MutableList": "mutableListOf()", "MutableSet": "mutableSetOf()", "MutableMap": "mutableMapOf()", "Sequence": "emptySequence()",
	"Array": "emptyArray()", "ByteArray": "ByteArray(0)", "IntArray": "IntArray(0)", "Flow": "kotlinx.coroutines.flow.emptyFlow()",
	"String": knockout.OddText, "CharSequence": knockout.OddText, "Any": knockout.OddText, "Char": "'r'",
}

// constantsOf gives null only for a class of which it knows no instance.
func constantsOf(declared string) []string {
	name, arguments := knockout.Generic(strings.TrimSuffix(declared, "?"))
	switch {
	case declared == "", name == "Unit":
		return []string{""}
	case instances[name] != "":
		return []string{instances[name]}
	case name == "Boolean":
		return untyped.Boolean
	case text.OneOf(name, "Int", "Long", "Short", "Byte", "Number"):
		return knockout.Numbers
	case text.OneOf(name, "Double", "Float", "UInt", "ULong", "BigDecimal", "BigInteger"):
		return knockout.Wrap("", knockout.Numbers, ".to"+name+"()")
	case name == "Result" && len(arguments) == 1:
		var constants []string
		for _, inner := range constantsOf(arguments[0]) {
			constants = append(constants, "Result.success("+cmp.Or(typed(inner, arguments[0]), "Unit")+")")
		}
		return constants
	}
	return []string{"null"}
}

var idiom = &knockout.Idiom{
	False: "((OLD) && !" + always + ")", True: "((OLD) || " + always + ")", Skip: "if (!" + always + ") { OLD }", Instead: "NEW",
}
