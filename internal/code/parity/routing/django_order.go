package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// growsFrom reports whether a list may still hold what an earlier version of its variable did.
func growsFrom(list, earlier *outline.Variable) bool {
	return list == earlier || slices.ContainsFunc(list.Values, func(value *outline.Expr) bool {
		return value.Kind == outline.Assigned && growsFrom(value.Items[1].Variable, earlier)
	})
}

// isTooLate tells a registration that comes after the router's patterns were taken.
func isTooLate(registration, taken *outline.Expr) bool {
	return registration.File == taken.File && registration.Func == taken.Func && registration.Line > taken.Line
}

// noteHidden finds the patterns of a list that are never tried. Django takes the first whose path fits, whatever the method.
func (d *django) noteHidden(list evaluate.Value) {
	var earlier [][]string
	for _, item := range list.Items {
		pattern := d.Only(item, list.Env)
		if pattern.Expr != item || !strings.HasPrefix(pattern.Made(), "django.") || d.includes(pattern) {
			continue
		}
		routes := d.Texts(pattern.Arg(0, "route", "regex"), pattern.Env)
		if len(routes) > 1 || strings.Contains(routes[0], evaluate.Gap) {
			continue
		}
		segments := strings.Split(routes[0], "/")
		if pattern.Origin.Name() != "path" { // An expression is compared only with its like.
			segments = []string{evaluate.Gap, routes[0]}
		}
		d.hidden[item] = slices.ContainsFunc(earlier, func(other []string) bool { return slices.EqualFunc(other, segments, takesSegment) })
		earlier = append(earlier, segments)
	}
}

var (
	converter = lazy.Regexp(`^<(?:(\w+):)?\w+>$`)
	slug      = lazy.Regexp(`^[\w-]+$`)
)

// takesSegment reports whether one segment of a path takes all that another does.
func takesSegment(first, second string) bool {
	own, other := converter().FindStringSubmatch(first), converter().FindStringSubmatch(second)
	switch {
	case own == nil || second == "" || second == evaluate.Gap:
		return first == second
	case other != nil: // A project's own converter may refuse a value at one time and take it at another.
		return own[1] == other[1] && text.OneOf(own[1], "int", "slug", "uuid", "path") ||
			text.OneOf(own[1], "", "str") && text.OneOf(other[1], "", "str", "int", "slug", "uuid")
	}
	return text.OneOf(own[1], "", "str", "slug") && slug().MatchString(second)
}

var parameterName = lazy.Regexp(`\w+>`)

// claim doubts a pattern whose whole path one in another list has too. Which of the lists count may depend on settings.
func (d *django) claim(at place, site *outline.Expr, isExact bool) Doubt {
	if !isExact || strings.Contains(at.prefix, evaluate.Gap) {
		return Certain
	}
	at.prefix = parameterName().ReplaceAllString(at.prefix, ">")
	if d.first[at] = cmp.Or(d.first[at], site); d.first[at] != site {
		return Shadowed
	}
	return Certain
}
