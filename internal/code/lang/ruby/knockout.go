package ruby

import (
	"strings"

	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

// failure is of a class that a bare rescue lets through.
const failure = `::Kernel.raise(::Exception, "knocked out")`

var untyped = knockout.Untyped{
	Boolean: []string{"false", "true"}, Unknown: []string{"nil", knockout.OddNumber}, TuplesAreLists: true,
	Calls: map[string]string{
		"false":          "any? all? none? empty? include? key? nil? zero? positive? present? blank? match? start_with? end_with? is_a?",
		"0":              "size length count sum round floor ceil abs to_i to_f",
		knockout.OddText: "to_s join strip downcase upcase capitalize gsub sub format sprintf to_json strftime",
		"[]":             "map flat_map filter_map sort sort_by to_a split uniq keys values",
		"{}":             "to_h group_by tally merge transform_values",
	},
}

func planKnockOut(_ *syntax.File, function *syntax.Function) *knockout.Plan {
	node, body := function.Node, function.Node.Part(syntax.Body)
	plan := &knockout.Plan{At: body.Start, Constants: untyped.Constants(node)}
	switch {
	case strings.HasSuffix(function.Name, "?"), function.Name == "==":
		plan.Constants = untyped.Boolean
	case node.IsA(syntax.Constructor), strings.HasSuffix(function.Name, "=") && len(function.Name) > len("<="):
		plan.Constants = []string{""}
	case function.Name == "to_s", function.Name == "inspect":
		plan.Constants = []string{knockout.OddText}
	}
	if !body.IsA(syntax.Block) {
		plan.Throw, plan.Return = "true ? "+failure+" : ", func(constant string) string { return "true ? (" + constant + ") : " }
		return plan
	}
	leave := "return "
	if node.IsA(syntax.Arrow) {
		leave = "next "
	}
	plan.Throw, plan.Return = failure+"; ", func(constant string) string { return leave + constant + " if true; " }
	return plan
}

var idiom = &knockout.Idiom{
	False: "((OLD) && false)", True: "((OLD) || true)", Skip: "nil", Instead: "(NEW)", Unset: "nil",
	IsInverted: func(branch *syntax.Node) bool { return branch.Is("unless", "unless_modifier") },
}
