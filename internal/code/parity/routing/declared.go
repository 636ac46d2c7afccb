package routing

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// addDeclared adds the routes that annotations or the places of files declare.
func (s *Server) addDeclared(p *evaluate.Program, code *codebase.Codebase) {
	nestApp, springApp := readNest(p), readSpring(p, code)
	for _, file := range p.Facts {
		if file.IsScript() {
			s.addNext(p, file)
		}
		for _, c := range file.Classes {
			if controller := outline.Marked(c.Marks, "Controller"); file.IsScript() && controller != nil {
				s.addNest(nestApp, c, controller)
			} else if (file.Language == syntax.Java || file.Language == syntax.Kotlin) && outline.Marked(c.Marks, "FeignClient") == nil {
				s.addSpring(springApp, c)
			}
		}
	}
}

func (s *Server) addNext(p *evaluate.Program, file *outline.Facts) {
	name := "/" + strings.TrimSuffix(file.Path, path.Ext(file.Path))
	add := func(folder, export string, methods []string) {
		v := cmp.Or(file.Globals[outline.ExportPrefix+export], file.Globals[export])
		if v == nil || len(v.Values) == 0 {
			return
		}
		reg := registration{methods: methods, handler: handlerOf(p, v.Values[0]), site: &outline.Expr{File: file}}
		line := max(v.Values[0].Line, 1)
		if reg.handler != nil && reg.handler.File == file {
			line = reg.handler.Line
		}
		if reg.handler != nil && methods == nil {
			reg.methods = reg.handler.Verbs
		}
		isGroup := func(segment string) bool { return strings.HasPrefix(segment, "(") || strings.HasPrefix(segment, "@") }
		reg.paths = []string{strings.Join(slices.DeleteFunc(strings.Split(folder, "/"), isGroup), "/")}
		s.add(p, []place{{}}, reg, file.At(line))
	}
	if _, folder, inPages := strings.Cut(name, "/pages/api/"); inPages {
		add(strings.TrimSuffix("api/"+folder, "/index"), "default", nil)
	} else if _, folder, inApp := strings.Cut(strings.Replace(name, "/app/src/", "/", 1), "/app/"); inApp && path.Base(name) == "route" {
		for _, verb := range outline.Verbs {
			add(strings.TrimSuffix(strings.TrimPrefix(folder, "app/"), "route"), verb, []string{verb})
		}
	}
}

// nest holds what a NestJS application puts before its controllers' paths.
type nest struct {
	*evaluate.Program
	prefixes []string
	// excluded are the paths that get no prefix.
	excluded []Pattern
	// versioning holds the options of versions that are a part of the path, if they are.
	versioning *evaluate.Value
	// hasModulePaths says that modules add paths of their own, which are not followed.
	hasModulePaths bool
}

func readNest(p *evaluate.Program) *nest {
	n := &nest{Program: p}
	n.hasModulePaths = slices.ContainsFunc(p.Facts, func(file *outline.Facts) bool {
		imported := file.Globals["RouterModule"]
		return imported != nil && p.First(&outline.Expr{Kind: outline.Named, Variable: imported}, nil).Text == "@nestjs/core.RouterModule"
	})
	for _, site := range p.Untyped["setGlobalPrefix"] {
		n.prefixes = append(n.prefixes, p.Texts(site.Arg(0), nil)...)
		if list := p.Option(p.Value(site.Arg(1)), "exclude"); list != nil && list.Kind == outline.Sequence {
			for _, item := range list.Items {
				n.exclude(p.First(item, list.Env))
			}
		}
	}
	if n.prefixes == nil {
		n.prefixes = []string{""}
	}
	for _, site := range p.Untyped["enableVersioning"] {
		options := p.Value(site.Arg(0))
		if kind := p.Option(options, "type"); kind == nil || !text.OneOf(kind.Name(), "HEADER", "MEDIA_TYPE", "CUSTOM") {
			n.versioning = &options
		}
	}
	return n
}

func (n *nest) exclude(item evaluate.Value) {
	n.excluded = append(n.excluded, lists.FlatMap(n.TextsOf(*cmp.Or(n.Option(item, "path"), &item)), Patterns)...)
}

func (n *nest) paths(mark *outline.Expr) []string {
	if options := n.Value(mark.Arg(0)); options.Kind == outline.Record {
		return n.TextsOf(*cmp.Or(n.Option(options, "path"), &evaluate.Value{Expr: &outline.Expr{Kind: outline.Textual}}))
	}
	return n.Texts(mark.Arg(0), nil)
}

// versions gives the segments that a handler's versions add to its path.
func (n *nest) versions(controller *outline.Expr, handler *outline.Function) (segments []string) {
	if n.versioning == nil {
		return []string{""}
	}
	version := cmp.Or(n.Option(n.Value(controller.Arg(0)), "version"), n.Option(*n.versioning, "defaultVersion"))
	if mark := outline.Marked(handler.Marks, "Version"); mark != nil {
		version = new(n.Value(mark.Arg(0)))
	}
	if version == nil {
		return []string{""}
	}
	letter := "v"
	if own := n.Option(*n.versioning, "prefix"); own != nil && own.Kind == outline.Boolean {
		letter = ""
	} else if own != nil {
		letter = n.TextsOf(*own)[0]
	}
	versions := []evaluate.Value{*version}
	if version.Kind == outline.Sequence {
		versions = lists.Map(version.Items, func(item *outline.Expr) evaluate.Value { return n.First(item, version.Env) })
	}
	for _, v := range versions {
		if v.Name() == "VERSION_NEUTRAL" {
			segments = append(segments, "")
		} else {
			segments = append(segments, letter+n.TextsOf(v)[0])
		}
	}
	return segments
}

// places gives where a handler's own paths are put.
func (n *nest) places(controller, mark *outline.Expr, handler *outline.Function) []place {
	prefixes := n.prefixes
	// An exclusion may hold for one method only, so the prefixed path is kept too.
	for _, own := range below(below([]place{{}}, n.paths(controller)), n.paths(mark)) {
		if slices.ContainsFunc(n.excluded, func(excluded Pattern) bool { return excluded.takes(Patterns(own.prefix)[0], false) }) {
			prefixes = append([]string{""}, n.prefixes...)
		}
	}
	roots := below(below([]place{{}}, prefixes), n.versions(controller, handler))
	if n.hasModulePaths {
		roots = append(roots, place{floating: true})
	}
	return below(roots, n.paths(controller))
}

func (s *Server) addNest(n *nest, c *outline.Class, controller *outline.Expr) {
	for _, owner := range n.Lineage(c) {
		for _, method := range owner.Methods {
			for _, mark := range method.Marks {
				reg := registration{handler: method, site: mark}
				switch name := mark.Name(); {
				case name == "Sse":
					reg.methods = []string{http.MethodGet}
				case name == "All" || outline.VerbOf(name) != "":
					reg.methods = methodsNamed(name)
				default:
					continue
				}
				reg.paths = n.paths(mark)
				s.add(n.Program, n.places(controller, mark, method), reg, owner.File.At(mark.Line))
			}
		}
	}
}
