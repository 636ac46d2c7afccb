package migrations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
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

var functionKinds = []syntax.Kind{syntax.Routine, syntax.Closure, syntax.Arrow}

func newProgram(root *syntax.Node) *program {
	p := &program{names: map[string]*syntax.Node{}, followed: map[*syntax.Node]bool{}}
	root.Walk(func(node *syntax.Node) bool {
		p.bind(node)
		return !node.IsA(functionKinds...)
	})
	return p
}

func (p *program) bind(node *syntax.Node) {
	name, value := node.Part(syntax.Name), node
	switch node.Kind {
	case syntax.Routine:
	case syntax.Binding, syntax.Assignment, syntax.Variable, syntax.Field:
		name, value = node.Part(syntax.Target), node.Part(syntax.Value)
	case syntax.Pair:
		if name, value = node.Part(syntax.Key), node.Part(syntax.Value); name.String() != "up" && name.String() != "down" {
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
	if bound := p.names[node.String()]; node.IsA(syntax.Identifier) && bound != nil {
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
			for _, named := range append(arguments(node), node.Part(syntax.Callee)) {
				if helper := p.resolve(named); helper != named && helper.IsA(functionKinds...) {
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
	if !function.IsA(functionKinds...) {
		return function != nil && !function.IsA(syntax.Null)
	}
	found := false
	function.Part(syntax.Body).Walk(func(node *syntax.Node) bool {
		if isCall(node) {
			receiver, _, _ := strings.Cut(node.Part(syntax.Callee).String(), ".")
			found = found || !slices.Contains(idleCallees, receiver)
		}
		return !found && !node.IsA(syntax.Throw)
	})
	return found
}

// addSQL appends the SQL that an expression gives: a string, a list of them, or a name for either.
func (p *program) addSQL(node *syntax.Node) {
	if node.IsA(syntax.Identifier) && node.Parent != nil {
		node = p.loopValues(node)
	}
	if node = p.resolve(node); node.IsA(syntax.List, syntax.Tuple) {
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
		if outer.IsA(syntax.Loop) && outer.Part(syntax.Target).String() == name.Text {
			return outer.Part(syntax.Value)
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
	case node.IsA(syntax.StringPart):
		return strings.NewReplacer(`\n`, " ", `\t`, " ", `\'`, "'", `\"`, `"`, "\\\n", "\n").Replace(node.Text)
	case node.IsA(syntax.Escape):
		return strings.NewReplacer("n", " ", "t", " ").Replace(node.Text[1:])
	case node.IsA(syntax.Nothing):
		return ""
	case node.IsA(syntax.Identifier) && depth < deepestName && p.names[node.Text] != nil:
		return p.text(p.names[node.Text], depth+1)
	case isCall(node) && text.OneOf(callName(node), "format", "strip", "trim", "bindparams"):
		return p.text(receiverOf(node), depth)
	case isCall(node) && node.Part(syntax.Arguments).IsA(syntax.Template):
		return p.text(node.Part(syntax.Arguments), depth)
	case isCall(node) && text.OneOf(callName(node), "text", "DDL", "dedent"), node.IsA(syntax.Tuple):
		return p.text(cmp.Or(node.Part(syntax.Arguments), node).At(0), depth)
	case node.IsA(syntax.Wrapper):
		return p.text(node.At(0), depth)
	case node.IsA(syntax.Binary):
		parts = append(parts, p.text(node.Part(syntax.Target), depth))
		if node.Part(syntax.Operator).String() == "+" {
			parts = append(parts, p.text(node.Part(syntax.Value), depth))
		}
	case node.IsA(syntax.String, syntax.Template, syntax.Strings, syntax.Interpolation):
		parts = lists.Map(node.Children, func(child *syntax.Node) string { return p.text(child, depth) })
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
		if list := p.resolve(node); list.IsA(syntax.List, syntax.Tuple) {
			elements = list.Children
		}
		for _, element := range elements {
			texts = append(texts, strings.Clone(p.text(element, 0)))
		}
	}
	return texts
}

func isCall(node *syntax.Node) bool { return node.IsA(syntax.Call) }

func lastName(node *syntax.Node) string {
	if node.IsA(syntax.Member) {
		node = node.Last()
	}
	return node.String()
}

func callName(call *syntax.Node) string { return lastName(call.Part(syntax.Callee)) }

func receiverOf(call *syntax.Node) *syntax.Node { return call.Part(syntax.Callee, syntax.Owner) }

// arguments gives a call's arguments that have no keyword.
func arguments(call *syntax.Node) []*syntax.Node {
	return lists.Filter(call.Part(syntax.Arguments).All(), func(node *syntax.Node) bool { return !node.IsA(syntax.NamedArgument) })
}

// argument gives a call's argument by its position or its keyword.
func argument(call *syntax.Node, position int, keyword string) *syntax.Node {
	for index, node := range call.Part(syntax.Arguments).All() {
		if isKeyword := node.IsA(syntax.NamedArgument); isKeyword && node.Part(syntax.Key).String() == keyword {
			return node.Part(syntax.Value)
		} else if !isKeyword && index == position {
			return node
		}
	}
	return nil
}
