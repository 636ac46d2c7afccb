package proof

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/syntax"
)

// operation is an endpoint, or a function of a library, with the code that it may run.
type operation struct {
	// endpoint is nil for a function.
	endpoint *parity.Endpoint
	name     string
	// handler is nil if it was not found.
	handler *unit
	work    []*unit
	reach   map[*unit]bool
	// words holds the stems of its path and of its handler's name. segments holds the fixed parts of its path.
	words, segments []string
	method          string
}

func (c *code) readOperations(server *parity.Server) (all []*operation) {
	if server == nil {
		return nil
	}
	handlers := map[*unit]bool{}
	for _, endpoint := range server.Endpoints {
		o := &operation{endpoint: endpoint, name: endpoint.Route}
		method, path, _ := strings.Cut(endpoint.Route, "/")
		o.method = strings.ToLower(strings.TrimSpace(method))
		o.segments = lists.Filter(strings.Split(path, "/"), func(part string) bool { return part != "" && !strings.ContainsAny(part, "{:<*") })
		for _, callee := range server.Work(endpoint) {
			if u := c.functionAt(callee.At.GetPath(), int(callee.At.GetLine())); u != nil {
				o.work = append(o.work, u)
			}
		}
		if o.handler = c.handlerOf(o); o.handler != nil {
			handlers[o.handler], o.words = true, slices.Clone(c.of(o.handler.name))
		}
		o.words, all = append(o.words, c.of(strings.Join(o.segments, " "))...), append(all, o)
	}
	for _, o := range all {
		at := o.endpoint.At
		c.spread(o, handlers, c.tokensOn(at.GetPath(), int(at.GetLine()), int(at.GetLine())), at.GetPath())
	}
	return all
}

func (c *code) functionAt(path string, line int) *unit {
	return lists.Find(c.units[path], func(u *unit) bool { return u.isFunction && u.firstLine <= line && line <= u.line })
}

// handlerOf prefers a function that is written into the route or named last in it, since the reader of routes may have taken a wrapper.
func (c *code) handlerOf(o *operation) *unit {
	path, line := o.endpoint.At.GetPath(), int(o.endpoint.At.GetLine())
	names := namesIn(c.tokensOn(path, line, line))
	if len(o.work) > 0 && (o.work[0].name != "" || o.work[0].outer == nil || !slices.Contains(names, o.work[0].outer.name)) &&
		!c.wraps(o.work[0], path, line) {
		return o.work[0]
	}
	o.work = nil
	if inline := c.functionAt(path, line); inline != nil {
		return inline
	}
	for _, name := range slices.Backward(names) {
		if found := lists.Filter(nearest(c.named[name], path), func(u *unit) bool { return u.isFunction }); found != nil {
			return lists.Find(found, func(*unit) bool { return len(found) == 1 })
		}
	}
	return nil
}

// wraps reports whether a route calls a function with another one.
func (c *code) wraps(function *unit, path string, line int) bool {
	tokens := c.tokensOn(path, line, line)
	at := slices.IndexFunc(tokens, func(token syntax.Token) bool { return token.Text == function.name && token.Sort == syntax.Word })
	return at > 2 && !function.holds(line) && at+2 < len(tokens) && tokens[at+1].Text == "(" && tokens[at+2].Text != ")"
}

// spread finds what an operation may run. Calls through an interface are followed by name, short of other operations' handlers.
func (c *code) spread(o *operation, handlers map[*unit]bool, route []syntax.Token, path string) {
	const deepest = 6
	o.reach = map[*unit]bool{}
	var fresh []*unit
	var add func(u *unit)
	add = func(u *unit) {
		if u == nil || o.reach[u] || handlers[u] && u != o.handler && !slices.Contains(o.work, u) {
			return
		}
		o.reach[u], fresh = true, append(fresh, u)
		for _, inner := range lists.Filter(u.inner, func(inner *unit) bool { return inner.runsWithOuter }) {
			add(inner)
		}
	}
	follow := func(from *unit, tokens []syntax.Token, path string) {
		for _, name := range namesIn(tokens) {
			found := lists.Filter(c.named[name], func(u *unit) bool { return u != from && !handlers[u] && (u.isFunction || u.outer == nil) })
			if !slices.ContainsFunc(found, func(u *unit) bool { return slices.Contains(o.work, u) }) && (from != nil || !isMethod(name)) {
				for _, u := range nearest(found, path) {
					add(u)
				}
			}
		}
	}
	for _, u := range append([]*unit{o.handler}, o.work...) {
		add(u)
	}
	follow(nil, route, path)
	for range deepest {
		callers := fresh
		fresh = nil
		for _, u := range callers {
			follow(u, u.tokens, u.path)
		}
	}
}

func isMethod(name string) bool {
	return text.OneOf(strings.ToLower(name), "get", "post", "put", "patch", "delete")
}

// reaches reports whether a site lies in what the operation may run, or in its route.
func (o *operation) reaches(s *site) bool {
	return o.reach[s.unit] || o.isRoutedAt(s)
}

func (o *operation) isRoutedAt(s *site) bool {
	return o.endpoint != nil && o.endpoint.At.GetPath() == s.path && int(o.endpoint.At.GetLine()) == s.Line
}

// isCalledBy reports whether a test's code spells out the operation's path, or names its function.
func (o *operation) isCalledBy(tokens []syntax.Token) bool {
	if o.endpoint == nil || o.segments == nil {
		return o.handler != nil && slices.Contains(namesIn(tokens), o.handler.name)
	}
	return slices.ContainsFunc(tokens, func(token syntax.Token) bool {
		return token.Sort == syntax.Quoted && strings.Contains(token.Text, "/"+o.segments[len(o.segments)-1])
	})
}
