package golang

import (
	"go/ast"
	"go/token"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

type outliner struct {
	*outline.Builder
	file source
}

// outlineFile outlines a file that may serve or call HTTP. Of any other it keeps
// only the paths and JSON types that such a file may name.
func outlineFile(builder *outline.Builder) {
	l := outliner{builder, sourceOf(builder.Source)}
	file := l.file.tree
	written := l.Source.Text
	l.Shallow = !slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Path.Value == `"net/http"` || routerOf(strings.Trim(spec.Path.Value, `"`)) != ""
	}) && (l.Facts.Generated || !text.ContainsAny(written, `"/api`, `"/v1`, `GET("/`,
		`POST("/`, `Get("/`, `Post("/`, `Group("/`, `Func("`+"/", `Func("GET /`, `Func("POST /`))
	if l.Shallow && !text.ContainsAny(written, `json:"`, `= "/`, `= "http`) {
		return
	}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(imported)
		if _, err := strconv.Atoi(strings.TrimPrefix(name, "v")); err == nil && spec.Name == nil {
			l.Declare(path.Base(path.Dir(imported)), nil, l.Module(imported))
		} else if spec.Name != nil {
			name = spec.Name.Name
		}
		l.Declare(name, nil, l.Module(imported))
	}
	for _, declaration := range file.Decls {
		if fn, ok := declaration.(*ast.FuncDecl); ok {
			l.goDeclare(fn)
		} else if general, ok := declaration.(*ast.GenDecl); ok {
			l.goSpecs(general)
		}
	}
}

func (l outliner) goDeclare(declaration *ast.FuncDecl) {
	name := declaration.Name.Name
	if l.Shallow && !strings.HasSuffix(name, "arshalJSON") {
		return
	}
	e := l.goFunction(name, declaration.Recv, declaration.Type, declaration.Body)
	if e.Func.Receiver != nil {
		l.Facts.Methods = append(l.Facts.Methods, e.Func)
	} else {
		l.Declare(name, nil, e)
	}
}

func (l outliner) goSpecs(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			l.Declare(spec.Name.Name, nil, l.goExpr(spec.Type))
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				var typ, value *outline.Expr
				if spec.Type != nil {
					typ = l.goExpr(spec.Type)
				}
				if i < len(spec.Values) && (!l.Shallow || isGoText(spec.Values[i])) {
					value = l.goExpr(spec.Values[i])
				}
				if value != nil || !l.Shallow {
					l.Declare(name.Name, typ, value)
				}
			}
		}
	}
}

func isGoText(e ast.Expr) bool {
	if sum, ok := e.(*ast.BinaryExpr); ok {
		return isGoText(sum.X) || isGoText(sum.Y)
	}
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Kind == token.STRING
}

func (l outliner) goFunction(name string, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) *outline.Expr {
	return l.Function(name, l.file.line(signature.Pos()), func(fn *outline.Function) {
		if receiver.NumFields() > 0 {
			fn.Receiver = l.goExpr(receiver.List[0].Type)
			for _, own := range receiver.List[0].Names {
				l.Declare(own.Name, nil, &outline.Expr{Kind: outline.Self, Func: fn, Type: fn.Receiver})
			}
		}
		for _, p := range signature.Params.List {
			typ := l.goExpr(p.Type)
			for _, name := range p.Names {
				l.Param(name.Name, typ, nil)
			}
		}
		if signature.Results.NumFields() > 0 {
			fn.Result = l.goExpr(signature.Results.List[0].Type)
		}
		if body != nil && !l.Shallow {
			if l.Source.ErrorLine == 0 {
				fn.Verbs = outline.AcceptedVerbs(l.file.textOf(body))
			}
			l.goStatements(body)
		}
	})
}

func (l outliner) goStatements(parent ast.Node) {
	defer l.Enter()()
	ast.Inspect(parent, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.CaseClause:
			if n == parent {
				return true
			}
			l.goStatements(n)
		case *ast.RangeStmt:
			defer l.Enter()()
			over := l.goExpr(n.X)
			if name, ok := n.Value.(*ast.Ident); ok {
				l.Declare(name.Name, nil, &outline.Expr{Kind: outline.Element, Of: over})
			}
			l.goStatements(n.Body)
		case *ast.GenDecl:
			l.goSpecs(n)
		case *ast.AssignStmt:
			l.goAssign(n)
		case *ast.ReturnStmt:
			if results := l.goExprs(n.Results); len(results) > 0 {
				l.Func.Returns = append(l.Func.Returns, results[0])
			}
		case ast.Expr:
			l.goExpr(n)
		default:
			return true
		}
		return false
	})
}

func (l outliner) goAssign(n *ast.AssignStmt) {
	values := l.goExprs(n.Rhs)
	for i, target := range n.Lhs {
		value := &outline.Expr{}
		if i < len(values) {
			value = values[i]
		}
		switch name, isName := target.(*ast.Ident); {
		case isName && n.Tok == token.DEFINE:
			l.Declare(name.Name, nil, value)
		case isName && text.OneOf(name.Name, "_", "err"):
		case n.Tok == token.ADD_ASSIGN:
			l.Assign(l.goExpr(target), outline.Group(outline.Joined, l.goExpr(target), value))
		default:
			l.Assign(l.goExpr(target), value)
		}
	}
}

func (l outliner) goStruct(n *ast.StructType) *outline.Expr {
	c := l.NewClass("")
	tagged, validated := false, false
	for _, f := range n.Fields.List {
		var tag reflect.StructTag
		if f.Tag != nil {
			tag = reflect.StructTag(strings.Trim(f.Tag.Value, "`"))
		}
		typ, rules := l.goExpr(f.Type), tag.Get("binding")+tag.Get("validate")
		tagged, validated = tagged || tag.Get("json") != "", validated || rules != ""
		if len(f.Names) == 0 {
			c.Bases, c.Custom = append(c.Bases, typ), c.Custom || tag.Get("json") != ""
		}
		for _, name := range f.Names {
			c.Add(name.Name, typ, nil)
			if name.IsExported() && tag.Get("json") != "-" {
				_, isPointer := f.Type.(*ast.StarExpr)
				c.Fields = append(c.Fields, goField(name.Name, typ, tag.Get("json"), rules, isPointer))
			}
		}
	}
	for i := range c.Fields {
		if validated && c.Fields[i].Need == outline.Expected {
			c.Fields[i].Need = outline.Optional
		}
	}
	c.Custom = c.Custom || !tagged && len(c.Fields) > 0
	return &outline.Expr{Kind: outline.Declared, Class: c}
}

func goField(name string, typ *outline.Expr, jsonTag, rules string, isPointer bool) outline.Field {
	renamed, options, _ := strings.Cut(jsonTag, ",")
	if renamed != "" {
		name = renamed
	}
	f := outline.Field{Name: strings.Clone(name), Type: typ, Need: outline.Expected}
	if strings.Contains(options, "string") {
		f.Type = nil
	}
	if own, _, _ := strings.Cut(rules, "dive"); slices.Contains(strings.Split(own, ","), "required") {
		f.Need = outline.Required
	} else if isPointer || strings.Contains(options, "omit") {
		f.Need = outline.Optional
	}
	return f
}
