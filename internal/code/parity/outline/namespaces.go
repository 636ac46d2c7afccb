package outline

import "github.com/specreferee/referee/internal/code/syntax"

// Namespaced gives the dialect of a language whose files see each other's names without importing a file.
func Namespaced(lower func(*Builder, *syntax.Node) *Expr) *Dialect {
	return &Dialect{
		Lower: lower, SharesNames: true, NamesFolder: func(string) bool { return false },
		Resolve: func(Modules, *Facts, string) (string, bool) { return "", false },
	}
}

// AmongMembers runs fill where a class's members are known by their bare names.
func (l *Builder) AmongMembers(c *Class, fill func()) {
	defer l.Enter()()
	l.scope.names = c.Members
	fill()
}

// IsDeclared reports whether a name has been declared in the present scope or one around it.
func (l *Builder) IsDeclared(name string) bool {
	for s := l.scope; s != nil; s = s.parent {
		if s.names[name] != nil {
			return true
		}
	}
	return false
}

// Extend makes the present function an extension, whose object has a name and a type.
func (l *Builder) Extend(name string, typ *Expr) {
	v := l.Declare(name, typ, nil)
	v.Owner, v.Index = l.Func, -1
	l.Func.Extends, l.Facts.Extensions = v, append(l.Facts.Extensions, l.Func)
}

// Mark gives an annotation or attribute, which is not among the file's calls.
func (l *Builder) Mark(name string, args []*Expr, line int) *Expr {
	return &Expr{Kind: Invoke, Of: l.Name(name), Items: args, Line: int32(line), File: l.Facts}
}

// Join gives the text that is made of some parts.
func Join(parts []*Expr) *Expr {
	switch {
	case len(parts) == 0:
		return &Expr{Kind: Textual}
	case len(parts) == 1 && parts[0].Kind == Textual:
		return parts[0]
	}
	return Group(Joined, parts...)
}

// EachItem declares a name for any item of a list, and lowers a loop's body with it.
func (l *Builder) EachItem(name string, items, body *syntax.Node) *Expr {
	item := &Expr{Kind: Element, Of: l.Lower(items)}
	defer l.Enter()()
	l.Declare(name, nil, item)
	l.Lower(body)
	return &Expr{}
}

// Body lowers that of the present function. One that is an expression is its value.
func (l *Builder) Body(body *syntax.Node) {
	if value := l.Lower(body); body != nil && !body.IsA(syntax.Block) {
		l.Returns(value)
	}
}
