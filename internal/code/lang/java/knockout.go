package java

import (
	"strings"

	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

func planKnockOut(_ *syntax.File, function *syntax.Function) *knockout.Plan {
	node := function.Node
	if node.IsA(syntax.Lambda) {
		return nil // It declares no type.
	}
	body := node.Part(syntax.Body)
	plan := &knockout.Plan{
		At: knockout.InBraces(body), Constants: constantsOf(node.Part(syntax.Type).String()), IsConstructor: node.IsA(syntax.Constructor),
		Return: func(constant string) string { return "if (true) return " + constant + ";" },
		Throw:  `if (true) throw new AssertionError("knocked out");`,
	}
	if first := body.At(0); first.Is("explicit_constructor_invocation") {
		plan.At = first.Start + len(first.Text)
	}
	return plan
}

// constantsOf gives null only for a class of which it knows no instance.
func constantsOf(declared string) []string {
	if element, dimensions, isArray := strings.Cut(declared, "[]"); isArray && !strings.Contains(element, "<") {
		return []string{"new " + element + "[0]" + dimensions}
	}
	switch name, arguments := knockout.Generic(declared); name {
	case "", "void":
		return []string{""}
	case "boolean", "Boolean":
		return []string{"false", "true"}
	case "int", "Integer", "short", "Short", "byte", "Byte", "char", "Character":
		return knockout.Numbers
	case "long", "Long", "float", "Float", "double", "Double":
		return knockout.Wrap("", knockout.Numbers, strings.ToUpper(name[:1]))
	case "BigDecimal", "BigInteger":
		return knockout.Wrap("java.math."+name+".valueOf(", knockout.Numbers, ")")
	case "String", "CharSequence", "Object":
		return []string{knockout.OddText}
	case "List", "ArrayList", "Collection", "Iterable":
		return []string{"new java.util.ArrayList<>()"}
	case "Set", "Map":
		return []string{"new java.util.Hash" + name + "<>()"}
	case "Stream":
		return []string{"java.util.stream.Stream.empty()"}
	case "Optional":
		return knockout.Wrap("java.util.Optional.ofNullable(", constantsOf(append(arguments, "Object")[0]), ")")
	case "CompletableFuture", "CompletionStage":
		return knockout.Wrap("java.util.concurrent.CompletableFuture.completedFuture(", constantsOf(append(arguments, "Object")[0]), ")")
	}
	return []string{"null"}
}

var idiom = &knockout.Idiom{False: "((OLD) && false)", True: "((OLD) || true)", Skip: "if (false) { OLD }", Instead: "NEW"}
