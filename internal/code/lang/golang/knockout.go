package golang

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

func planKnockOut(parsed *syntax.File, function *syntax.Function) *knockout.Plan {
	file, declaration := sourceOf(parsed), function.Native.(*ast.FuncDecl)
	var results [][]string
	if declaration.Type.Results != nil {
		for _, field := range declaration.Type.Results.List {
			results = append(results, slices.Repeat([][]string{constantsOf(file, field.Type)}, max(1, len(field.Names)))...)
		}
	}
	return &knockout.Plan{
		At: file.positions.Offset(declaration.Body.Lbrace) + len("{"), Constants: knockout.Together(results),
		Return: func(constant string) string { return "if true { return " + constant + " };" },
		Throw:  `if true { panic("knocked out") };`,
	}
}

var numberTypes = strings.Fields("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 byte rune time.Duration")

func constantsOf(file source, result ast.Expr) []string {
	written := strings.Join(strings.Fields(file.textOf(result)), " ")
	switch result := result.(type) {
	case *ast.StarExpr:
		return []string{"new(" + file.textOf(result.X) + ")"}
	case *ast.MapType:
		return []string{written + "{}"}
	case *ast.ArrayType:
		return []string{written + "{}"}
	case *ast.FuncType, *ast.ChanType:
		return []string{"nil"}
	}
	switch {
	case written == "bool":
		return []string{"false", "true"}
	case written == "string":
		return []string{knockout.OddText}
	case written == "error":
		return []string{"nil"}
	case written == "any" || written == "interface{}" || slices.Contains(numberTypes, written):
		return knockout.Numbers
	}
	return []string{"*new(" + file.textOf(result) + ")"}
}
