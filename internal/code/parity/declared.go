package parity

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/syntax"
)

// addDeclared adds the routes that annotations or the places of files declare.
func (s *server) addDeclared(p *program, contextPaths map[string]string) {
	nestRoots := p.nestRoots()
	for _, file := range p.facts {
		if file.isScript() {
			s.addNext(p, file)
		}
		for _, c := range file.classes {
			if controller := marked(c.marks, "Controller"); file.isScript() && controller != nil {
				s.addNest(p, c, below(nestRoots, p.nestPaths(controller)))
			} else if file.language == syntax.Java && marked(c.marks, "FeignClient") == nil {
				project, _, _ := strings.Cut(file.path, "src/main/")
				s.addSpring(p, c, contextPaths[project])
			}
		}
	}
}

// nestRoots gives where NestJS puts its controllers. Versions, exclusions and module paths leave that open.
func (p *program) nestRoots() []place {
	floating := []place{{floating: true}}
	usesModulePaths := slices.ContainsFunc(p.facts, func(file *Facts) bool { return file.globals["RouterModule"] != nil })
	if len(p.untyped["enableVersioning"]) > 0 || usesModulePaths {
		return floating
	}
	var roots []place
	for _, site := range p.untyped["setGlobalPrefix"] {
		if len(site.items) > 1 {
			return floating
		}
		roots = append(roots, below([]place{{}}, p.texts(site.arg(0), nil))...)
	}
	if roots == nil {
		return []place{{}}
	}
	return roots
}

func (p *program) nestPaths(mark *expr) []string {
	if options := p.first(mark.arg(0), nil); options.kind == record {
		return p.textsOf(*cmp.Or(p.option(options, "path"), &value{expr: &expr{kind: textual}}))
	}
	return p.texts(mark.arg(0), nil)
}

func (s *server) addNest(p *program, c *class, places []place) {
	for _, owner := range p.lineage(c) {
		for _, method := range owner.methods {
			for _, mark := range method.marks {
				if name := mark.name(); verbOf(name) != "" || oneOf(name, "All", "Sse") {
					reg := registration{methods: verbsOf([]string{name}), paths: p.nestPaths(mark), handler: method, site: mark}
					s.add(p, places, reg, owner.file.at(mark.line))
				}
			}
		}
	}
}

func (s *server) addSpring(p *program, c *class, contextPath string) {
	// An interface or a base class gets its prefix from whichever controller takes it on.
	places := []place{{floating: true}}
	if marked(c.marks, "RestController", "Controller") != nil {
		places = []place{{prefix: contextPath}}
	}
	if mapping := marked(c.marks, "RequestMapping"); mapping != nil {
		places = below(places, p.texts(mapping.arg(0, "value", "path"), nil))
	}
	for _, method := range c.methods {
		for _, mark := range method.marks {
			verb, isMapping := strings.CutSuffix(mark.name(), "Mapping")
			reg := registration{methods: verbsOf([]string{verb}), paths: p.texts(mark.arg(0, "value", "path"), nil), handler: method, site: mark}
			if verb == "Request" {
				reg.methods = verbsOf(p.texts(mark.arg(-1, "method"), nil))
			}
			if isMapping && (verb == "Request" || reg.methods != nil) {
				s.add(p, places, reg, c.file.at(mark.line))
			}
		}
	}
}

var contextPathPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^#\n]*context-path\s*[=:]\s*["']?(/[\w/.-]*)`)
})

// springContextPaths gives the prefix that each project's settings put before its routes.
func springContextPaths(code *codebase.Codebase) map[string]string {
	prefixes := map[string]string{}
	for _, name := range code.Files {
		project, file, _ := strings.Cut(name, "src/main/resources/")
		if !oneOf(file, "application.properties", "application.yml", "application.yaml") {
			continue
		}
		text, _ := code.Read(name) // Settings that cannot be read name no prefix.
		if match := contextPathPattern().FindStringSubmatch(text); match != nil {
			prefixes[project] = match[1]
		}
	}
	return prefixes
}

func (s *server) addNext(p *program, file *Facts) {
	name := "/" + strings.TrimSuffix(file.path, path.Ext(file.path))
	add := func(folder, export string, methods []string) {
		v := cmp.Or(file.globals[exportPrefix+export], file.globals[export])
		if v == nil || len(v.values) == 0 {
			return
		}
		reg := registration{methods: methods, handler: p.handlerOf(v.values[0]), site: &expr{file: file}}
		line := max(v.values[0].line, 1)
		if reg.handler != nil && reg.handler.file == file {
			line = reg.handler.line
		}
		if reg.handler != nil && methods == nil {
			reg.methods = reg.handler.verbs
		}
		isGroup := func(segment string) bool { return strings.HasPrefix(segment, "(") || strings.HasPrefix(segment, "@") }
		reg.paths = []string{strings.Join(slices.DeleteFunc(strings.Split(folder, "/"), isGroup), "/")}
		s.add(p, []place{{}}, reg, file.at(line))
	}
	if _, folder, inPages := strings.Cut(name, "/pages/api/"); inPages {
		add(strings.TrimSuffix("api/"+folder, "/index"), "default", nil)
	} else if _, folder, inApp := strings.Cut(strings.Replace(name, "/app/src/", "/", 1), "/app/"); inApp && path.Base(name) == "route" {
		for _, verb := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"} {
			add(strings.TrimSuffix(strings.TrimPrefix(folder, "app/"), "route"), verb, []string{verb})
		}
	}
}
