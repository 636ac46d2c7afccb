package golang

import (
	"go/ast"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/testcases"
)

type testReader struct {
	*testcases.Collector
	file source
}

func readTests(collector *testcases.Collector) {
	c := testReader{collector, sourceOf(collector.File)}
	var suites *testcases.Test
	for _, declaration := range c.file.tree.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if ok && function.Body != nil && function.Recv == nil && strings.HasPrefix(function.Name.Name, "Example") {
			c.readExample(function)
		}
		if !ok || function.Body == nil || !isTestName(function.Name.Name) {
			continue
		}
		test := &testcases.Test{Name: function.Name.Name}
		handle := function.Type.Params
		switch {
		case function.Recv != nil && handle.NumFields() == 0:
			// A suite's method runs as a subtest of whichever test starts the suite.
			if suites == nil {
				suites = c.Add(&testcases.Test{Name: "Test" + testcases.Wildcard, IsGroup: true}, 0, "")
			}
			test.Parent, handle = suites, function.Recv
		case function.Recv != nil || handle.NumFields() != 1 || strings.HasSuffix(c.file.textOf(handle.List[0].Type), ".M"):
			continue
		}
		body := testBody{function.Body, firstName(handle), function.Recv != nil}
		// A fuzz target fails by crashing.
		test.Asserts = strings.HasPrefix(test.Name, "Fuzz")
		if !strings.Contains(c.file.textOf(function.Body), "RunSpecs(") { // One that starts Ginkgo is left to its specs.
			c.readSubtests(body, c.add(test, function, body), function.Body)
		}
	}
	if strings.Contains(c.File.Text, ginkgoModule) {
		c.readSpecs(c.file.tree, c.Add(&testcases.Test{Name: "Test" + testcases.Wildcard, IsGroup: true}, 0, ""))
	}
}

var statedOutput = lazy.Regexp(`(?i)//\s*(?:unordered )?output:`)

// readExample keeps one that states its output, since no other is run.
func (c testReader) readExample(function *ast.FuncDecl) {
	if statedOutput().MatchString(c.file.textOf(function.Body)) {
		c.add(&testcases.Test{Name: function.Name.Name, Asserts: true}, function, testBody{})
	}
}

func isTestName(name string) bool {
	if !text.HasAnyPrefix(name, "Test", "Fuzz") {
		return false
	}
	next, _ := utf8.DecodeRuneInString(name[len("Test"):])
	return !unicode.IsLower(next)
}

func firstName(fields *ast.FieldList) string {
	if fields.NumFields() == 0 || len(fields.List[0].Names) == 0 {
		return ""
	}
	return fields.List[0].Names[0].Name
}

func (c testReader) add(test *testcases.Test, node ast.Node, body testBody) *testcases.Test {
	test.Line, test.EndLine = c.file.line(node.Pos()), c.file.line(node.End())
	text := c.file.textOf(node)
	if body.block != nil {
		text = c.file.textOf(body.block)
		test.Asserts = test.Asserts || body.asserts()
		if strings.Contains(text, ".Skip") {
			test.Skip = body.skip()
		}
	}
	return c.Add(test, c.file.positions.Offset(node.Pos()), text)
}

// readSubtests reads the calls of t.Run in a body, which lies in the function scope.
func (c testReader) readSubtests(body testBody, parent *testcases.Test, scope *ast.BlockStmt) {
	if body.block == nil || !strings.Contains(c.file.textOf(body.block), ".Run(") {
		return
	}
	ast.PreorderStack(body.block, nil, func(node ast.Node, stack []ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || body.method(call) != "Run" || len(call.Args) != 2 {
			return true
		}
		inner := testBody{}
		if literal, ok := call.Args[1].(*ast.FuncLit); ok {
			inner = testBody{literal.Body, firstName(literal.Type.Params), false}
			if body.isSuite && inner.handle == "" {
				inner.handle, inner.isSuite = body.handle, true
			}
		}
		test := c.add(&testcases.Test{Name: subtestName(call.Args[0]), Parent: parent, Asserts: inner.block == nil}, call, inner)
		c.readSubtests(inner, test, scope)
		if test.Name == testcases.Wildcard {
			for _, row := range c.rows(call.Args[0], stack, scope) {
				c.add(&testcases.Test{Name: row.name, Parent: parent, Asserts: test.Asserts, Skip: test.Skip}, row.node, testBody{}).IsRow = true
			}
		}
		return false
	})
}

// testBody is the body of a test, with the name of its *testing.T or its suite.
type testBody struct {
	block   *ast.BlockStmt
	handle  string
	isSuite bool
}

func (b testBody) isHandle(expression ast.Expr) bool {
	if call, ok := expression.(*ast.CallExpr); ok {
		return b.isSuite && b.method(call) == "T"
	}
	return isNamed(expression, b.handle)
}

// method gives the method of the handle that a call calls, or "".
func (b testBody) method(call *ast.CallExpr) string {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && b.isHandle(selector.X) {
		return selector.Sel.Name
	}
	return ""
}

func (b testBody) asserts() bool {
	found := false
	ast.Inspect(b.block, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			name := node.Sel.Name
			if b.isHandle(node.X) {
				found = found || text.HasAnyPrefix(name, "Error", "Fatal", "Fail") ||
					b.isSuite && !text.HasAnyPrefix(name, "T", "Run", "Log", "Skip") || name == "True"
				return false
			}
			found = found || text.HasAnyPrefix(name, "Fatal", "Panic")
		case *ast.CallExpr:
			if cannotFail(node) {
				return false
			}
			found = found || b.callAsserts(node)
		case *ast.Field:
			return false
		case *ast.Ident:
			found = found || node.Name == b.handle // Whatever is given t can fail the test.
		}
		return !found
	})
	return found
}

func (b testBody) callAsserts(call *ast.CallExpr) bool {
	if isMatch(call) {
		return true
	}
	if b.method(call) == "Run" && len(call.Args) == 2 {
		literal, ok := call.Args[1].(*ast.FuncLit)
		return !ok || testBody{block: literal.Body, handle: firstName(literal.Type.Params)}.asserts()
	}
	if callee, ok := call.Fun.(*ast.Ident); ok {
		return callee.Name == "panic" || testcases.NamesAssertion(callee.Name)
	}
	return testcases.NamesAssertion(methodName(call))
}

func (b testBody) skip() testcases.Skip {
	skip := testcases.NeverSkipped
	ast.PreorderStack(b.block, nil, func(node ast.Node, stack []ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && text.HasAnyPrefix(b.method(call), "Skip") && b.method(call) != "Skipped" {
			skip = max(skip, testcases.SometimesSkipped)
			if _, isStatement := stack[len(stack)-1].(*ast.ExprStmt); isStatement && len(stack) == 2 && !b.returnsBefore(call.Pos()) {
				skip = testcases.AlwaysSkipped
			}
		}
		_, isInner := node.(*ast.FuncLit)
		return !isInner
	})
	return skip
}

func (b testBody) returnsBefore(position token.Pos) bool {
	for node := range ast.Preorder(b.block) {
		if _, ok := node.(*ast.ReturnStmt); ok {
			return node.Pos() < position
		}
	}
	return false
}
