package routing

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// pythonRoutes reads FastAPI and Flask.
func (r *routers) pythonRoutes(reg registration) []registration {
	site := reg.site
	view := site.Arg(2, "view_func")
	if site.Of.Text == "add_api_route" {
		view = site.Arg(1, "endpoint")
	}
	if reg.handler == nil {
		reg.handler = handlerOf(r.Program, view)
	}
	var class *outline.Class
	asView := r.asViewCall(view)
	if asView != nil {
		class = r.First(asView.Of.Of, nil).Class
	}
	switch named := site.Arg(-1, "methods"); {
	case named != nil:
		reg.methods = methodsNamed(r.Texts(named, nil))
	case reg.methods != nil:
	case asView != nil:
		reg.methods = r.viewMethods(class)
	case site.Arg(-1, outline.Spread) != nil:
		reg.methods = []string{unknownMethod}
	default:
		reg.methods = []string{http.MethodGet}
	}
	if class == nil {
		return []registration{reg}
	}
	return r.byViewMethod(reg, class)
}

// asViewCall finds View.as_view(...) through the decorators around it, or gives nil.
func (r *routers) asViewCall(view *outline.Expr) *outline.Expr {
	for hops := 0; view != nil && hops < evaluate.MaxHops; hops++ {
		if view.Kind != outline.Invoke {
			view = r.First(view, nil).Expr
		}
		if view.Kind != outline.Invoke {
			break
		}
		if view.Name() == "as_view" && view.Of.Kind == outline.Selector {
			return view
		}
		view = view.Arg(0)
	}
	return nil
}

// viewMethods gives the methods that a class lists, or else those that it has functions for.
func (r *routers) viewMethods(class *outline.Class) (methods []string) {
	isWhole := class != nil
	for _, owner := range r.Lineage(class) {
		if listed := owner.Members["methods"]; listed != nil && len(listed.Values) > 0 {
			return append(methods, methodsNamed(r.Texts(listed.Values[0], nil))...)
		}
		for name := range owner.Members {
			if verb := outline.VerbOf(name); verb != "" {
				methods = append(methods, verb)
			}
		}
		isWhole = isWhole && !slices.ContainsFunc(owner.Bases, r.mayAddMethods)
	}
	if !isWhole {
		methods = append(methods, unknownMethod)
	}
	if slices.Sort(methods); methods == nil {
		return []string{http.MethodGet}
	}
	return slices.Compact(methods)
}

// mayAddMethods tells a library's base class, other than the plain ones, whose methods cannot be read.
func (r *routers) mayAddMethods(base *outline.Expr) bool {
	v := r.First(base, nil)
	return v.Class == nil && !text.OneOf(v.Name(), "View", "MethodView", "Resource", "object", "ABC") && base.Name() != "Generic"
}

// byViewMethod gives each method of a class-based view its own function as the handler.
func (r *routers) byViewMethod(reg registration, class *outline.Class) (regs []registration) {
	if reg.methods == nil {
		return []registration{reg}
	}
	for _, method := range reg.methods {
		own := reg
		own.methods, own.handler = []string{method}, r.viewFunction(class, method)
		regs = append(regs, own)
	}
	return regs
}

func (r *routers) viewFunction(class *outline.Class, method string) *outline.Function {
	var dispatcher *outline.Function
	for _, owner := range r.Lineage(class) {
		for name, member := range owner.Members {
			switch {
			case len(member.Values) == 0 || member.Values[0].Kind != outline.Lambda:
			case name == strings.ToLower(method):
				return member.Values[0].Func
			case name == "dispatch_request" && dispatcher == nil:
				dispatcher = member.Values[0].Func
			}
		}
	}
	return dispatcher
}
