package routing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/lazy"
	"github.com/specreferee/referee/internal/syntax"
	"github.com/specreferee/referee/internal/text"
)

// addDeclared adds the routes that annotations or the places of files declare.
func (s *Server) addDeclared(p *evaluate.Program, contextPaths map[string]string) {
	roots := nestRoots(p)
	for _, file := range p.Facts {
		if file.IsScript() {
			s.addNext(p, file)
		}
		for _, c := range file.Classes {
			if controller := outline.Marked(c.Marks, "Controller"); file.IsScript() && controller != nil {
				s.addNest(p, c, below(roots, nestPaths(p, controller)))
			} else if file.Language == syntax.Java && outline.Marked(c.Marks, "FeignClient") == nil {
				project, _, _ := strings.Cut(file.Path, "src/main/")
				s.addSpring(p, c, contextPaths[project])
			}
		}
	}
}

// nestRoots gives where NestJS puts its controllers. Versions, exclusions and module paths leave that open.
func nestRoots(p *evaluate.Program) []place {
	floating := []place{{floating: true}}
	usesModulePaths := slices.ContainsFunc(p.Facts, func(file *outline.Facts) bool { return file.Globals["RouterModule"] != nil })
	if len(p.Untyped["enableVersioning"]) > 0 || usesModulePaths {
		return floating
	}
	var roots []place
	for _, site := range p.Untyped["setGlobalPrefix"] {
		if len(site.Items) > 1 {
			return floating
		}
		roots = append(roots, below([]place{{}}, p.Texts(site.Arg(0), nil))...)
	}
	if roots == nil {
		return []place{{}}
	}
	return roots
}

func nestPaths(p *evaluate.Program, mark *outline.Expr) []string {
	if options := p.First(mark.Arg(0), nil); options.Kind == outline.Record {
		return p.TextsOf(*cmp.Or(p.Option(options, "path"), &evaluate.Value{Expr: &outline.Expr{Kind: outline.Textual}}))
	}
	return p.Texts(mark.Arg(0), nil)
}

func (s *Server) addNest(p *evaluate.Program, c *outline.Class, places []place) {
	for _, owner := range p.Lineage(c) {
		for _, method := range owner.Methods {
			for _, mark := range method.Marks {
				if name := mark.Name(); outline.VerbOf(name) != "" || text.OneOf(name, "All", "Sse") {
					reg := registration{methods: outline.VerbsOf([]string{name}), paths: nestPaths(p, mark), handler: method, site: mark}
					s.add(p, places, reg, owner.File.At(mark.Line))
				}
			}
		}
	}
}

func (s *Server) addSpring(p *evaluate.Program, c *outline.Class, contextPath string) {
	// An interface or a base class gets its prefix from whichever controller takes it on.
	places := []place{{floating: true}}
	if outline.Marked(c.Marks, "RestController", "Controller") != nil {
		places = []place{{prefix: contextPath}}
	}
	if mapping := outline.Marked(c.Marks, "RequestMapping"); mapping != nil {
		places = below(places, p.Texts(mapping.Arg(0, "value", "path"), nil))
	}
	for _, method := range c.Methods {
		for _, mark := range method.Marks {
			verb, isMapping := strings.CutSuffix(mark.Name(), "Mapping")
			reg := registration{methods: outline.VerbsOf([]string{verb}), paths: p.Texts(mark.Arg(0, "value", "path"), nil), handler: method, site: mark}
			if verb == "Request" {
				reg.methods = outline.VerbsOf(p.Texts(mark.Arg(-1, "method"), nil))
			}
			if isMapping && (verb == "Request" || reg.methods != nil) {
				s.add(p, places, reg, c.File.At(mark.Line))
			}
		}
	}
}

var contextPathPattern = lazy.Regexp(`(?m)^[^#\n]*context-path\s*[=:]\s*["']?(/[\w/.-]*)`)

// springContextPaths gives the prefix that each project's settings put before its routes.
func springContextPaths(code *codebase.Codebase) map[string]string {
	prefixes := map[string]string{}
	for _, name := range code.Files {
		project, file, _ := strings.Cut(name, "src/main/resources/")
		if !text.OneOf(file, "application.properties", "application.yml", "application.yaml") {
			continue
		}
		written, _ := code.Read(name) // Settings that cannot be read name no prefix.
		if match := contextPathPattern().FindStringSubmatch(written); match != nil {
			prefixes[project] = match[1]
		}
	}
	return prefixes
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
		for _, verb := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"} {
			add(strings.TrimSuffix(strings.TrimPrefix(folder, "app/"), "route"), verb, []string{verb})
		}
	}
}
