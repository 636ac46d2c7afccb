package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// railsResource is what resources or resource declares.
type railsResource struct {
	path, param, nestedParam string
	isSingle                 bool
}

// railsActions are the standard ones, each with its method and its level.
var railsActions = []struct{ name, method, level string }{
	{"index", http.MethodGet, "collection"},
	{"create", http.MethodPost, "collection"},
	{"new", http.MethodGet, "new"},
	{"edit", http.MethodGet, "member"},
	{"show", http.MethodGet, "member"},
	{"update", http.MethodPatch, "member"},
	{"update", http.MethodPut, "member"},
	{"destroy", http.MethodDelete, "member"},
}

// at gives the scope of a level of the present resource. A shallow one drops its parents wherever it has an id of its own.
func (s railsScope) at(level string) railsScope {
	r := s.resource
	if r == nil || level == "" {
		return s
	}
	if s.level = level; s.isShallow && !r.isSingle && (level == "member" || level == "nested") {
		s.path = s.shallowPath
	}
	switch s.path += "/" + r.path; {
	case level == "new":
		s.path += "/" + s.newWord
	case r.isSingle:
	case level == "member":
		s.path += "/:" + r.param
	case level == "nested":
		s.path += "/:" + r.nestedParam
	}
	return s
}

// forChildren gives the scope of what is declared directly in a resource's block.
func (s railsScope) forChildren() railsScope {
	if s.level == "resources" || s.level == "resource" {
		return s.at("nested")
	}
	return s
}

func (r *rails) resources(outer railsScope, c railsCall) {
	for _, name := range c.names() {
		scope := outer.forChildren()
		only, except := scope.only, scope.except
		scope = r.scoped(scope, c, "")
		param := cmp.Or(c.text("param"), "id")
		resource := &railsResource{name, param, english.Singular(cmp.Or(c.text("as"), name)) + "_" + param, c.site.Name() == "resource"}
		if c.has("path") {
			resource.path = c.text("path")
		}
		if scope.resource, scope.level = resource, c.site.Name(); !c.has("controller") {
			scope.controller = name
		}
		if resource.isSingle && !c.has("controller") {
			scope.controller = english.Plural(name)
		}
		if strings.Contains(name, evaluate.Gap) {
			r.hide(outer.forChildren(), "", c.site)
			continue
		}
		r.addStandard(scope, c.site)
		scope.only, scope.except = only, except
		r.enter(scope, c.site)
		r.addConcerns(scope, c.texts("concerns"), c.site)
	}
}

func (r *rails) addStandard(scope railsScope, site *outline.Expr) {
	isUnsure := slices.Contains(scope.only, evaluate.Gap) || slices.Contains(scope.except, evaluate.Gap)
	for _, action := range railsActions {
		isDefault := (action.name != "index" || !scope.resource.isSingle) && (!r.isAPIOnly || action.name != "new" && action.name != "edit")
		isChosen := slices.Contains(scope.only, action.name) || isDefault && (scope.only == nil || isUnsure)
		if !isChosen || slices.Contains(scope.except, action.name) {
			continue
		}
		reg, path := registration{methods: []string{action.method}, site: site}, ""
		if reg.handler, reg.doubt = r.action(scope, scope.controller, action.name); isUnsure {
			reg.doubt = MethodsUnknown
		}
		if action.name == "edit" {
			path = scope.editWord
		}
		r.add(scope.at(action.level), path, reg)
	}
}
