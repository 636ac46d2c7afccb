package parity

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// call is a request that a client makes to what may be this code base's server.
type call struct {
	method string
	path   pattern
	// base names a host, or a base URL whose text is not known. It is empty for the page's own origin.
	base string
	// floating says that the base may add to the path.
	floating bool
	// doubt says why the path is not known, if it is not.
	doubt string
	// unsure says that the call may never be made with this path.
	unsure bool
	// hasWordGap says that a part known only at run time may be a word and not an id.
	hasWordGap bool
	presumed   bool
	at         *pb.Location
	bodies     bodies
}

func (c *call) String() string { return strings.TrimSpace(c.method + " " + c.path.String()) }

func findCalls(ctx context.Context, p *program) (calls []*call) {
	p.eachCall(ctx, func(site *expr) {
		if p.requestAt(site) == nil {
			return
		}
		p.explore(site, func(speller *expr) (awaitsPath bool, keep func()) {
			sent := cmp.Or(p.requestAt(site), &request{})
			var found []*call
			for _, url := range sent.urls {
				c, awaits := p.readURL(url)
				if awaitsPath = awaitsPath || awaits; c != nil && (c.doubt == "" || !site.file.generated && !sent.presumed) {
					c.at, c.presumed = speller.file.at(speller.line), sent.presumed
					if c.doubt != "" && c.path.literals() == 0 && !site.file.isScript() {
						c.at = site.file.at(site.line) // Its callers only hand on a URL from outside.
					}
					found = append(found, c)
				}
			}
			return awaitsPath, func() {
				for _, c := range found {
					c.bodies = bodies{p.shapeOfValue(sent.body, 0), p.expected(site, speller)}
					calls = append(calls, c.withMethods(sent.methods, len(found))...)
				}
			}
		})
	})
	return distinct(calls)
}

func (c *call) withMethods(methods []string, paths int) (calls []*call) {
	if len(methods) == 0 {
		return []*call{c}
	}
	for _, method := range methods {
		each := *c
		// One condition may choose both the method and the path.
		each.method, each.unsure = method, c.unsure || len(methods) > 1 && paths > 1
		calls = append(calls, &each)
	}
	return calls
}

// distinct orders calls by place, and keeps the best reading of each.
func distinct(calls []*call) []*call {
	rank := func(c *call) int { return len(c.doubt) + map[bool]int{true: 1}[c.presumed] }
	byPlace := func(a, b *call) int {
		return cmp.Or(strings.Compare(a.at.GetPath(), b.at.GetPath()), cmp.Compare(a.at.GetLine(), b.at.GetLine()))
	}
	slices.SortStableFunc(calls, func(a, b *call) int {
		return cmp.Or(byPlace(a, b), rank(a)-rank(b), strings.Compare(a.String(), b.String()))
	})
	var kept []*call
	for _, c := range calls {
		if last := len(kept) - 1; last < 0 || byPlace(kept[last], c) != 0 || c.doubt == "" && rank(c) == rank(kept[last]) && c.String() != kept[last].String() {
			kept = append(kept, c)
		}
	}
	return kept
}

// readURL gives the call that a URL stands for, or nil for one to another host.
// It asks for the callers that would fill its gaps, and says if they spell out the path.
func (p *program) readURL(url spelling) (c *call, awaitsPath bool) {
	text, _, _ := strings.Cut(url.text, "?")
	text, _, _ = strings.Cut(text, "#")
	c, gaps := &call{unsure: url.unsure}, url.gaps
	if origin := originPattern().FindStringSubmatch(text); origin != nil {
		if !strings.HasSuffix(origin[1], gap) || !strings.Contains(text[len(origin[0]):], "/") && len(origin[1]) > 1 && !strings.HasSuffix(origin[1], ":"+gap) {
			origin[0] = strings.TrimSuffix(origin[0], gap)
		}
		if c.base = strings.TrimSuffix(origin[1], gap); isOtherHost(c.base) {
			return nil, false
		}
		c.base, text, gaps = cmp.Or(c.base, "host"), text[len(origin[0]):], gaps[strings.Count(origin[0], gap):]
	} else if strings.HasPrefix(text, "data:") || strings.HasPrefix(text, "blob:") {
		return nil, false
	} else if strings.HasPrefix(text, gap) && len(text) > 1 {
		p.want(gaps[0])
		c.base, c.floating, text, gaps = cmp.Or(gaps[0].name(), "base"), true, text[1:], gaps[1:]
	}
	segments := strings.Split(text, "/")
	for i, segment := range segments {
		own := gaps[:strings.Count(segment, gap)]
		gaps = gaps[len(own):]
		if len(own) > 0 && p.readGap(c, &segment, own[len(own)-1], i == 0, i == len(segments)-1) {
			p.want(own...)
			awaitsPath = true
		}
		if strings.ContainsAny(segment, "{"+gap) || strings.HasPrefix(segment, ":") {
			segment = anySegment
		}
		if segment != "" && segment != "." && segment != ".." {
			c.path = append(c.path, segment)
		}
	}
	if c.path.literals() == 0 && (len(c.path) > 0 || c.floating || text == "") {
		c.doubt = "its URL is known only at run time"
	}
	return c, awaitsPath
}

// readGap judges a segment that is partly unknown, and reports whether more than an id may stand there.
func (p *program) readGap(c *call, segment *string, v value, isFirst, isLast bool) bool {
	name := strings.ToLower(v.name())
	if v.kind == invoke && len(v.items) > 0 && containsAny(name, "encode", "escape", "quote", "itoa", "format") {
		name = strings.ToLower(v.items[0].name())
	}
	word, isGlued := strings.CutSuffix(*segment, gap)
	isGlued = isGlued && word != "" && !strings.ContainsAny(word[len(word)-1:], "-_.:@=")
	switch {
	case isGlued && isLast && (containsAny(name, "query", "qs", "param", "search", "filter") || v.receiver() != nil && v.receiver().made() == "URLSearchParams"):
		*segment = word
		return false
	case isGlued && isLast, isFirst, containsAny(name, "path", "url", "uri", "endpoint", "route") && !strings.HasSuffix(name, "id"):
		c.doubt = "a part of its path is known only at run time"
		return true
	case strings.HasSuffix(name, "id") || containsAny(name, "name", "slug", "token", "code", "email", "key", "number"):
		return false
	}
	c.hasWordGap = true
	return containsAny(name, "resource", "collection", "action", "entity", "kind", "type")
}

// isOtherHost tells a host with a public name. A bare name may be a container of this project.
func isOtherHost(authority string) bool {
	host := authority
	if name, _, err := net.SplitHostPort(authority); err == nil {
		host = name
	}
	if ip := net.ParseIP(host); ip != nil {
		return !ip.IsLoopback() && !ip.IsUnspecified()
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost")
}
