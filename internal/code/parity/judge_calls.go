package parity

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity/clients"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/routing"
)

// judgeCalls reports on each call, counts those whose destination could be told, and gives the others.
func (j *judge) judgeCalls(calls []*clients.Call) (resolved, total int, unjudged []omission) {
	reached, answered := map[*clients.Call][]*routing.Route{}, map[string]bool{}
	for _, c := range calls {
		if c.Doubt == "" {
			reached[c] = j.reach(c)
			answered[where(c.At)] = answered[where(c.At)] || j.serving(c, reached[c]).Route != nil
		}
	}
	own := ownBases(calls, reached)
	for _, c := range calls {
		match := j.serving(c, reached[c])
		r, item := match.Route, callItem(c)
		if r == nil && (c.Unsure && answered[where(c.At)] || c.Presumed && !own[c.Base]) {
			continue
		}
		total++
		if doubt := j.doubtOf(c, own, reached[c]); r == nil && doubt != "" {
			j.report(unresolved, c, "The call was not judged: "+doubt+".", "")
			for _, possible := range j.possible(c) {
				j.called[routeKey(possible)] = true
			}
			if j.code.InScope(c.At.GetPath()) {
				unjudged = append(unjudged, omission{item: item, reason: pb.Reason_REASON_UNRESOLVED, cause: doubt})
			}
			continue
		}
		if r != nil && !match.IsCertain() {
			j.called[routeKey(r)] = true
			unjudged = append(unjudged, doubted(item, match))
			continue
		}
		resolved++
		switch {
		case r != nil:
			j.noteCalled(c, r, reached[c])
		case reached[c] != nil:
			j.report(wrongMethod, c, fmt.Sprintf("The client calls %s, and the path takes only %s (%s).",
				c, methodsOf(reached[c]), where(reached[c][0].At)),
				"Use the route's method, or add a route for this one.")
		default:
			j.report(noRoute, c, fmt.Sprintf("The client calls %s, and no route serves it.", c),
				"Add the route, or mend the path."+j.suggest(c.Path))
		}
	}
	return resolved, total, unjudged
}

func (j *judge) serving(c *clients.Call, reached []*routing.Route) routing.Match {
	path := c.Path
	// A development proxy may have taken the start off.
	for _, prefix := range j.proxied {
		if rest, isProxied := strings.CutPrefix(path.String(), prefix+"/"); isProxied && j.served.At(path, c.Floating) == nil {
			return routing.Serving(reached, routing.Request{Method: c.Method, Path: strings.Split(rest, "/"), OpenStart: true})
		}
	}
	return routing.Serving(reached, routing.Request{Method: c.Method, Path: path, OpenStart: c.Floating})
}

func callItem(c *clients.Call) check.Item {
	if c.Doubt != "" && c.Path.Literals() == 0 {
		return operationItem("the call at "+where(c.At), c.At)
	}
	return operationItem("the call "+c.String(), c.At)
}

func (j *judge) noteCalled(c *clients.Call, best *routing.Route, reached []*routing.Route) {
	if key := fmt.Sprint(c, c.Floating); !j.noted[key] {
		j.noted[key] = true
		for _, r := range reached {
			if slices.Equal(r.Path, best.Path) && r.Accepts(c.Method) {
				j.called[routeKey(r)] = true
			}
		}
	}
	if c.Method != "" && best.Method != "" {
		j.compare(c.String(), c.At, side{"the client", c.Bodies}, side{"the server", best.Bodies()}, best.At, false)
	}
}

// possible gives the routes that a call may mean, where a word of its path is chosen at run time.
func (j *judge) possible(c *clients.Call) []*routing.Route {
	if !c.HasWordGap || c.Doubt != "" {
		return nil
	}
	return lists.Filter(j.served.Possible(c.Path, c.Floating), func(r *routing.Route) bool { return r.Accepts(c.Method) })
}

// doubtOf says why a call that no route answers may yet be right.
func (j *judge) doubtOf(c *clients.Call, own map[string]bool, reached []*routing.Route) string {
	switch {
	case c.Doubt != "":
		return c.Doubt
	case !own[c.Base]:
		return fmt.Sprintf("its base URL, %s, may be another server's", strings.ReplaceAll(c.Base, evaluate.Gap, ""))
	case len(j.possible(c)) > 0:
		return "which route it means is known only at run time"
	case reached == nil && (len(c.Path) == 0 || c.NamesFile):
		return "it may fetch a static file"
	}
	if hidden := j.server.Hiding(routing.Request{Method: c.Method, Path: c.Path, OpenStart: c.Floating}); hidden != nil {
		return "it may lead to the routes at " + where(hidden.At) + ", which could not be read"
	}
	return ""
}

func (j *judge) report(rule check.Rule, c *clients.Call, message, remedy string) {
	j.pass.Report(rule, &pb.Finding{Message: message, Remedy: remedy, Subjects: []string{c.String()}, Location: c.At})
}

func methodsOf(routes []*routing.Route) string {
	methods := lists.Map(routes, func(r *routing.Route) string { return r.Method })
	slices.Sort(methods)
	return strings.Join(slices.Compact(methods), ", ")
}

// reach gives the routes for a call's path, as it is or as a development proxy rewrites it.
func (j *judge) reach(c *clients.Call) []*routing.Route {
	found := j.served.At(c.Path, c.Floating)
	for _, prefix := range j.proxied {
		if rest, isProxied := strings.CutPrefix(c.Path.String(), prefix+"/"); isProxied && found == nil {
			found = j.served.At(strings.Split(rest, "/"), true)
		}
	}
	return found
}

// ownBases tells which base URLs lead to this server: those through which a
// fair share of the calls find a route, and the usual addresses of a server under development.
func ownBases(calls []*clients.Call, reached map[*clients.Call][]*routing.Route) map[string]bool {
	const share = 3
	total, found := map[string]int{}, map[string]int{}
	for _, c := range calls {
		if c.Doubt == "" {
			total[c.Base]++
			found[c.Base] += min(len(reached[c]), 1)
		}
	}
	own := map[string]bool{}
	for base, count := range total {
		host, port, _ := strings.Cut(base, ":")
		isUsual := text.OneOf(host, "localhost", "127.0.0.1") && text.OneOf(port, "", "3000", "3001", "4000", "5000", "8000", "8080")
		own[base] = base == "" || isUsual || found[base]*share >= count
	}
	return own
}
