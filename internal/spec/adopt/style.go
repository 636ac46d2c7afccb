package adopt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Style is how some routes are written, where that is not how inference writes them.
type Style struct {
	Prefix   string `json:"prefix,omitempty"`
	Singular bool   `json:"singular,omitempty"`
	// Words joins the words of a segment, and Parameter is the form of an item's parameter. Each is one of the forms below.
	Words     string `json:"words,omitempty"`
	Parameter string `json:"parameter,omitempty"`
	// Routes gives the route that stands for an inferred one, by the key of that.
	Routes map[string]string `json:"routes,omitempty"`
}

const (
	snake = "snake_case"
	camel = "camelCase"
)

// StyleOf reads the habits of routes such as "GET /api/orders/:id", and finds those that do what an inferred route does.
func StyleOf(routes []string, readings []infer.Reading) Style {
	var known []infer.Route
	var prefixes, numbers, words, parameters []string
	for _, written := range slices.Compact(slices.Sorted(slices.Values(routes))) {
		method, path, _ := strings.Cut(written, " ")
		segments := readAddress(path).segments
		if strings.Contains(path, "*") || len(segments) == 0 {
			continue
		}
		known = append(known, infer.Route{Method: method, Path: template(segments)})
		if isOperational(segments) {
			continue
		}
		prefixes = append(prefixes, join(baseOf(segments)))
		for i, segment := range segments {
			switch {
			case !isParameter(segment):
				words = append(words, formOf(segment)...)
			case i > 0 && !isParameter(segments[i-1]) && !isPrefix(segments[i-1]):
				numbers = append(numbers, numberOf(segments[i-1]))
				if name := strings.Trim(segment, "{}"); english.NameOf(name).Head() == "id" && (i == len(segments)-1 || name != "id") {
					parameters = append(parameters, strings.Join(formOf(name), ""))
				}
			}
		}
	}
	s := Style{Prefix: strings.TrimSuffix(usual(prefixes), "/"), Singular: usual(numbers) == "singular", Parameter: usual(parameters)}
	if form := usual(words); form == snake || form == camel {
		s.Words = form
	}
	s.findTwins(known, readings)
	return s
}

// baseOf gives the start of a path up to its "api" or its version, be that /api/v1 or /shop/api.
func baseOf(segments []string) []string {
	if len(segments) > 1 && !isParameter(segments[0]) && isPrefix(segments[1]) {
		return segments[:1+len(prefixOf(segments[1:]))]
	}
	return prefixOf(segments)
}

func numberOf(segment string) string {
	if english.IsPlural(english.NameOf(segment).Head()) {
		return "plural"
	}
	return "singular"
}

// formOf is empty for a name of one word.
func formOf(name string) []string {
	switch {
	case strings.Contains(strings.Trim(name, "_"), "_"):
		return []string{snake}
	case strings.Contains(name, "-"):
		return []string{"kebab-case"}
	case name != "" && name[1:] != strings.ToLower(name[1:]):
		return []string{camel}
	}
	return nil
}

// usual gives the value that more than half have, or "".
func usual(values []string) string {
	counts := map[string]int{}
	for _, value := range values {
		if counts[value]++; 2*counts[value] > len(values) {
			return value
		}
	}
	return ""
}

func (s *Style) findTwins(known []infer.Route, readings []infer.Reading) {
	byGist := map[string][]infer.Route{}
	for _, route := range known {
		byGist[gist(route)] = append(byGist[gist(route)], route)
	}
	for _, route := range lists.Filter(infer.AllRoutes(readings), isInferred) {
		// A route below a base such as /admin/api is another audience's, unless that is the usual one.
		twins := lists.Filter(byGist[gist(route)], func(twin infer.Route) bool {
			base := baseOf(split(twin.Path))
			return len(base) == 0 || isPrefix(base[0]) || join(base) == s.Prefix
		})
		if len(twins) == 0 {
			continue
		}
		// Of several versions, the usual one is meant.
		distance := func(twin infer.Route) (steps int) {
			if !strings.HasPrefix(twin.Path, s.Prefix+"/") {
				steps += 2
			}
			if twin.Method != route.Method {
				steps++
			}
			return steps
		}
		twin := slices.MinFunc(twins, func(a, b infer.Route) int { return cmp.Compare(distance(a), distance(b)) })
		if twin.Method != route.Method || twin.Path != s.write(route) {
			if s.Routes == nil {
				s.Routes = map[string]string{}
			}
			s.Routes[route.Key()] = twin.Method + " " + twin.Path
		}
	}
}

// gist is the same for routes that differ only in prefix, number, the joining of words, and PUT for PATCH.
func gist(route infer.Route) string {
	segments := split(infer.Shape(route.Path))
	parts := []string{strings.Replace(route.Method, "PUT", "PATCH", 1)}
	for _, segment := range segments[len(baseOf(segments)):] {
		if segment != "auth" {
			parts = append(parts, cmp.Or(english.NameOf(segment).Singular().String(), segment))
		}
	}
	return strings.Join(parts, "/")
}

func isInferred(route infer.Route) bool { return !route.Spelled }

// write gives an inferred path in the style.
func (s Style) write(route infer.Route) string {
	segments := split(route.Path)
	if isOperational(segments) || len(prefixOf(segments)) > 0 {
		return route.Path
	}
	written := slices.Clone(segments)
	for i, segment := range segments {
		name := english.NameOf(segment)
		switch {
		case !isParameter(segment):
			isCollection := i+1 < len(segments) && isParameter(segments[i+1]) || name.Singular().Head() == route.Resource.Head()
			if s.Singular && isCollection {
				name = name.Singular()
			}
			if s.Singular && isCollection || s.Words != "" {
				written[i] = joined(name, s.Words)
			}
		case s.Parameter != "" && i > 0 && name.Head() == "id":
			written[i] = "{" + joined(append(english.NameOf(segments[i-1]).Singular(), "id"), s.Parameter) + "}"
		}
	}
	return s.Prefix + template(written)
}

func joined(name english.Name, form string) string {
	switch form {
	case snake:
		return strings.Join(name, "_")
	case camel:
		return name.Camel()
	}
	return name.Kebab()
}

// Apply gives the readings with their inferred routes and questions in the style, and reports whether any route changed.
// A route that stands beside a spelled one stays there.
func (s Style) Apply(readings []infer.Reading) (styled []infer.Reading, hasChanged bool) {
	if s.IsPlain() {
		return readings, false
	}
	spelled := map[string]bool{}
	for _, route := range infer.AllRoutes(readings) {
		spelled[join(firstSegment(route.Path))] = spelled[join(firstSegment(route.Path))] || route.Spelled
	}
	restyle := func(routes []infer.Route) (all []infer.Route) {
		for _, route := range routes {
			was := route
			if method, path, isTwin := strings.Cut(s.Routes[route.Key()], " "); isTwin && isInferred(route) {
				route.Method, route.Path = method, path
			} else if isInferred(route) && !spelled[join(firstSegment(route.Path))] {
				route.Path = s.write(route)
			}
			hasChanged = hasChanged || route.Path != was.Path || route.Method != was.Method
			if !slices.ContainsFunc(all, func(other infer.Route) bool { return other.Key() == route.Key() }) {
				all = append(all, route)
			}
		}
		return all
	}
	styled = slices.Clone(readings)
	for i := range styled {
		styled[i].Routes, styled[i].Questions = restyle(styled[i].Routes), restyle(styled[i].Questions)
	}
	return styled, hasChanged
}

var wellFormed = lazy.Regexp(`^` + methodPattern + ` (?:/(?:[\w.~:@%+-]|\{[\w-]+\})+)+$`)

// IsWellFormed reports whether a style that was read from a file gives only routes that a contract can hold.
func (s Style) IsWellFormed() bool {
	return (s.Prefix == "" || wellFormed().MatchString("GET "+s.Prefix)) &&
		!slices.ContainsFunc(slices.Collect(maps.Values(s.Routes)), func(route string) bool { return !wellFormed().MatchString(route) })
}

// IsPlain reports whether it changes nothing.
func (s Style) IsPlain() bool { return len(s.Describe()) == 0 }

// Describe gives a line for each habit.
func (s Style) Describe() (lines []string) {
	for _, habit := range [][2]string{
		{s.Prefix, "Paths start with %."}, {s.Words, "Paths are written in %."}, {s.Parameter, "A parameter is named after its item, in %."},
	} {
		if habit[0] != "" {
			lines = append(lines, strings.Replace(habit[1], "%", habit[0], 1))
		}
	}
	if s.Singular {
		lines = append(lines, "Collections are named in the singular.")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Routes)) {
		lines = append(lines, "The code's "+s.Routes[key]+" is used as it is.")
	}
	return lines
}
