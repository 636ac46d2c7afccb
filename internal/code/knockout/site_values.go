package knockout

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// These hold names in lower case and without underscores. A step gives a value of the type that it is given, so it can be left out.
var (
	steps = strings.Fields("filter filterby where exclude sort sorted tosorted sortby orderby reverse reversed toreversed slice limit " +
		"offset skip take distinct trim trimspace strip lower upper casefold tolower toupper tolowercase touppercase replace replaceall " +
		"min max round floor ceil abs quantize compact reject uniq order downcase upcase lowercase uppercase tolowerinvariant " +
		"toupperinvariant orderbydescending thenby sortedby sortedbydescending filternot drop coerceatmost coerceatleast coercein clamp " +
		"strtolower strtoupper arrayfilter arrayunique arrayslice arrayreverse")
	bounds = strings.Fields("min max length minlength maxlength gt gte ge lt lte le positive negative nonnegative nonempty int integer " +
		"email url uuid regex pattern matches refine multipleof datetime required unique strict valid dependencies validators")
	swapped = map[string]string{"+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "*"}
)

func plainName(node *syntax.Node) string {
	return strings.ToLower(strings.ReplaceAll(node.String(), "_", ""))
}

func isSchema(node *syntax.Node) bool {
	root, _, _ := strings.Cut(node.Text, ".")
	return text.OneOf(strings.TrimSpace(root), "z", "Joi", "yup")
}

func (f *finder) call(node *syntax.Node) {
	if node.IsA(syntax.Index) && node.Child(syntax.Slice) != nil {
		f.add(Step, node, append(f.tokens(node), syntax.Token{Text: "slice", Sort: syntax.Word}),
			rewrite(node, f.Instead, node.At(0).Text, "the slice is taken out"))
	}
	if !node.IsA(syntax.Call) {
		return
	}
	name, owner, arguments := cmp.Or(node.Part(syntax.Name), node.Part(syntax.Callee)), node.Part(syntax.Owner), node.Part(syntax.Arguments)
	if name.IsA(syntax.Member) {
		name, owner = name.Last(), name.At(0)
	}
	own, says := f.tokens(name, arguments), "the call of "+name.String()+" is taken out"
	switch isFree := owner == nil || text.OneOf(owner.Text, "Math", "math", "strings", "slices"); {
	case !isFree && isSchema(node) && owner.IsA(syntax.Call) && slices.Contains(bounds, plainName(name)):
		f.add(Declared, node, own, rewrite(node, "NEW", owner.Text, says)).Line = name.Line
	case !slices.Contains(steps, plainName(name)) || node.Parent.IsA(syntax.Statement):
		f.middleware(arguments)
	case !isFree:
		f.add(Step, node, own, rewrite(node, f.Instead, owner.Text, says)).Line = name.Line
	case text.OneOf(plainName(name), "min", "max") && len(arguments.All()) == 2:
		for i, kept := range arguments.All() {
			f.add(Step, node, f.tokens(name, arguments.At(1-i)), rewrite(node, f.Instead, kept.Text, "the limit is taken out"))
		}
	case arguments.At(0) != nil && arguments.IsA(syntax.ArgumentList):
		f.add(Step, node, own, rewrite(node, f.Instead, arguments.At(0).Text, says))
	}
}

// middleware takes out what stands between a route's path and its handler.
func (f *finder) middleware(arguments *syntax.Node) {
	all := arguments.All()
	if len(all) < 3 || !all[0].IsA(syntax.String) || !strings.HasPrefix(all[0].Text[1:], "/") {
		return
	}
	for i, node := range all[1 : len(all)-1] {
		if node.IsA(syntax.Identifier, syntax.Call, syntax.Member) {
			f.add(Declared, node, f.tokens(node), []Edit{{node.Start, all[i+2].Start, "", "the middleware is taken out"}})
		}
	}
}

func (f *finder) statement(node *syntax.Node) {
	inner := node.At(0)
	if inner.IsA(syntax.Await) {
		inner = inner.At(0)
	}
	switch own := func() []syntax.Token { return f.tokens(node) }; {
	case node.IsA(syntax.Decorator):
		if !strings.Contains(node.Text, `"/`) && !strings.Contains(node.Text, `'/`) && isGuardMark(node.Text) {
			f.add(Declared, node, own(), []Edit{{node.Start, end(node), "", "the decorator is taken out"}})
		}
	case node.EndLine-node.Line > 8 || node.Role == syntax.Result && !inner.IsA(syntax.Assignment, syntax.Update):
	case node.IsA(syntax.Statement) && inner.IsA(syntax.Binding) && node.Parent.Parent.IsA(syntax.Class):
		if inner.Part(syntax.Value) == nil && f.Optional != "" {
			f.addRequired(inner, inner.Part(syntax.Target), f.Optional)
		}
		if declared := inner.Part(syntax.Type); declared != nil && declared.Text != strings.ToLower(declared.Text) {
			f.add(Declared, declared, append(f.tokens(declared), syntax.Token{Text: "valid", Sort: syntax.Word}),
				rewrite(declared, f.AnyType, "", "the field's type is taken out"))
		}
	case node.IsA(syntax.Statement) && inner.IsA(syntax.Binding) && inner.Part(syntax.Target).IsA(syntax.Identifier) &&
		!node.Parent.Parent.IsA(syntax.If, syntax.Else): // It declares its variable.
	case node.IsA(syntax.Discard),
		node.IsA(syntax.Statement) && inner.IsA(syntax.Call, syntax.Assignment, syntax.Binding, syntax.Update, syntax.Increment):
		if !Refuses(own()) && !strings.Contains(node.Text, `"/`) && !strings.Contains(node.Text, `'/`) {
			f.add(Statement, node, own(), rewrite(node, f.Skip, "", "the statement is taken out"))
		}
	}
}

// isGuardMark tells a decorator that guards or validates from one without which its function would not work at all.
func isGuardMark(mark string) bool {
	return text.ContainsAny(strings.ToLower(mark), "requir", "auth", "permission", "guard", "role", "limit", "valid", "@not", "@is", "@min",
		"@max", "@size", "@length", "@email", "@pattern", "@positive", "@matches",
		"[range", "length(", "[email", "[regular", `assert\`, "isgranted", "@field:")
}

func (f *finder) addRequired(declaration, name *syntax.Node, optional string) {
	f.add(Declared, declaration, append(f.tokens(name), syntax.Token{Text: "required", Sort: syntax.Word}),
		[]Edit{{end(declaration), end(declaration), optional, "the field is made optional"}})
}

func (f *finder) value(node *syntax.Node) {
	outer, operator := node.Parent, operatorOf(node)
	switch {
	case node.IsA(syntax.Number, syntax.Member) && f.status(node):
	case isInCondition(node):
	case node.IsA(syntax.Binary) && swapped[operator] != "" && node.Child(syntax.String, syntax.Template) == nil:
		f.add(Arithmetic, node, f.tokens(node), rewrite(node.Part(syntax.Operator), "NEW", swapped[operator], "the operator is changed"))
	case node.IsA(syntax.Binary) && text.OneOf(operator, "??", "?:", "||", "or") && !isTruth(node):
		f.add(Value, node, f.tokens(node), rewrite(node, "NEW", node.At(0).Text, "the default is taken out"))
	case outer.IsA(syntax.NamedArgument) && node.Role == syntax.Value && slices.Contains(bounds, plainName(outer.Part(syntax.Key))):
		f.add(Declared, outer, f.tokens(outer), rewrite(node, f.Unset, "", outer.Part(syntax.Key).String()+" is taken out"))
	case outer.IsA(syntax.Pair) && node.Role == syntax.Value && node.IsA(syntax.Call) && isSchema(node):
		f.addRequired(node, nil, ".optional()")
		f.add(Declared, node, f.tokens(firstCall(node)), lists.Filter(rewrite(node, "z.any()", "", "the field's schema is taken out"),
			func(Edit) bool { return strings.HasPrefix(node.Text, "z.enum") }))
	case node.IsA(syntax.Number):
		if !outer.IsA(syntax.Index) && (!outer.IsA(syntax.ArgumentList) || !isSchema(outer.Parent) || isDefault(outer.Parent)) {
			f.add(Value, node, f.tokens(node), rewrite(node, "NEW", otherNumber(node.Text), "the number is changed"))
		}
	case node.Role != syntax.Value || outer.IsA(syntax.Binary, syntax.Loop) || node.Line != node.EndLine:
	case node.IsA(syntax.Boolean):
		flipped := strings.NewReplacer("true", "false", "false", "true", "True", "False", "False", "True").Replace(node.Text)
		f.add(Value, node, f.tokens(node), rewrite(node, "NEW", flipped, "the value is changed"))
	case node.IsA(syntax.String) && !strings.ContainsAny(node.Text, " /"):
		f.add(Value, node, f.tokens(node), rewrite(node, f.Instead, OddText, "the value is changed"))
	case outer.IsA(syntax.Pair, syntax.NamedArgument) && !isFunction(node), outer.IsA(syntax.Binding) && node.IsA(syntax.Member):
		f.add(Value, node, f.tokens(node), rewrite(node, f.Unset, "", "the value is taken out"))
	}
}

func firstCall(chain *syntax.Node) *syntax.Node {
	for chain.Part(syntax.Callee).At(0).IsA(syntax.Call) {
		chain = chain.Part(syntax.Callee).At(0)
	}
	return chain
}

func isDefault(call *syntax.Node) bool { return call.Part(syntax.Callee).Last().String() == "default" }

// otherNumber keeps the letters that give a number its type, as in 0.5m.
func otherNumber(written string) string {
	suffix := ""
	if !strings.ContainsAny(written, "xX") {
		suffix = written[len(strings.TrimRight(written, "mMfFdDlLuU")):]
	}
	if strings.Contains(written, ".") {
		return "0." + OddNumber + suffix
	}
	return OddNumber + suffix
}

func isInCondition(node *syntax.Node) bool {
	for ; node != nil && !node.IsA(syntax.Block); node = node.Parent {
		if node.Role == syntax.Condition {
			return true
		}
	}
	return false
}

// status reports whether a node is an error's status. One in a branch is knocked out with that branch.
func (f *finder) status(node *syntax.Node) bool {
	own := f.tokens(cmp.Or(node.Last(), node))
	if len(own) != 1 || StatusOf(own[0]) < http.StatusBadRequest || isInCondition(node) {
		return false
	}
	label := strings.ToLower(labelOf(node).String() + node.Parent.Part(syntax.Key).String())
	if node.IsA(syntax.Number) && text.ContainsAny(label, "max", "limit", "len", "size") {
		return false
	}
	statement := node
	for statement.Parent != nil && !statement.Parent.IsA(syntax.Block) && !statement.IsA(syntax.Pair) {
		statement = statement.Parent
	}
	if statement.Parent != nil && !statement.Parent.Parent.IsA(syntax.If) {
		f.add(Status, node, nil, rewrite(node, f.Instead, "418", "the status is changed")).Effect = f.tokens(statement)
	}
	return true
}
