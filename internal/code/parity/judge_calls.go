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
			reached[c] = j.reach(c)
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
	if key := fmt.Sprint(c, c.floating); !j.noted[key] {
		j.noted[key] = true
		for _, r := range reached {
			if slices.Equal(r.path, best.path) && r.accepts(c.method) {
				j.called[r.method+where(r.at)] = true
			}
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
	return slices.DeleteFunc(j.served.possible(c.path, c.floating), func(r *route) bool { return !r.accepts(c.method) })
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
	if hidden := j.server.hiding(c.path, c.floating); hidden != nil {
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

// reach gives the routes for a call's path, as it is or as a development proxy rewrites it.
func (j *judge) reach(c *call) []*route {
	found := j.served.at(c.path, c.floating)
	for _, prefix := range j.proxied {
		if rest, isProxied := strings.CutPrefix(c.path.String(), prefix+"/"); isProxied && found == nil {
			found = j.served.at(strings.Split(rest, "/"), true)
		}
	}
	return found
}

// ownBases tells which base URLs lead to this server: those through which a
// fair share of the calls find a route, and the usual addresses of a server under development.
func ownBases(calls []*call, reached map[*call][]*route) map[string]bool {
	const share = 3
	total, found := map[string]int{}, map[string]int{}
	for _, c := range calls {
		if c.doubt == "" {
			total[c.base]++
			found[c.base] += min(len(reached[c]), 1)
		}
	}
	own := map[string]bool{}
	for base, count := range total {
		host, port, _ := strings.Cut(base, ":")
		isUsual := oneOf(host, "localhost", "127.0.0.1") && oneOf(port, "", "3000", "3001", "4000", "5000", "8000", "8080")
		own[base] = base == "" || isUsual || found[base]*share >= count
	}
	return own
}
