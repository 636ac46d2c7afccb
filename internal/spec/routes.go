package spec

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/infer"
)

const (
	routeMethod = `(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|` + infer.OtherMethods + `)`
	routePath   = `/[\w{:<][\w.~:/{}<>-]*`
)

var (
	// spelledRoute captures a method and a path.
	spelledRoute = lazy.Regexp(`\b(` + routeMethod + ")`?:? +(?:(?:requests? )?to )?`?(" + routePath + `)`)
	openingRoute = lazy.Regexp("^`?" + routeMethod + "`? +`?/")
	methodCell   = lazy.Regexp("^`?" + routeMethod + "(?:[`,/ ]+" + routeMethod + ")*`?$")
	pathCell     = lazy.Regexp("^`?" + routePath + `\S*$`)
	// sampleValue is a segment such as 42 or ord-123, which stands for a parameter that the spec does not name.
	sampleValue = lazy.Regexp(`/(?:\d+|\w+[-_]\d+|[a-z]*\d{3,}\w*|[0-9a-f-]{32,})(?:/|$)`)
)

// joinRouteCells makes "GET /docks | Lists docks" of a row that has the method and the path in two cells.
func joinRouteCells(row string) string {
	if !strings.Contains(row, " | ") {
		return row
	}
	var method, path string
	var rest []string
	for cell := range strings.SplitSeq(row, " | ") {
		switch {
		case method == "" && methodCell().MatchString(cell):
			method = strings.ReplaceAll(cell, "`", "")
		case path == "" && pathCell().MatchString(cell):
			path = strings.ReplaceAll(cell, "`", "")
		default:
			rest = append(rest, cell)
		}
	}
	if method == "" || path == "" {
		return row
	}
	return strings.Join(append([]string{method + " " + path}, rest...), " | ")
}

// routeSet holds methods with their paths, whatever the parameters are called.
type routeSet map[string]bool

var pathParameter = lazy.Regexp(`/[{:<][^/]*`)

// addAll adds the routes of a text, and reports whether one was new.
func (s routeSet) addAll(text string) (added bool) {
	if !strings.Contains(text, "/") {
		return false
	}
	for _, match := range spelledRoute().FindAllStringSubmatch(text, -1) {
		path := strings.TrimRight(match[2], ".:/")
		if route := match[1] + pathParameter().ReplaceAllString(path, "/{}"); !s[route] && !sampleValue().MatchString(path) {
			s[route], added = true, true
		}
	}
	return added
}
