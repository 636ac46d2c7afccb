package routing

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
			} else if file.Language == syntax.Java && outline.Marked(c.Marks, "FeignClient") == nil {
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
		for _, verb := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"} {
			add(strings.TrimSuffix(strings.TrimPrefix(folder, "app/"), "route"), verb, []string{verb})
		}
	}
}
