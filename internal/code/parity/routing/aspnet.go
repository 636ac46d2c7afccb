package routing

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// aspnet holds what the routes of ASP.NET Core's controllers depend on.
type aspnet struct {
	*evaluate.Program
	server *Server
	calls  map[string][]*outline.Expr
	// parts holds the declarations of each class, since a partial one has several.
	parts map[string][]*outline.Class
	// roots are where all routes are put.
	roots []place
	// hosts holds the folder of each application, with its slash.
	hosts []string
	// handedOn holds the names that are passed to some call, as a method is without being called.
	handedOn map[string]bool
	// mappings holds where the controllers of each host end up, and under "" those of libraries.
	mappings map[string]mapping
}

func (s *Server) addASPNET(p *evaluate.Program) {
	a := &aspnet{Program: p, server: s, calls: map[string][]*outline.Expr{}, parts: map[string][]*outline.Class{}}
	a.handedOn, a.mappings = map[string]bool{}, map[string]mapping{}
	files := filesIn(p, syntax.CSharp)
	for _, file := range files {
		for _, site := range file.Calls {
			a.index(site)
		}
		for _, c := range file.Classes {
			a.parts[c.Name] = append(a.parts[c.Name], c)
		}
	}
	a.roots = []place{{}}
	for _, site := range a.calls["UsePathBase"] { // The paths without it are served too.
		a.roots = append(a.roots, below([]place{{}}, a.Texts(site.Arg(0), nil))...)
	}
	for _, file := range files {
		for _, c := range file.Classes {
			if c == a.parts[c.Name][0] && !c.IsAbstract {
				a.addController(c)
			}
		}
		for _, site := range file.Calls {
			a.addMapped(site)
		}
	}
}

func (a *aspnet) index(site *outline.Expr) {
	name, _, _ := strings.Cut(site.Name(), "<")
	a.calls[name] = append(a.calls[name], site)
	if site.Of.Of.Name() == "WebApplication" && strings.HasPrefix(name, "Create") ||
		text.OneOf(name, "UseStartup", "ConfigureWebHostDefaults") {
		a.server.applications, a.hosts = append(a.server.applications, site.At()), append(a.hosts, folderOf(site.File))
	}
	for _, item := range site.Items {
		if item.Kind != outline.Invoke {
			a.handedOn[item.Name()] = true
		}
	}
}

func filesIn(p *evaluate.Program, language syntax.Language) []*outline.Facts {
	return lists.Filter(p.Facts, func(file *outline.Facts) bool { return file.Language == language })
}

// controller is a class with its parts and its bases, the nearest first.
type controller struct {
	name    string
	lineage []*outline.Class
	marks   []*outline.Expr
	mapping
}

func (a *aspnet) addController(class *outline.Class) {
	c := controller{name: class.Name[strings.LastIndexByte(class.Name, '.')+1:]}
	for _, owner := range slices.Concat(a.parts[class.Name], lists.FlatMap(a.parts[class.Name], a.Lineage)) {
		if !slices.Contains(c.lineage, owner) && !owner.IsInterface {
			c.lineage, c.marks = append(c.lineage, owner), append(c.marks, a.standard(owner.Marks)...)
		}
	}
	isBase := func(base *outline.Expr) bool {
		return text.OneOf(a.Value(base).Name(), "Controller", "ControllerBase", "ApiController")
	}
	isController := outline.Marked(c.marks, "ApiController", "Controller") != nil || strings.HasSuffix(c.name, "Controller") &&
		outline.Marked(c.marks, "Route") != nil ||
		slices.ContainsFunc(c.lineage, func(owner *outline.Class) bool { return slices.ContainsFunc(owner.Bases, isBase) })
	if outline.Marked(c.marks, "NonController") != nil {
		return
	}
	c.name, c.mapping = strings.TrimSuffix(c.name, "Controller"), a.mappingOf(class)
	for _, act := range a.actions(c) {
		// A library's base class, as that of an endpoint with one action, may make it a controller.
		if isController || slices.ContainsFunc(act.marks, isHTTPMark) {
			a.addAction(c, act)
		}
	}
}

// prefixes gives the templates of the nearest class that has any.
func (a *aspnet) prefixes(c controller) (templates []string) {
	for _, owner := range c.lineage {
		for _, mark := range a.standard(owner.Marks) {
			if text.OneOf(mark.Name(), "Route", "RoutePrefix") {
				templates = append(templates, a.Texts(mark.Arg(0, "template"), nil)...)
			} else if strings.HasSuffix(mark.Name(), "Route") { // A library's attribute computes it.
				templates = append(templates, evaluate.Gap)
			}
		}
		if templates != nil {
			break
		}
	}
	return templates
}

func (a *aspnet) addAction(c controller, act *action) {
	values := map[string]string{"controller": c.name, "action": strings.TrimSuffix(act.Name, "Async")}
	for key, name := range map[string]string{"action": "ActionName", "area": "Area"} {
		if mark := outline.Marked(slices.Concat(act.marks, c.marks), name); mark != nil {
			values[key] = a.Text(mark.Arg(0))
		}
	}
	for _, reg := range a.selectors(act) {
		templates := combine(a.prefixes(c), reg.paths)
		if templates == nil && outline.Marked(c.marks, "ApiController") != nil { // It must have one, from an attribute that is not known.
			templates = []string{evaluate.Gap}
		} else if templates == nil {
			templates = a.conventional(values)
		}
		reg.handler, reg.foldsCase, reg.doubt, reg.paths = act.Function, true, c.doubt, nil
		for _, template := range templates {
			reg.paths = append(reg.paths, lists.FlatMap(a.versioned(a.withTokens(template, values), act.marks, c.marks), aspnetPaths)...)
		}
		a.server.addOrHide(a.Program, c.places, reg, reg.site.At())
	}
}

// combine puts an action's templates below its controller's, unless they start at the root.
func combine(prefixes, templates []string) (whole []string) {
	if templates == nil {
		return prefixes
	}
	for _, template := range templates {
		if prefixes == nil || text.HasAnyPrefix(template, "/", "~/") {
			whole = append(whole, template)
			continue
		}
		for _, prefix := range prefixes {
			whole = append(whole, strings.TrimRight(prefix, "/")+"/"+template)
		}
	}
	return whole
}
