package routing

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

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
		if list := p.Option(p.First(site.Arg(1), nil), "exclude"); list != nil && list.Kind == outline.Sequence {
			for _, item := range list.Items {
				n.exclude(p.First(item, list.Env))
			}
		}
	}
	if n.prefixes == nil {
		n.prefixes = []string{""}
	}
	for _, site := range p.Untyped["enableVersioning"] {
		options := p.First(site.Arg(0), nil)
		if kind := p.Option(options, "type"); kind == nil || !text.OneOf(kind.Name(), "HEADER", "MEDIA_TYPE", "CUSTOM") {
			n.versioning = &options
		}
	}
	return n
}

func (n *nest) exclude(item evaluate.Value) {
	for _, path := range n.TextsOf(*cmp.Or(n.Option(item, "path"), &item)) {
		n.excluded = append(n.excluded, Patterns(path)...)
	}
}

func (n *nest) paths(mark *outline.Expr) []string {
	if options := n.First(mark.Arg(0), nil); options.Kind == outline.Record {
		return n.TextsOf(*cmp.Or(n.Option(options, "path"), &evaluate.Value{Expr: &outline.Expr{Kind: outline.Textual}}))
	}
	return n.Texts(mark.Arg(0), nil)
}

// versions gives the segments that a handler's versions add to its path.
func (n *nest) versions(controller *outline.Expr, handler *outline.Function) (segments []string) {
	if n.versioning == nil {
		return []string{""}
	}
	version := cmp.Or(n.Option(n.First(controller.Arg(0), nil), "version"), n.Option(*n.versioning, "defaultVersion"))
	if mark := outline.Marked(handler.Marks, "Version"); mark != nil {
		version = new(n.First(mark.Arg(0), nil))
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
		versions = nil
		for _, item := range version.Items {
			versions = append(versions, n.First(item, version.Env))
		}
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
					reg.methods = methodsNamed([]string{name})
				default:
					continue
				}
				reg.paths = n.paths(mark)
				s.add(n.Program, n.places(controller, mark, method), reg, owner.File.At(mark.Line))
			}
		}
	}
}
