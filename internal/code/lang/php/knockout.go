package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

// failure is no Exception, which the code around may catch.
const failure = `throw new \Error("knocked out")`

var untyped = knockout.Untyped{
	Boolean: []string{"false", "true"}, Unknown: []string{"[]", knockout.OddNumber},
	Calls: map[string]string{
		"false":          "isset empty in_array array_key_exists is_null is_array is_string str_contains str_starts_with",
		"0":              "count strlen array_sum round floor ceil abs intdiv",
		knockout.OddText: "sprintf implode trim strtolower strtoupper str_replace substr json_encode number_format",
		"[]":             "array_map array_filter array_values array_keys array_merge explode",
	},
}

func planKnockOut(file *syntax.File, function *syntax.Function) *knockout.Plan {
	node, body := function.Node, function.Node.Part(syntax.Body)
	declared := node.Part(syntax.Type).String()
	if declared == "" {
		declared = documentedType(file, function)
	}
	if node.Field == "get" {
		declared = node.Parent.Parent.Part(syntax.Type).String()
	}
	plan := &knockout.Plan{At: knockout.InBraces(body), Constants: untyped.Constants(node)}
	switch {
	case knockout.Yields(node):
		plan.Constants = []string{""}
	case declared == "array" && strings.HasPrefix(plan.Constants[0], "["): // It has the keys that the function gives.
		plan.Constants = plan.Constants[:1]
	case declared != "" && declared != "mixed":
		plan.Constants = constantsOf(declared, node)
	case declared == "mixed" && plan.Constants[0] == "":
		plan.Constants = []string{"null"}
	case function.Name == "__toString":
		plan.Constants = []string{knockout.OddText}
	}
	if body.IsA(syntax.Block) {
		plan.Throw, plan.Return = "if (true) "+failure+";", func(constant string) string { return "if (true) return " + spelled(constant) + ";" }
		return plan
	}
	// The old body becomes that of a function which is never called. That brackets it, as PHP wants of a ?: in another.
	plan.At, plan.Throw = body.Start, "true ? ("+failure+") : fn () => "
	plan.Return = func(constant string) string { return "true ? (" + spelled(cmp.Or(constant, "null")) + ") : fn () => " }
	return plan
}

var returnTag = lazy.Regexp(`@return\s+(string|int|float|bool|array)(?:\s|\*)`)

// documentedType gives a plain type that the function's comment names, so that a test of the type alone notices no knock-out.
func documentedType(file *syntax.File, function *syntax.Function) string {
	for _, comment := range file.Comments {
		if function.FirstLine <= comment.Line && comment.EndLine < function.Line {
			if match := returnTag().FindStringSubmatch(comment.Text); match != nil {
				return match[1]
			}
		}
	}
	return ""
}

var instances = map[string]string{
	"void": "", "never": "", "string": knockout.OddText, "array": "[]", "iterable": "[]", "object": `new \stdClass()`,
	"true": "true", "false": "false", "callable": "fn () => null", "Closure": "fn () => null",
	"Generator": "(function () { yield from []; })()", "Iterator": `new \ArrayIterator()`, "Traversable": `new \ArrayIterator()`,
	"DateTimeInterface": `new \DateTimeImmutable("@79")`, "DateTimeImmutable": `new \DateTimeImmutable("@79")`,
	"DateTime": `new \DateTime("@79")`,
}

// constantsOf keeps to a declared type, since PHP throws on any other, and every test would seem to notice.
func constantsOf(declared string, function *syntax.Node) []string {
	choices := knockout.Split(strings.Replace(declared, "?", "null|", 1), '|')
	isNullable := slices.Contains(choices, "null")
	first := cmp.Or(slices.DeleteFunc(choices, func(choice string) bool { return choice == "null" })...)
	switch instance, isKnown := instances[strings.TrimPrefix(first, `\`)]; {
	case isKnown:
		return []string{instance}
	case first == "bool":
		return untyped.Boolean
	case first == "int":
		return knockout.Numbers
	case first == "float":
		return knockout.Wrap("", knockout.Numbers, ".0")
	case isNullable:
		return []string{"null"}
	case (first == "self" || first == "static") && function.Is("method_declaration") && !function.HasModifier("static"):
		return []string{"$this"}
	}
	for _, value := range knockout.Returned(function) { // The declared type may be an interface.
		if class := value.Part(syntax.Type); value.IsA(syntax.Construction) && class.Is("name", "qualified_name") {
			first = class.Text
		}
	}
	return []string{blank + first}
}

// blank stands before a class of which an instance is made without its constructor.
const blank = "a blank "

// spelled gives the code of a constant. Where a type has no instance, its syntax error makes the knock-out one that does not build.
func spelled(constant string) string {
	class, isBlank := strings.CutPrefix(constant, blank)
	if !isBlank {
		return constant
	}
	return `(static function (string $type) { class_exists($type); foreach ([$type, ...get_declared_classes()] as $name) { ` +
		`$class = new \ReflectionClass($name); ` +
		`if (!is_a($name, $type, true) || $class->isInterface() || ` +
		`$class->isAbstract() || $class->isInternal() && $class->isFinal()) continue; ` +
		`return is_a($name, "UnitEnum", true) ? $name::cases()[0] : $class->newInstanceWithoutConstructor(); } ` +
		`eval("no instance;"); })(` + class + `::class)`
}

var idiom = &knockout.Idiom{False: "((OLD) && false)", True: "((OLD) || true)", Skip: "{ }", Instead: "(NEW)", Unset: "null"}
