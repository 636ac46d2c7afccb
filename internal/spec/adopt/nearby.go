package adopt

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

var (
	taskBox = lazy.Regexp(`^[-*+] \[.?\]`)
	number  = lazy.Regexp(`\b[2-5]\d\d\b`)
	// A number is a status if a word before it says so, if it opens an item or a cell, or if its phrase follows.
	statusLead = lazy.Regexp(`(?i)(?:(?:status(?: code)?|returns?|returning|respon\w+(?: with)?|respuesta|resposta|errors?|success|` +
		`http(?:/[\d.]+)?|レスポンス|响应|返回|→|->|=>)[ :("]*|^[-*+# ]*|\| *|\b[2-5]\d\d(?: [A-Za-z ]{2,22})?(?:,| or| and| ?/) *)$`)
	quantity   = lazy.Regexp(`(?i)^(?:[+%]|[.,-]\d| ?(?:ms|chars?|characters|items|rows|records|results|users|requests|[km]b|px)\b)`)
	queryTitle = lazy.Regexp(`(?i)query[ -]?(?:param|string)\w*|^\W*query\W*(?::|$)|クエリ|查询参数|parámetros de consulta`)
	firstName  = lazy.Regexp(`^(?:[-*+]|\|) *\??([a-z_][\w.]*) *(?:[|:(=?–—-]|$)`)
	listedName = lazy.Regexp(`(?:^|,) *\??([a-z_]\w*) *(?:$|,)`)
	aside      = lazy.Regexp(`\([^)]*\)`)
	bearer     = lazy.Regexp(`(?i)authorization"?:? +"?bearer|auth\w* *: *(?:required \W*)?(?:bearer|jwt)`)
)

// describe reads a route's statuses, query parameters and credential from what stands near it.
func (r *Route) describe(mentions []*mention) {
	for _, m := range mentions {
		if m.mark != nil {
			continue
		}
		r.addQuery(m.query...)
		if m.form == called {
			continue // A caller may send a token that is not needed, and a comment's status may be any command's.
		}
		lines := []string{m.said}
		for _, l := range m.nearby {
			lines = append(lines, l.text)
			r.readQuery(l)
		}
		// The first place that gives a success has the say. Tasks and tests often name the statuses of other calls too.
		hadSuccess := slices.ContainsFunc(r.Statuses, func(status int) bool { return status < http.StatusBadRequest })
		for _, said := range lines {
			r.NeedsToken = r.NeedsToken || m.isDefinition && bearer().MatchString(said)
			for _, status := range statusesIn(said) {
				if !slices.Contains(r.Statuses, status) && (status >= http.StatusBadRequest || !hadSuccess) {
					r.Statuses = append(r.Statuses, status)
				}
			}
		}
	}
}

func statusesIn(said string) (statuses []int) {
	const reach = 40
	for _, at := range number().FindAllStringIndex(said, -1) {
		status, _ := strconv.Atoi(said[at[0]:at[1]])
		phrase, after := strings.ToLower(http.StatusText(status)), strings.ToLower(said[at[1]:])
		isLed := statusLead().MatchString(said[:at[0]][max(at[0]-reach, 0):]) && !quantity().MatchString(after)
		if phrase != "" && (isLed || strings.HasPrefix(strings.TrimLeft(after, " (:-"), phrase)) {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// readQuery takes the names on a line such as "Query: page, size", and of the items and rows under such a title.
func (r *Route) readQuery(l *line) {
	if title := queryTitle().FindStringIndex(l.text); title != nil && !l.inCode {
		for name := range strings.SplitSeq(aside().ReplaceAllString(strings.TrimLeft(l.text[title[1]:], ": "), ""), ",") {
			if match := listedName().FindStringSubmatch(name); match != nil && match[1] != "none" {
				r.addQuery(match[1])
			}
		}
		return
	}
	match := firstName().FindStringSubmatch(l.text)
	if match != nil && l.parent != nil && queryTitle().MatchString(l.parent.text) && !text.OneOf(match[1], "none", "parameter", "param") {
		r.addQuery(match[1])
	}
}

func (r *Route) addQuery(names ...string) {
	for _, name := range names {
		if !slices.Contains(r.Query, name) {
			r.Query = append(r.Query, name)
		}
	}
}
