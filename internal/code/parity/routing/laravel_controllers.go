package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// action finds the handler in a closure, [Class::class, 'method'], 'Class@method', a class that is invoked, or a method's name.
func (l *laravel) action(scope laravelScope, v evaluate.Value) (*outline.Function, Doubt) {
	if uses := l.Option(v, "uses"); uses != nil {
		v = *uses
	} else if v.Kind == outline.Record {
		v = l.First(v.Last(), v.Env)
	}
	switch {
	case v.Kind == outline.Lambda:
		return v.Func, Certain
	case v.Kind == outline.Sequence:
		return l.method(scope, l.Argument(v, 0), cmp.Or(l.Texts(v.Arg(1), v.Env)[0], "__invoke"))
	case !v.IsText():
		return l.method(scope, v, "__invoke")
	}
	if _, name, hasClass := strings.Cut(l.TextsOf(v)[0], "@"); hasClass {
		return l.method(scope, v, name)
	} else if scope.controller.Expr != nil {
		return l.method(scope, scope.controller, l.TextsOf(v)[0])
	}
	return l.method(scope, v, "__invoke")
}

func (l *laravel) method(scope laravelScope, controller evaluate.Value, name string) (*outline.Function, Doubt) {
	class, className := l.classOf(scope, controller)
	method := methodOf(l.Program, class, name)
	isPlain := func(base string) bool {
		return strings.HasPrefix(base, "Illuminate.") || strings.HasPrefix(base, "App.")
	}
	switch {
	case class == nil && l.isOwnName(className):
		return nil, NoAction
	case class == nil, strings.Contains(name, evaluate.Gap), method != nil && !method.IsInternal, methodOf(l.Program, class, "__call") != nil:
		return method, Certain
	case method != nil, hasWholeLineage(l.Program, class, isPlain):
		return nil, NoAction
	}
	return nil, Certain
}

// classOf gives the class that a value names, or else that name if it can be told.
func (l *laravel) classOf(scope laravelScope, v evaluate.Value) (class *outline.Class, name string) {
	if v.Kind == outline.Library {
		return nil, v.Text
	}
	if !v.IsText() {
		return v.Class, ""
	}
	dotted := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '\\' }), ".")
	}
	written, _, _ := strings.Cut(l.TextsOf(v)[0], "@")
	if name = dotted(scope.namespace + `\` + written); strings.HasPrefix(written, `\`) {
		name = dotted(written)
	}
	return cmp.Or(l.classes[name], l.classes[dotted(written)]), name
}

// isOwnName tells a class that no package can bring: one in the code base's namespaces, or in none, as when its import is left out.
func (l *laravel) isOwnName(name string) bool {
	parts := strings.Split(name, ".")
	if name == "" || strings.Contains(name, evaluate.Gap) {
		return false
	}
	return len(parts) == 1 || parts[0] == "App" || slices.ContainsFunc(l.files, func(file *outline.Facts) bool {
		return strings.Contains("."+file.Namespace+".", "."+strings.Join(parts[:min(2, len(parts)-1)], ".")+".")
	})
}
