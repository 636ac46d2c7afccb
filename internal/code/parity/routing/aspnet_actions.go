package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// action is a public method, with the attributes that it has or inherits.
type action struct {
	*outline.Function
	marks []*outline.Expr
}

func (a *aspnet) actions(c controller) (actions []*action) {
	for _, owner := range c.lineage {
		for _, method := range owner.Methods {
			overriding := lists.Find(actions, func(act *action) bool {
				return act.Name == method.Name && len(act.Params) == len(method.Params) && act.Receiver.Class.Name != owner.Name
			})
			switch {
			case overriding != nil && !slices.ContainsFunc(overriding.marks, isRouteMark):
				overriding.marks = slices.Concat(overriding.marks, a.standard(method.Marks))
			case overriding == nil && !method.IsInternal && method.Name != "Dispose" && !strings.HasPrefix(method.Name, "OnActionExecut"):
				actions = append(actions, &action{method, a.standard(method.Marks)})
			}
		}
	}
	return lists.Filter(actions, func(act *action) bool { return outline.Marked(act.marks, "NonAction") == nil })
}

func isHTTPMark(mark *outline.Expr) bool {
	verb, isHTTP := strings.CutPrefix(mark.Name(), "Http")
	return isHTTP && outline.VerbOf(verb) != "" || mark.Name() == "AcceptVerbs"
}

func isRouteMark(mark *outline.Expr) bool { return isHTTPMark(mark) || mark.Name() == "Route" }

// selectors gives a registration for each attribute with a template. The verbs without one go to each Route, or else stand alone.
func (a *aspnet) selectors(act *action) (regs []registration) {
	rest := registration{site: &outline.Expr{File: act.File, Line: act.Line}}
	for _, mark := range lists.Filter(act.marks, isHTTPMark) {
		methods, template := outline.VerbsOf(strings.TrimPrefix(mark.Name(), "Http")), mark.Arg(0, "template")
		if mark.Name() == "AcceptVerbs" {
			verbs := lists.Filter(mark.Items, func(item *outline.Expr) bool { return item.Key == "" })
			methods, template = methodsIn(a.Program, outline.Group(outline.Sequence, verbs...)), mark.Arg(-1, "Route")
		}
		if template == nil {
			rest.methods, rest.site = append(rest.methods, methods...), mark
		} else {
			regs = append(regs, registration{methods: methods, paths: a.Texts(template, nil), site: mark})
		}
	}
	for _, mark := range act.marks {
		if mark.Name() == "Route" {
			regs = append(regs, registration{methods: rest.methods, paths: a.Texts(mark.Arg(0, "template"), nil), site: mark})
		}
	}
	if regs == nil || rest.methods != nil && outline.Marked(act.marks, "Route") == nil {
		regs = append(regs, rest)
	}
	return regs
}

// standard gives attributes with each of the project's own written as the framework's that it stands for.
func (a *aspnet) standard(marks []*outline.Expr) []*outline.Expr {
	return lists.Map(marks, func(mark *outline.Expr) *outline.Expr {
		class := a.Value(&outline.Expr{Kind: outline.Named, Text: mark.Name() + "Attribute", File: mark.File}).Class
		name, template := a.inherited(class, mark, nil, 0)
		if name == "" {
			return mark
		}
		written := *mark
		written.Of, written.Items = &outline.Expr{Kind: outline.Named, Text: name}, nil
		if template != nil {
			written.Items = []*outline.Expr{{Kind: outline.Textual, Text: template[0]}}
		}
		if template != nil && strings.Contains(template[0], evaluate.Gap) {
			written.Items[0] = &outline.Expr{}
		}
		return &written
	})
}

// inherited follows an attribute's constructors up to the framework's class, or to one that sets its own Template.
func (a *aspnet) inherited(class *outline.Class, call *outline.Expr, env *evaluate.Frame, hops int) (name string, template []string) {
	if class == nil || len(class.Bases) == 0 || hops > evaluate.MaxHops {
		return "", nil
	}
	chained := &outline.Expr{}
	if own := class.Constructor(); own != nil {
		env = evaluate.Entering(evaluate.Value{Expr: &outline.Expr{Kind: outline.Lambda, Func: own}}, call, env)
		chained = cmp.Or(outline.Marked(own.Calls, "base"), chained)
	} else if len(call.Items) > 0 {
		chained.Items = []*outline.Expr{{}} // A primary constructor hands on what cannot be told.
	}
	if outline.Marked(class.Bases, "IRouteTemplateProvider") != nil {
		set := lists.Find(class.File.Stores, func(s outline.Store) bool { return s.Target.Text == "Template" })
		return "Route", a.Texts(cmp.Or(set.Value, memberValue(a.Program, class, "Template"), &outline.Expr{}), env)
	}
	base := a.Value(class.Bases[0])
	if name = strings.TrimSuffix(base.Name(), "Attribute"); !isRouteMark(evaluate.Library(name).Expr) {
		return a.inherited(base.Class, chained, env, hops+1)
	}
	if len(chained.Items) > 0 {
		template = a.Texts(chained.Arg(0, "template"), env)
	}
	return name, template
}
