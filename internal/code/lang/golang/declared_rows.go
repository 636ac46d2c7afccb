package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/testcases"
)

// subtestName gives the name that an expression makes for a subtest.
func subtestName(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expression.Value); err == nil {
			return text
		}
	case *ast.BinaryExpr:
		return subtestName(expression.X) + subtestName(expression.Y)
	case *ast.CallExpr:
		if methodName(expression) == "Sprintf" && len(expression.Args) > 0 {
			return testcases.WithWildcards(subtestName(expression.Args[0]))
		}
	}
	return testcases.Wildcard
}

type row struct {
	name string
	node ast.Node
}

// rows gives the named rows of the table that a subtest's title is taken from.
func (c testReader) rows(title ast.Expr, stack []ast.Node, scope *ast.BlockStmt) []row {
	field := ""
	if selector, ok := title.(*ast.SelectorExpr); ok {
		title, field = selector.X, selector.Sel.Name
	}
	for _, node := range slices.Backward(stack) {
		loop, ok := node.(*ast.RangeStmt)
		if !ok || !sameName(loop.Key, title) && !sameName(loop.Value, title) {
			continue
		}
		table := c.table(loop.X, scope)
		if table == nil {
			return nil
		}
		var rows []row
		for _, element := range table.Elts {
			value := element
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				value = pair.Value
				if sameName(loop.Key, title) {
					value = pair.Key
				}
			}
			if name := subtestName(fieldOf(value, field, table.Type)); name != testcases.Wildcard && name != "" {
				rows = append(rows, row{name, element})
			}
		}
		return rows
	}
	return nil
}

func sameName(a, b ast.Expr) bool {
	name, ok := b.(*ast.Ident)
	return ok && isNamed(a, name.Name)
}

func isNamed(expression ast.Expr, name string) bool {
	identifier, ok := expression.(*ast.Ident)
	return ok && identifier.Name == name
}

// methodName gives the name after the dot of a call, or "".
func methodName(call *ast.CallExpr) string {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}

// table finds the literal that a loop ranges over, in the function or else in the file.
func (c testReader) table(source ast.Expr, scope *ast.BlockStmt) *ast.CompositeLit {
	table, _ := source.(*ast.CompositeLit)
	visit := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			if sameName(node.Lhs[0], source) && node.Pos() < source.Pos() {
				table, _ = node.Rhs[0].(*ast.CompositeLit)
			}
		case *ast.ValueSpec:
			if len(node.Values) > 0 && sameName(node.Names[0], source) {
				table, _ = node.Values[0].(*ast.CompositeLit)
			}
		case *ast.CompositeLit:
			return false
		}
		return true
	}
	if table == nil {
		ast.Inspect(scope, visit)
	}
	for _, declaration := range c.file.tree.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && table == nil && group.Tok == token.VAR {
			ast.Inspect(group, visit)
		}
	}
	return table
}

// fieldOf gives a field's value in a row, or the row itself if field is empty.
func fieldOf(value ast.Expr, field string, tableType ast.Expr) ast.Expr {
	if pointer, ok := value.(*ast.UnaryExpr); ok {
		value = pointer.X
	}
	literal, ok := value.(*ast.CompositeLit)
	if !ok || field == "" {
		return value
	}
	position := fieldPosition(tableType, field)
	for i, element := range literal.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		switch {
		case keyed && isNamed(pair.Key, field):
			return pair.Value
		case !keyed && i == position:
			return element
		}
	}
	return nil
}

// fieldPosition takes the name to come first in a type that is declared elsewhere.
func fieldPosition(tableType ast.Expr, name string) int {
	list, ok := tableType.(*ast.ArrayType)
	if !ok {
		return 0
	}
	var names []*ast.Ident
	if structure, ok := list.Elt.(*ast.StructType); ok {
		names = lists.FlatMap(structure.Fields.List, func(field *ast.Field) []*ast.Ident { return field.Names })
	}
	return max(0, slices.IndexFunc(names, func(field *ast.Ident) bool { return field.Name == name }))
}
