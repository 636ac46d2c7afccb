package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

type outliner struct {
	*outline.Builder
	file source
}

var routeSigns = []string{`"/api`, `"/v1`, `GET("/`, `POST("/`, `Get("/`, `Post("/`, `Group("/`, `Func("/`, `Func("GET /`, `Func("POST /`}

// outlineFile outlines a file that may serve or call HTTP. Of any other it keeps
// only the paths and JSON types that such a file may name.
func outlineFile(builder *outline.Builder) {
	l := outliner{builder, sourceOf(builder.Source)}
	file := l.file.tree
	written := l.Source.Text
	importsHTTP := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return importPath(spec) == "net/http" || routerOf(importPath(spec)) != ""
	})
	l.Shallow = !importsHTTP && (l.Facts.Generated || !text.ContainsAny(written, routeSigns...))
	if l.Shallow && !text.ContainsAny(written, `json:"`, `= "/`, `= "http`) {
		return
	}
	for _, spec := range file.Imports {
		imported := importPath(spec)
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
			l.declare(fn)
		} else if general, ok := declaration.(*ast.GenDecl); ok {
			l.specs(general)
		}
	}
}

func (l outliner) declare(declaration *ast.FuncDecl) {
	name := declaration.Name.Name
	if l.Shallow && !strings.HasSuffix(name, "arshalJSON") {
		return
	}
	e := l.function(name, declaration.Recv, declaration.Type, declaration.Body)
	if e.Func.Receiver != nil {
		l.Facts.Methods = append(l.Facts.Methods, e.Func)
	} else {
		l.Declare(name, nil, e)
	}
}

func (l outliner) specs(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			l.Declare(spec.Name.Name, nil, l.expr(spec.Type))
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				var typ, value *outline.Expr
				if spec.Type != nil {
					typ = l.expr(spec.Type)
				}
				if i < len(spec.Values) && (!l.Shallow || isText(spec.Values[i])) {
					value = l.expr(spec.Values[i])
				}
				if value != nil || !l.Shallow {
					l.Declare(name.Name, typ, value)
				}
			}
		}
	}
}

func isText(e ast.Expr) bool {
	if sum, ok := e.(*ast.BinaryExpr); ok {
		return isText(sum.X) || isText(sum.Y)
	}
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Kind == token.STRING
}

func (l outliner) function(name string, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) *outline.Expr {
	return l.Function(name, l.file.line(signature.Pos()), func(fn *outline.Function) {
		if receiver.NumFields() > 0 {
			fn.Receiver = l.expr(receiver.List[0].Type)
			for _, own := range receiver.List[0].Names {
				l.Declare(own.Name, nil, &outline.Expr{Kind: outline.Self, Func: fn, Type: fn.Receiver})
			}
		}
		for _, p := range signature.Params.List {
			typ := l.expr(p.Type)
			for _, name := range p.Names {
				l.Param(name.Name, typ, nil)
			}
		}
		if signature.Results.NumFields() > 0 {
			fn.Result = l.expr(signature.Results.List[0].Type)
		}
		if body != nil && !l.Shallow {
			if l.Source.ErrorLine == 0 {
				fn.Verbs = outline.AcceptedVerbs(l.file.textOf(body))
			}
			l.statements(body)
		}
	})
}

func (l outliner) statements(parent ast.Node) {
	defer l.Enter()()
	ast.Inspect(parent, func(n ast.Node) bool {
		if branch, isIf := parent.(*ast.IfStmt); isIf && n == branch.Body && isFalse(branch.Cond) {
			return false
		}
		switch n := n.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.CaseClause:
			if n == parent {
				return true
			}
			l.statements(n)
		case *ast.RangeStmt:
			defer l.Enter()()
			over := l.expr(n.X)
			if name, ok := n.Value.(*ast.Ident); ok {
				l.Declare(name.Name, nil, &outline.Expr{Kind: outline.Element, Of: over})
			}
			l.statements(n.Body)
		case *ast.GenDecl:
			l.specs(n)
		case *ast.AssignStmt:
			l.assign(n)
		case *ast.ReturnStmt:
			if results := lists.Map(n.Results, l.expr); len(results) > 0 {
				l.Func.Returns = append(l.Func.Returns, results[0])
			}
		case ast.Expr:
			l.expr(n)
		default:
			return true
		}
		return false
	})
}

func isFalse(condition ast.Expr) bool {
	name, isName := condition.(*ast.Ident)
	return isName && name.Name == "false"
}

func (l outliner) assign(n *ast.AssignStmt) {
	values := lists.Map(n.Rhs, l.expr)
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
			l.Assign(l.expr(target), outline.Group(outline.Joined, l.expr(target), value))
		default:
			l.Assign(l.expr(target), value)
		}
	}
}

func (l outliner) structure(n *ast.StructType) *outline.Expr {
	c := l.NewClass()
	tagged, validated := false, false
	for _, f := range n.Fields.List {
		var tag reflect.StructTag
		if f.Tag != nil {
			tag = reflect.StructTag(strings.Trim(f.Tag.Value, "`"))
		}
		typ, rules := l.expr(f.Type), tag.Get("binding")+tag.Get("validate")
		tagged, validated = tagged || tag.Get("json") != "", validated || rules != ""
		if len(f.Names) == 0 {
			c.Bases, c.Custom = append(c.Bases, typ), c.Custom || tag.Get("json") != ""
		}
		for _, name := range f.Names {
			c.Add(name.Name, typ, nil)
			if name.IsExported() && tag.Get("json") != "-" {
				_, isPointer := f.Type.(*ast.StarExpr)
				c.Fields = append(c.Fields, jsonField(name.Name, typ, tag.Get("json"), rules, isPointer))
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

func jsonField(name string, typ *outline.Expr, jsonTag, rules string, isPointer bool) outline.Field {
	renamed, options, _ := strings.Cut(jsonTag, ",")
	f := outline.Field{Name: strings.Clone(cmp.Or(renamed, name)), Type: typ, Need: outline.Expected}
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
