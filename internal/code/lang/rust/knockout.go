package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

func planKnockOut(_ *syntax.File, function *syntax.Function) *knockout.Plan {
	node := function.Node
	if !node.IsA(syntax.Routine) {
		return nil // A closure seldom declares its type.
	}
	constants := []string{""}
	if declared := node.Get("return_type"); declared != nil {
		constants = constantsOf(declared.Text, function)
	}
	return &knockout.Plan{
		At: knockout.InBraces(node.Part(syntax.Body)), Constants: constants, Throw: `if true { panic!("knocked out"); }`,
		Return: func(constant string) string { return "if true { return " + constant + "; }" },
	}
}

var integers = strings.Fields("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize")

func constantsOf(declared string, function *syntax.Function) []string {
	if strings.HasPrefix(declared, "&") {
		return borrowed(declared)
	}
	name, arguments := knockout.Generic(declared)
	arguments = slices.DeleteFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "'") })
	inner := func() []string { return constantsOf(append(arguments, "()")[0], function) }
	switch {
	case name == "bool":
		return []string{"false", "true"}
	case slices.Contains(integers, name):
		return knockout.Numbers
	case name == "f32" || name == "f64":
		return knockout.Wrap("", knockout.Numbers, ".0")
	case name == "String" || name == "Cow" || name == "PathBuf":
		return []string{knockout.OddText + ".into()"}
	case name == "Option":
		return optionOf(inner())
	case strings.HasSuffix(name, "Result"):
		return knockout.Wrap("Ok(", inner(), ")")
	case strings.HasPrefix(declared, "("):
		var parts [][]string
		for _, part := range arguments {
			parts = append(parts, constantsOf(part, function))
		}
		return knockout.Wrap("(", knockout.Together(parts), ")")
	}
	// An enum seldom has a default, but the body may name one of its plain variants.
	variant := regexp.MustCompile(`\b(` + regexp.QuoteMeta(name) + `::[A-Z][a-z]\w*)\s*[,;)}]`)
	if match := variant.FindStringSubmatch(function.Node.Part(syntax.Body).Text); match != nil {
		return match[1:]
	}
	return []string{"Default::default()"}
}

// optionOf gives None only where no value is sure to build.
func optionOf(constants []string) []string {
	if strings.Contains(constants[0], "Default::default()") {
		return []string{"None"}
	}
	return knockout.Wrap("Some(", constants, ")")
}

func borrowed(declared string) []string {
	switch {
	case strings.HasSuffix(declared, "&str"), strings.HasSuffix(declared, " str"):
		return []string{knockout.OddText}
	case strings.HasSuffix(declared, "]") && !strings.Contains(declared, "mut "):
		return []string{"&[]"}
	case strings.HasSuffix(declared, "Self"):
		return []string{"self"}
	}
	return []string{"Box::leak(Box::new(Default::default()))"}
}

var idiom = &knockout.Idiom{False: "((OLD) && false)", True: "((OLD) || true)", Skip: "if false { OLD }", Instead: "NEW"}
