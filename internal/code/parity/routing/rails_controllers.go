package routing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// target finds the handler that "books#index", :index or "books" names. What it leaves out comes from the scope and the implied action.
func (r *rails) target(scope railsScope, to evaluate.Value, implied string) (*outline.Function, Doubt) {
	if !to.IsText() {
		folder, name := path.Split(implied)
		return r.action(scope, cmp.Or(strings.TrimSuffix(folder, "/"), scope.controller), name)
	}
	texts := r.TextsOf(to)
	switch controller, name, hasBoth := strings.Cut(texts[0], "#"); {
	case len(texts) > 1: // Which goes with this path cannot be told.
		return nil, Certain
	case hasBoth:
		return r.action(scope, cmp.Or(controller, scope.controller), name)
	case to.IsSymbol:
		return r.action(scope, scope.controller, texts[0])
	}
	return r.action(scope, texts[0], implied)
}

// action finds a route's handler. An action needs no public method where it has a template, or a library's class may give it one.
func (r *rails) action(scope railsScope, controller, name string) (*outline.Function, Doubt) {
	if controller == "" || strings.Contains(scope.module+controller, evaluate.Gap) {
		return nil, Certain
	}
	if !strings.HasPrefix(controller, "/") {
		controller = scope.module + "/" + controller
	}
	class := r.classes[foldedName(controller+"Controller")]
	method := methodOf(r.Program, class, name)
	template := path.Join(r.root, "app/views", controller, name) + "."
	isPlain := func(base string) bool { return strings.HasPrefix(base, "ActionController.") }
	switch {
	case class == nil && !r.mayHaveController(scope, controller):
		return nil, NoAction
	case class == nil, strings.Contains(name, evaluate.Gap), method != nil && !method.IsInternal:
		return method, Certain
	case !hasWholeLineage(r.Program, class, isPlain) && (method == nil || class.Custom || method.Receiver.Class != class),
		slices.ContainsFunc(r.code.Files, func(file string) bool { return strings.HasPrefix(file, template) }):
		return nil, Certain
	}
	return nil, NoAction
}

var gemName = lazy.Regexp(`(?m)^(?:\s*gem[ (]+["']| {4})([\w-]+)`)

// mayHaveController tells one that is not found by its name, and may lie in a gem's module or in an engine's own.
func (r *rails) mayHaveController(scope railsScope, controller string) bool {
	if scope.floating {
		for name := range r.classes {
			if strings.HasSuffix(name, "/"+foldedName(controller+"Controller")) {
				return true
			}
		}
	}
	module, _, hasModule := strings.Cut(foldedName(controller), "/")
	return hasModule && r.gems[module]
}

// gemsOf gives the folded names of the modules that an application's gems may have.
func gemsOf(code *codebase.Codebase, root string) map[string]bool {
	gems := lists.Set([]string{"rails", "activestorage", "actionmailbox"})
	for _, name := range []string{"Gemfile", "Gemfile.lock"} {
		written, _ := code.Read(root + name) // What cannot be read names no gem.
		for _, match := range gemName().FindAllStringSubmatch(written, -1) {
			module, _, _ := strings.Cut(match[1], "-")
			gems[foldedName(module)] = true
		}
	}
	return gems
}

// hasWholeLineage reports whether all of a class's actions are in the code base. A plain base adds none.
func hasWholeLineage(p *evaluate.Program, class *outline.Class, isPlain func(base string) bool) bool {
	return !slices.ContainsFunc(p.Lineage(class), func(owner *outline.Class) bool {
		return owner.Custom || slices.ContainsFunc(owner.Bases, func(base *outline.Expr) bool {
			return p.Value(base).Class == nil && !isPlain(p.Value(base).Text)
		})
	})
}
