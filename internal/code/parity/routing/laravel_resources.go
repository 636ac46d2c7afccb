package routing

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

var laravelResource = lazy.Regexp(`^(?:api)?(?i:resource|singleton)s?$`)

// laravelActions are the standard ones. Those that show a form are left out of an API's resource.
var laravelActions = []struct {
	name, methods, path string
	isOnOne, isForm     bool
}{
	{"index", "GET", "", false, false},
	{"create", "GET", "create", false, true},
	{"store", "POST", "", false, false},
	{"show", "GET", "", true, false},
	{"edit", "GET", "edit", true, true},
	{"update", "PUT PATCH", "", true, false},
	{"destroy", "DELETE", "", true, false},
}

// resourceOptions are those of an array after the controller, and of the calls that follow.
type resourceOptions struct {
	only, except []string
	// flags holds the names of all that are given, such as shallow.
	flags map[string]bool
}

func (o *resourceOptions) set(name string, values []string) {
	switch o.flags[name] = true; name {
	case "only":
		o.only = values
	case "except":
		o.except = values
	}
}

// addResources reads resource, apiResource, singleton and apiSingleton, and their plurals.
func (l *laravel) addResources(scope laravelScope, chain []*outline.Expr) {
	call, options := chain[0], resourceOptions{flags: map[string]bool{}}
	isPlural := strings.HasSuffix(call.Name(), "s")
	if given := l.First(call.Last(), scope.env); given.Kind == outline.Record && len(call.Items) > 1 {
		for _, item := range given.Items {
			options.set(item.Key, l.Texts(item, given.Env))
		}
	}
	for _, later := range chain[1:] {
		options.set(later.Name(), lists.FlatMap(later.Items, func(item *outline.Expr) []string { return l.Texts(item, scope.env) }))
	}
	switch all := l.First(call.Arg(0), scope.env); {
	case !isPlural:
		for _, name := range l.Texts(call.Arg(0, "name"), scope.env) {
			l.addResource(scope, call, name, l.Only(call.Arg(1, "controller"), scope.env), options)
		}
	case all.Kind == outline.Record:
		for _, item := range all.Items {
			l.addResource(scope, call, strings.Replace(item.Key, outline.Spread, evaluate.Gap, 1), l.First(item, all.Env), options)
		}
	default:
		l.server.hide(scope.place, call.At())
	}
}

func (l *laravel) addResource(scope laravelScope, call *outline.Expr, name string, controller evaluate.Value, options resourceOptions) {
	if strings.Contains(name, evaluate.Gap) {
		l.server.hide(scope.place, call.At())
		return
	}
	isAPI, isSingle := strings.HasPrefix(call.Name(), "api"), strings.Contains(call.Name(), "ingleton")
	all, one := resourcePaths(name, options.flags["shallow"])
	if isSingle {
		one = all
	}
	isUnsure := slices.Contains(options.only, evaluate.Gap) || slices.Contains(options.except, evaluate.Gap)
	for _, action := range laravelActions {
		isDefault := !isAPI || !action.isForm
		if isSingle && !text.OneOf(action.name, "show", "edit", "update") {
			isDefault = isDefault && action.name != "index" &&
				(options.flags["creatable"] || action.name == "destroy" && options.flags["destroyable"])
		}
		isChosen := slices.Contains(options.only, action.name) || isDefault && (options.only == nil || isUnsure)
		if !isChosen || slices.Contains(options.except, action.name) {
			continue
		}
		reg := registration{methods: strings.Fields(action.methods), paths: []string{all + "/" + action.path}, site: call}
		if action.isOnOne {
			reg.paths = []string{one + "/" + action.path}
		}
		if reg.handler, reg.doubt = l.method(scope, controller, action.name); isUnsure {
			reg.doubt = MethodsUnknown
		}
		l.add(scope, reg)
	}
}

// resourcePaths gives those of the list and of one item, for a name such as admin/photos.comments.
func resourcePaths(name string, isShallow bool) (all, one string) {
	folder, nested := path.Split(strings.Trim(name, "/"))
	one = folder
	for word := range strings.SplitSeq(nested, ".") {
		item := "/{" + strings.ReplaceAll(english.Singular(word), "-", "_") + "}"
		if all = strings.TrimRight(one, "/") + "/" + word; isShallow && strings.HasSuffix(nested, "."+word) {
			return all, folder + word + item
		}
		one = all + item
	}
	return all, one
}
