package parity

import (
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// judgeCalls reports on each call, and counts those whose destination could be told.
func (j *judge) judgeCalls(calls []*call) (resolved, total int) {
	reached, answered := map[*call][]*route{}, map[string]bool{}
	for _, c := range calls {
		if c.doubt == "" {
			reached[c] = j.served.reach(c, j.proxied)
			answered[where(c.at)] = answered[where(c.at)] || serving(reached[c], c.method) != nil
		}
	}
	own := ownBases(calls, reached)
	for _, c := range calls {
		r := serving(reached[c], c.method)
		if r == nil && (c.unsure && answered[where(c.at)] || c.presumed && !own[c.base]) {
			continue
		}
		total++
		if doubt := j.doubtOf(c, own, reached[c]); r == nil && doubt != "" {
			j.report(unresolved, c, "The call was not judged: "+doubt+".", "")
			for _, possible := range j.possible(c) {
				j.called[possible.method+where(possible.at)] = true
			}
			continue
		}
		resolved++
		switch {
		case r != nil:
			j.noteCalled(c, r, reached[c])
		case reached[c] != nil:
			j.report(wrongMethod, c, fmt.Sprintf("The client calls %s, and the path takes only %s (%s).", c, methodsOf(reached[c]), where(reached[c][0].at)),
				"Use the route's method, or add a route for this one.")
		default:
			j.report(noRoute, c, fmt.Sprintf("The client calls %s, and no route serves it.", c), "Add the route, or mend the path."+j.suggest(c.path))
		}
	}
	return resolved, total
}

func (j *judge) noteCalled(c *call, best *route, reached []*route) {
	for _, r := range reached {
		if slices.Equal(r.path, best.path) && r.accepts(c.method) {
			j.called[r.method+where(r.at)] = true
		}
	}
	if c.method != "" && best.method != "" {
		j.compare(c.String(), c.at, side{"the client", c.bodies}, side{"the server", best.bodies()}, best.at)
	}
}

// possible gives the routes that a call may mean, where a word of its path is chosen at run time.
func (j *judge) possible(c *call) []*route {
	if !c.hasWordGap || c.doubt != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.served.routes), func(r *route) bool { return !r.accepts(c.method) || !r.takes(c.path, c.floating, true) })
}

// doubtOf says why a call that no route answers may yet be right.
func (j *judge) doubtOf(c *call, own map[string]bool, reached []*route) string {
	switch {
	case c.doubt != "":
		return c.doubt
	case !own[c.base]:
		return fmt.Sprintf("its base URL, %s, may be another server's", strings.ReplaceAll(c.base, gap, ""))
	case len(j.possible(c)) > 0:
		return "which route it means is known only at run time"
	case reached == nil && (len(c.path) == 0 || path.Ext(c.path.String()) != ""):
		return "it may fetch a static file"
	}
	if hidden := j.hiding(c.path, c.floating); hidden != nil {
		return "it may lead to the routes at " + where(hidden.at) + ", which could not be read"
	}
	return ""
}

func (j *judge) report(rule check.Rule, c *call, message, remedy string) {
	j.pass.Report(rule, &pb.Finding{Message: message, Remedy: remedy, Subjects: []string{c.String()}, Location: c.at})
}

func methodsOf(routes []*route) string {
	var methods []string
	for _, r := range routes {
		methods = append(methods, r.method)
	}
	slices.Sort(methods)
	return strings.Join(slices.Compact(methods), ", ")
}
