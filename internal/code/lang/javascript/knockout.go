package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

var untyped = knockout.Untyped{
	Boolean: []string{"false", "true"}, Unknown: []string{"{}", "0"},
	Calls: map[string]string{
		"false":             "Boolean some every includes has test startsWith endsWith isArray isInteger",
		"0":                 "Number parseInt parseFloat round floor ceil trunc abs indexOf",
		knockout.OddText:    "String join trim toString toFixed toLowerCase toUpperCase padStart padEnd replace repeat stringify",
		"[]":                "map filter flatMap sort toSorted split from keys values entries",
		"new Map()":         "Map",
		"new Set()":         "Set",
		"Promise.resolve()": "Promise then",
	},
}

// answers holds, by the name of a parameter, the least that a handler must do so that its caller does not wait for ever.
var answers = map[string]string{"next": "next()", "callback": "callback()", "cb": "cb()", "done": "done()", "res": "res.end()"}

func planKnockOut(file *syntax.File, function *syntax.Function) *knockout.Plan {
	node, cast := function.Node, ""
	if file.Language == syntax.TypeScript {
		cast = " as never" // It fits any declared type, and widens none that is inferred.
	}
	// TypeScript would take the code after `if (true) return` for unreachable.
	const always, throw = "Math.PI", `throw new Error("knocked out");`
	body := node.Part(syntax.Body)
	plan := &knockout.Plan{At: body.Start, Constants: constantsFor(node), IsConstructor: function.Name == "constructor"}
	if !body.IsA(syntax.Block) {
		plan.Throw = always + " ? (() => { " + throw + " })() : "
		plan.Return = func(constant string) string { return always + " ? " + cmp.Or(constant, "undefined") + cast + " : " }
		return plan
	}
	plan.At, plan.Throw = knockout.InBraces(body), "if ("+always+") "+throw
	plan.Return = func(constant string) string {
		if constant != "" {
			constant += cast
		}
		return "if (" + always + ") return " + constant + ";"
	}
	return plan
}

func constantsFor(function *syntax.Node) []string {
	if knockout.Yields(function) {
		return []string{""}
	}
	declared := strings.TrimPrefix(function.Get("return_type").String(), ":")
	constants := constantsOf(declared)
	if constants == nil {
		constants = untyped.Constants(function)
	}
	if answer := answerOf(function); answer != "" {
		return []string{answer}
	}
	if name, _ := knockout.Generic(declared); name == "Promise" && !strings.HasPrefix(function.Text, "async") {
		return knockout.Wrap("Promise.resolve(", constants, ")")
	}
	return constants
}

func answerOf(function *syntax.Node) (answer string) {
	for _, parameter := range function.Part(syntax.Parameters).All() {
		name, _, _ := strings.Cut(parameter.Text, ":")
		if answers[name] != "" && text.ContainsAny(function.Part(syntax.Body).Text, name+"(", name+".status(", name+".json(", name+".end(",
			name+".send(") {
			answer = cmp.Or(answer, answers[name])
		}
	}
	return answer
}

// constantsOf reads a type. It gives nil for one that is not built in.
func constantsOf(declared string) []string {
	choices := slices.DeleteFunc(knockout.Split(declared, '|'), func(choice string) bool { return choice == "null" || choice == "undefined" })
	if len(choices) == 0 {
		return nil
	}
	switch name, arguments := knockout.Generic(choices[0]); {
	case strings.HasPrefix(choices[0], "asserts "), name == "void", name == "never":
		return []string{""}
	case name == "boolean", strings.Contains(name, " is "):
		return untyped.Boolean
	case strings.HasSuffix(choices[0], "[]"), name == "Array", name == "ReadonlyArray":
		return []string{"[]"}
	case name == "Promise":
		return constantsOf(strings.Join(arguments, "|"))
	case name == "number":
		return knockout.Numbers
	case name == "bigint":
		return knockout.Wrap("BigInt(", knockout.Numbers, ")")
	case name == "string":
		return []string{knockout.OddText}
	case name == "Map", name == "Set":
		return []string{"new " + name + "()"}
	case name == "Date":
		return []string{"new Date(0)"}
	}
	return nil
}

// A guard that is taken out no longer narrows a type, so the header keeps TypeScript from refusing the file.
var idiom = &knockout.Idiom{
	False: "((OLD) && false)", True: "((OLD) || true)", Skip: "{}", Instead: "NEW", Unset: "undefined", Header: "// @ts-nocheck\n",
}
