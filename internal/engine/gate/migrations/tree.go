package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

// program is a Python or JavaScript migration, read into the SQL of its way up.
type program struct {
	// names gives the function or value that each name was last bound to.
	names    map[string]*syntax.Node
	followed map[*syntax.Node]bool
	up       script
	// computedLine is that of the first statement whose SQL is known only when it runs.
	computedLine int
}

var functionKinds = []string{"function_definition", "function_declaration", "function_expression", "arrow_function", "method_definition"}

func newProgram(root *syntax.Node) *program {
	p := &program{names: map[string]*syntax.Node{}, followed: map[*syntax.Node]bool{}}
	root.Walk(func(node *syntax.Node) bool {
		p.bind(node)
		return !node.Is(functionKinds...)
	})
	return p
}

func (p *program) bind(node *syntax.Node) {
	name, value := node.Get("name"), node
	switch node.Kind {
	case "function_definition", "function_declaration", "method_definition":
	case "assignment", "assignment_expression":
		name, value = node.Get("left"), node.Get("right")
	case "variable_declarator", "public_field_definition":
		value = node.Get("value")
	case "pair":
		if name, value = node.Get("key"), node.Get("value"); name.String() != "up" && name.String() != "down" {
			return
		}
	default:
		return
	}
	if key := lastName(name); value != nil && (key != value.Text || p.names[key] == nil) {
		p.names[key] = value
	}
}

// resolve gives what a name is bound to, and any other node as it is.
func (p *program) resolve(node *syntax.Node) *syntax.Node {
	if bound := p.names[node.String()]; node.Is("identifier") && bound != nil {
		return bound
	}
	return node
}

// follow visits the calls of a function, and of the file's functions that it names.
func (p *program) follow(function *syntax.Node, visit func(call *syntax.Node)) {
	if function == nil || p.followed[function] {
		return
	}
	p.followed[function] = true
	function.Walk(func(node *syntax.Node) bool {
		p.bind(node)
		if isCall(node) {
			visit(node)
			for _, named := range append(arguments(node), node.Get("function")) {
				if helper := p.resolve(named); helper != named && helper.Is(functionKinds...) {
					p.follow(helper, visit)
				}
			}
		}
		return true
	})
}

var idleCallees = []string{"print", "console", "log", "logger", "logging", "warnings", "Promise"}

// works reports whether a function does anything but log, or refuse outright.
func works(function *syntax.Node) bool {
	if !function.Is(functionKinds...) {
		return function != nil && !function.Is("null", "undefined")
	}
	found := false
	function.Get("body").Walk(func(node *syntax.Node) bool {
		if isCall(node) {
			receiver, _, _ := strings.Cut(node.Get("function").String(), ".")
			found = found || !slices.Contains(idleCallees, receiver)
		}
		return !found && !node.Is("raise_statement", "throw_statement")
	})
	return found
}

// addSQL appends the SQL that an expression gives: a string, a list of them, or a name for either.
func (p *program) addSQL(node *syntax.Node) {
	if node.Is("identifier") && node.Parent != nil {
		node = p.loopValues(node)
	}
	if node = p.resolve(node); node.Is("list", "tuple", "array") {
		for _, element := range node.Children {
			p.addStatement(element)
		}
	} else if node != nil {
		p.addStatement(node)
	}
}

// queryBuilders make statements that destroy no table and no column.
var queryBuilders = lazy.Regexp(`\b(?:insert|update|select|delete|where|values)\(|\.noop$`)

func (p *program) addStatement(node *syntax.Node) {
	statement := p.text(node, 0)
	if strings.HasPrefix(strings.TrimSpace(statement), unknownName) && !queryBuilders().MatchString(node.Text) {
		p.computedLine = cmp.Or(p.computedLine, node.Line)
	}
	p.up.add(statement, node.Line)
}

// loopValues gives the list that a loop's variable runs over, and any other name as it is.
func (p *program) loopValues(name *syntax.Node) *syntax.Node {
	for outer := name.Parent; outer != nil; outer = outer.Parent {
		if outer.Is("for_statement", "for_in_statement") && outer.Get("left").String() == name.Text {
			return outer.Get("right")
		}
	}
	return name
}

// deepestName bounds how many names are followed, since one may be bound to itself.
const deepestName = 3

// text gives the value of a string expression, with unknownName for what is computed.
func (p *program) text(node *syntax.Node, depth int) string {
	var parts []string
	switch {
	case node.Is("string_content", "string_fragment"):
		return strings.NewReplacer(`\n`, " ", `\t`, " ", `\'`, "'", `\"`, `"`, "\\\n", "\n").Replace(node.Text)
	case node.Is("escape_sequence"):
		return strings.NewReplacer("n", " ", "t", " ").Replace(node.Text[1:])
	case node.Is("string_start", "string_end"):
		return ""
	case node.Is("identifier") && depth < deepestName && p.names[node.Text] != nil:
		return p.text(p.names[node.Text], depth+1)
	case isCall(node) && slices.Contains([]string{"format", "strip", "trim", "bindparams"}, callName(node)):
		return p.text(receiverOf(node), depth)
	case isCall(node) && node.Get("arguments").Is("template_string"):
		return p.text(node.Get("arguments"), depth)
	case isCall(node) && slices.Contains([]string{"text", "DDL", "dedent"}, callName(node)), node.Is("tuple"):
		return p.text(cmp.Or(node.Get("arguments"), node).At(0), depth)
	case node.Is("binary_operator", "binary_expression"):
		if parts = append(parts, p.text(node.Get("left"), depth)); node.Get("operator").String() == "+" {
			parts = append(parts, p.text(node.Get("right"), depth))
		}
	case node.Is("string", "template_string", "concatenated_string", "parenthesized_expression", "interpolation", "template_substitution"):
		for _, child := range node.Children {
			parts = append(parts, p.text(child, depth))
		}
	default:
		return unknownName
	}
	return strings.Join(parts, "")
}

// texts gives the values of string expressions, with lists spread out.
func (p *program) texts(nodes ...*syntax.Node) []string {
	var texts []string
	for _, node := range nodes {
		elements := []*syntax.Node{node}
		if list := p.resolve(node); list.Is("list", "tuple", "array") {
			elements = list.Children
		}
		for _, element := range elements {
			texts = append(texts, strings.Clone(p.text(element, 0)))
		}
	}
	return texts
}

func isCall(node *syntax.Node) bool { return node.Is("call", "call_expression") }

func lastName(node *syntax.Node) string {
	return cmp.Or(node.Get("attribute"), node.Get("property"), node).String()
}

func callName(call *syntax.Node) string { return lastName(call.Get("function")) }

func receiverOf(call *syntax.Node) *syntax.Node { return call.Get("function", "object") }

// arguments gives a call's arguments that have no keyword.
func arguments(call *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(call.Get("arguments").All()), func(node *syntax.Node) bool { return node.Is("keyword_argument") })
}

// argument gives a call's argument by its position or its keyword.
func argument(call *syntax.Node, position int, keyword string) *syntax.Node {
	for index, node := range call.Get("arguments").All() {
		if isKeyword := node.Is("keyword_argument"); isKeyword && node.Get("name").String() == keyword {
			return node.Get("value")
		} else if !isKeyword && index == position {
			return node
		}
	}
	return nil
}
