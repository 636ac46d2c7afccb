package routing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// spring holds what the paths of Spring's controllers depend on.
type spring struct {
	*evaluate.Program
	// settings holds each project's properties.
	settings map[string]properties
	// heirs lists the controllers that take on an interface or a base class.
	heirs map[*outline.Class][]*outline.Class
}

type properties map[string]string

func readSpring(p *evaluate.Program, code *codebase.Codebase) *spring {
	s := &spring{Program: p, settings: map[string]properties{}, heirs: map[*outline.Class][]*outline.Class{}}
	for _, name := range code.Files {
		project, file, _ := strings.Cut(name, "src/main/resources/")
		if text.OneOf(file, "application.properties", "application.yml", "application.yaml") {
			if s.settings[project] == nil {
				s.settings[project] = properties{}
			}
			written, _ := code.Read(name) // Settings that cannot be read name no prefix.
			s.settings[project].read(path.Ext(name), written)
		}
	}
	for _, file := range p.Facts {
		for _, c := range file.Classes {
			if isController(c) && (file.Language == syntax.Java || file.Language == syntax.Kotlin) {
				s.noteHeir(c)
			}
		}
	}
	return s
}

func isController(c *outline.Class) bool {
	return outline.Marked(c.Marks, "RestController", "Controller") != nil
}

func (s *spring) noteHeir(controller *outline.Class) {
	lineage := s.Lineage(controller)
	interfaces := lists.FlatMap(lineage, func(owner *outline.Class) []*outline.Class { return lists.Map(owner.Interfaces, s.implemented) })
	for _, taken := range slices.Concat(lineage[1:], interfaces) {
		s.heirs[taken] = append(s.heirs[taken], controller)
	}
}

// implemented gives the interface that an implements clause names, or nil if it is not in the code base.
func (s *spring) implemented(named *outline.Expr) *outline.Class {
	if named.Kind == outline.Generic {
		named = named.Of
	}
	return s.Value(named).Class
}

var (
	propertyLine = lazy.Regexp(`(?m)^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(.*?)\s*?$`)
	placeholder  = lazy.Regexp(`\$\{([^{}:]*)(:[^{}]*)?\}`)
)

func (p properties) read(extension, written string) {
	if extension == ".properties" {
		for _, match := range propertyLine().FindAllStringSubmatch(written, -1) {
			p[match[1]] = match[2]
		}
		return
	}
	// Later documents of the file are those of profiles.
	var first any
	if yaml.NewDecoder(strings.NewReader(written)).Decode(&first) == nil {
		p.flatten("", first)
	}
}

func (p properties) flatten(key string, value any) {
	switch value := value.(type) {
	case string:
		p[key] = value
	case map[string]any:
		for name, inner := range value {
			p.flatten(strings.TrimPrefix(key+"."+name, "."), inner)
		}
	}
}

// fill replaces each ${name:default}. One with neither a setting nor a default is known only at run time.
func (p properties) fill(texts ...string) (filled []string) {
	const longest = 1 << 10
	for _, written := range texts {
		for hops := 0; hops < evaluate.MaxHops && len(written) < longest; hops++ {
			written = placeholder().ReplaceAllStringFunc(written, p.valueOf)
		}
		filled = append(filled, written)
	}
	return filled
}

func (p properties) valueOf(reference string) string {
	match := placeholder().FindStringSubmatch(reference)
	if value, isSet := p[match[1]]; isSet {
		return value
	}
	if byDefault, hasDefault := strings.CutPrefix(match[2], ":"); hasDefault {
		return byDefault
	}
	return evaluate.Gap
}

func (s *spring) settingsOf(c *outline.Class) properties {
	project, _, _ := strings.Cut(c.File.Path, "src/main/")
	return s.settings[project]
}

// places gives where a class's routes end up: an interface or a base class gets its prefix from each controller that takes it on.
func (s *spring) places(c *outline.Class) (places []place) {
	controllers := s.heirs[c]
	if isController(c) {
		controllers = append([]*outline.Class{c}, controllers...)
	}
	for _, controller := range controllers {
		settings := s.settingsOf(controller)
		root := cmp.Or(settings["server.servlet.context-path"], settings["server.servlet.contextPath"], settings["server.context-path"],
			settings["spring.webflux.base-path"])
		roots := below([]place{{}}, settings.fill(root))
		places = append(places, below(roots, settings.fill(s.prefixes(controller, c)...))...)
	}
	if places == nil {
		return below([]place{{floating: true}}, s.settingsOf(c).fill(s.prefixes(c, c)...))
	}
	return places
}

func (s *spring) prefixes(controller, c *outline.Class) []string {
	for _, owner := range append(s.Lineage(controller), c) {
		if mapping := outline.Marked(owner.Marks, "RequestMapping"); mapping != nil {
			return s.Texts(mapping.Arg(0, "value", "path"), nil)
		}
	}
	return []string{""}
}

// inheritsUnreadRoutes tells a controller whose mappings are in an interface outside the code base, as one that the build generates is.
func (s *spring) inheritsUnreadRoutes(c *outline.Class) bool {
	lacksInterface := slices.Contains(lists.Map(c.Interfaces, s.implemented), nil)
	return isController(c) && lacksInterface && slices.ContainsFunc(c.Methods, func(method *outline.Function) bool {
		isMapped := slices.ContainsFunc(method.Marks, func(mark *outline.Expr) bool { return strings.HasSuffix(mark.Name(), "Mapping") })
		return !isMapped && outline.Marked(method.Marks, "Override") != nil && method.Result.Name() == "ResponseEntity"
	})
}

func (s *Server) addSpring(app *spring, c *outline.Class) {
	if app.inheritsUnreadRoutes(c) {
		for _, placed := range app.places(c) {
			s.hide(placed, c.File.At(c.Methods[0].Line))
		}
	}
	for _, method := range c.Methods {
		for _, mark := range method.Marks {
			verb, isMapping := strings.CutSuffix(mark.Name(), "Mapping")
			if !isMapping || verb != "Request" && outline.VerbOf(verb) == "" {
				continue
			}
			reg := registration{methods: outline.VerbsOf(verb), handler: method, site: mark}
			if named := mark.Arg(-1, "method"); verb == "Request" && named != nil {
				reg.methods = methodsIn(app.Program, named)
			}
			reg.paths = app.settingsOf(c).fill(app.Texts(mark.Arg(0, "value", "path"), nil)...)
			s.add(app.Program, app.places(c), reg, c.File.At(mark.Line))
		}
	}
}
