package routing

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// restAction is one of the REST framework's standard actions. Its classes are named by the words of those that they have.
type restAction struct {
	function, word, method string
	isOnOne                bool
}

var restActions = []restAction{
	{"list", "List", http.MethodGet, false},
	{"create", "Create", http.MethodPost, false},
	{"retrieve", "Retrieve", http.MethodGet, true},
	{"destroy", "Destroy", http.MethodDelete, true},
	{"update", "Update", http.MethodPut, true},
	{"partial_update", "Update", http.MethodPatch, true},
}

// inherited gives the actions of a class of Django or the REST framework. It knows no other library's.
func inherited(base evaluate.Value) (actions []restAction, isKnown bool) {
	name := base.Name()
	switch {
	case base.Kind != outline.Library:
		return nil, false
	case strings.HasPrefix(base.Text, "django."):
		methods, isKnown := djangoViewMethods(name)
		return lists.Map(strings.Fields(methods), func(method string) restAction {
			return restAction{function: strings.ToLower(method), method: method}
		}), isKnown
	case strings.HasPrefix(base.Text, "rest_framework."):
		isKnown = strings.HasSuffix(name, "APIView") || strings.HasSuffix(name, "ViewSet") || strings.HasSuffix(name, "Mixin")
		name = strings.NewReplacer("ReadOnlyModelViewSet", "ListRetrieve", "ModelViewSet", "ListCreateRetrieveUpdateDestroy").Replace(name)
	default:
		return nil, text.OneOf(name, "object", "ABC")
	}
	return lists.Filter(restActions, func(a restAction) bool { return strings.Contains(name, a.word) }), isKnown
}

// djangoViewMethods gives those of one of Django's own classes.
func djangoViewMethods(name string) (methods string, isKnown bool) {
	switch {
	case text.OneOf(name, "TemplateView", "ListView", "DetailView", "JavaScriptCatalog", "JSONCatalog") ||
		text.HasAnySuffix(name, "DoneView", "CompleteView", "ArchiveView", "ArchiveIndexView", "DateDetailView"):
		return "GET", true
	case text.OneOf(name, "FormView", "CreateView", "UpdateView", "LoginView") || strings.HasPrefix(name, "Password"):
		return "GET POST PUT", true
	case name == "DeleteView":
		return "GET POST DELETE", true
	case name == "LogoutView":
		return "POST", true
	case name == "RedirectView":
		return "GET POST PUT PATCH DELETE", true
	}
	return "", name == "View" || strings.HasSuffix(name, "Mixin")
}

// view is a class-based view: its own functions by name, and the actions that libraries give it.
type view struct {
	functions map[string]*outline.Function
	actions   []restAction
	// allowed holds the only methods that it takes, if it says.
	allowed []string
	// isWhole is false if a base class could not be read.
	isWhole bool
}

func (d *django) readView(named evaluate.Value) view {
	v := view{functions: map[string]*outline.Function{}, isWhole: true}
	if named.Class == nil {
		v.actions, v.isWhole = inherited(named)
	}
	for _, owner := range slices.Backward(d.Lineage(named.Class)) {
		for name, member := range owner.Members {
			if name == "http_method_names" && len(member.Values) > 0 {
				v.allowed = methodsIn(d.Program, member.Values[0])
			} else if len(member.Values) > 0 {
				v.functions[name] = member.Values[0].Func
			}
		}
		for _, base := range owner.Bases {
			if value := d.Value(base); value.Class == nil {
				actions, isKnown := inherited(value)
				v.actions, v.isWhole = append(v.actions, actions...), v.isWhole && isKnown
			}
		}
	}
	return v
}

func (v view) has(function string) bool {
	_, found := v.functions[function]
	return found
}

func (v view) marks(function string) []*outline.Expr {
	return cmp.Or(v.functions[function], &outline.Function{}).Marks
}

// route gives the registration of a method, unless the view forbids that.
func (v view) route(method, function string) []registration {
	if v.allowed != nil && method != unknownMethod && !slices.Contains(v.allowed, method) && !slices.Contains(v.allowed, unknownMethod) {
		return nil
	}
	return []registration{{methods: []string{method}, handler: v.functions[function]}}
}

// viewRoutes gives the methods and handlers of a pattern's view.
func (d *django) viewRoutes(e *outline.Expr) (regs []registration) {
	call := d.asViewCall(e)
	if call == nil {
		return []registration{d.functionView(e)}
	}
	v := d.readView(d.Value(call.Of.Of))
	if allowed := call.Arg(-1, "http_method_names"); allowed != nil {
		v.allowed = methodsIn(d.Program, allowed)
	}
	if mapping := d.Value(call.Arg(0, "actions")); mapping.Kind == outline.Record {
		for _, item := range mapping.Items {
			regs = append(regs, v.route(cmp.Or(outline.VerbOf(item.Key), unknownMethod), d.Text(item))...)
		}
		return regs
	}
	functions := map[string]string{}
	for _, action := range v.actions {
		functions[action.method] = action.function
	}
	for name := range v.functions {
		if verb := outline.VerbOf(name); verb != "" && name == strings.ToLower(verb) {
			functions[verb] = name
		}
	}
	// A dispatch of its own may be all that the view has.
	if !v.isWhole || len(functions) == 0 && v.has("dispatch") {
		functions[unknownMethod] = "dispatch"
	}
	for _, method := range slices.Sorted(maps.Keys(functions)) {
		regs = append(regs, v.route(method, functions[method])...)
	}
	return regs
}

// functionView takes every method, unless a decorator names some.
func (d *django) functionView(e *outline.Expr) registration {
	reg := registration{handler: handlerOf(d.Program, e)}
	if reg.handler == nil {
		reg.methods = []string{unknownMethod}
		return reg
	}
	marks := slices.Clone(reg.handler.Marks)
	for wrapper := e; wrapper != nil && wrapper.Kind == outline.Invoke; wrapper = wrapper.Arg(0) {
		marks = append(marks, wrapper.Of)
	}
	for _, mark := range marks {
		switch mark.Name() {
		case "require_GET", "require_safe":
			reg.methods = []string{http.MethodGet}
		case "require_POST":
			reg.methods = []string{http.MethodPost}
		case "api_view", "require_http_methods":
			reg.methods = d.methodsOrGet(mark.Arg(0, "http_method_names", "request_method_list"))
		}
	}
	return reg
}

func (r *routers) methodsOrGet(named *outline.Expr) []string {
	if named == nil {
		return []string{http.MethodGet}
	}
	return methodsIn(r.Program, named)
}
