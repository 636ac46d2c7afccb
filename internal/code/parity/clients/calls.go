// Package clients finds the HTTP requests that a program sends.
package clients

import (
	"cmp"
	"context"
	"net"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/code/parity/shapes"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Call is a request that a client makes to what may be this code base's server.
type Call struct {
	Method string
	Path   routing.Pattern
	// Base names a host, or a base URL whose text is not known. It is empty for the page's own origin.
	Base string
	// Floating says that the base may add to the path.
	Floating bool
	// Doubt says why the path is not known, if it is not.
	Doubt string
	// Unsure says that the call may never be made with this path.
	Unsure bool
	// HasWordGap says that a part known only at run time may be a word and not an id.
	HasWordGap bool
	// NamesFile says that the path ends in an extension.
	NamesFile bool
	Presumed  bool
	At        *pb.Location
	Bodies    shapes.Bodies
}

func (c *Call) String() string { return strings.TrimSpace(c.Method + " " + c.Path.String()) }

// reader reads the calls of a program.
type reader struct{ *evaluate.Program }

// Find gives the calls in the order of their places. The routes must have been found first.
func Find(ctx context.Context, linked *evaluate.Program) (calls []*Call) {
	p := reader{linked}
	p.EachCall(ctx, func(site *outline.Expr) {
		if p.requestAt(site) == nil {
			return
		}
		p.Explore(site, func(speller *outline.Expr) (awaitsPath bool, keep func()) {
			sent := cmp.Or(p.requestAt(site), &request{})
			var found []*Call
			for _, url := range sent.urls {
				c, awaits := p.readURL(url)
				awaitsPath = awaitsPath || awaits
				if c != nil && (c.Doubt == "" || !site.File.Generated && !sent.presumed) {
					c.At, c.Presumed = speller.At(), sent.presumed
					if c.Doubt != "" && c.Path.Literals() == 0 && !site.File.IsScript() {
						c.At = site.At() // Its callers only hand on a URL from outside.
					}
					found = append(found, c)
				}
			}
			return awaitsPath, func() {
				for _, c := range found {
					c.Bodies = shapes.Bodies{Request: shapes.OfValue(p.Program, sent.body, 0), Response: p.expected(site, speller)}
					calls = append(calls, c.withMethods(sent.methods, len(found))...)
				}
			}
		})
	})
	return distinct(calls)
}

func (c *Call) withMethods(methods []string, paths int) (calls []*Call) {
	if len(methods) == 0 {
		return []*Call{c}
	}
	for _, method := range methods {
		each := *c
		// One condition may choose both the method and the path.
		each.Method, each.Unsure = method, c.Unsure || len(methods) > 1 && paths > 1
		calls = append(calls, &each)
	}
	return calls
}

// distinct orders calls by place, and keeps the best reading of each.
func distinct(calls []*Call) []*Call {
	rank := func(c *Call) int {
		if c.Presumed {
			return len(c.Doubt) + 1
		}
		return len(c.Doubt)
	}
	byPlace := func(a, b *Call) int {
		return cmp.Or(strings.Compare(a.At.GetPath(), b.At.GetPath()), cmp.Compare(a.At.GetLine(), b.At.GetLine()))
	}
	slices.SortStableFunc(calls, func(a, b *Call) int {
		return cmp.Or(byPlace(a, b), rank(a)-rank(b), strings.Compare(a.String(), b.String()))
	})
	var kept []*Call
	for _, c := range calls {
		if last := len(kept) - 1; last < 0 || byPlace(kept[last], c) != 0 ||
			c.Doubt == "" && rank(c) == rank(kept[last]) && c.String() != kept[last].String() {
			kept = append(kept, c)
		}
	}
	return kept
}

// readURL gives the call that a URL stands for, or nil for one to another host.
// It asks for the callers that would fill its gaps, and says if they spell out the path.
func (p reader) readURL(url evaluate.Spelling) (c *Call, awaitsPath bool) {
	text, _, _ := strings.Cut(url.Text, "?")
	text, _, _ = strings.Cut(text, "#")
	c, gaps := &Call{Unsure: url.Unsure}, url.Gaps
	if origin := evaluate.OriginPattern().FindStringSubmatch(text); origin != nil {
		if !strings.HasSuffix(origin[1], evaluate.Gap) ||
			!strings.Contains(text[len(origin[0]):], "/") && len(origin[1]) > 1 && !strings.HasSuffix(origin[1], ":"+evaluate.Gap) {
			origin[0] = strings.TrimSuffix(origin[0], evaluate.Gap)
		}
		if c.Base = strings.TrimSuffix(origin[1], evaluate.Gap); IsOtherHost(c.Base) {
			return nil, false
		}
		c.Base, text, gaps = cmp.Or(c.Base, "host"), text[len(origin[0]):], gaps[strings.Count(origin[0], evaluate.Gap):]
	} else if strings.HasPrefix(text, "data:") || strings.HasPrefix(text, "blob:") {
		return nil, false
	} else if strings.HasPrefix(text, evaluate.Gap) && len(text) > 1 {
		p.Want(gaps[0])
		c.Base, c.Floating, text, gaps = cmp.Or(gaps[0].Name(), "base"), true, text[1:], gaps[1:]
	}
	segments := strings.Split(text, "/")
	c.NamesFile = path.Ext(text) != ""
	for i, segment := range segments {
		own := gaps[:strings.Count(segment, evaluate.Gap)]
		gaps = gaps[len(own):]
		if len(own) > 0 && p.readGap(c, &segment, own[len(own)-1], i == 0, i == len(segments)-1) {
			p.Want(own...)
			awaitsPath = true
		}
		if strings.ContainsAny(segment, "{"+evaluate.Gap) || strings.HasPrefix(segment, ":") {
			segment = routing.AnySegment
		}
		if segment != "" && segment != "." && segment != ".." {
			c.Path = append(c.Path, segment)
		}
	}
	if c.Path.Literals() == 0 && (len(c.Path) > 0 || c.Floating || text == "") {
		c.Doubt = "its URL is known only at run time"
	}
	return c, awaitsPath
}

// readGap judges a segment that is partly unknown, and reports whether more than an id may stand there.
func (p reader) readGap(c *Call, segment *string, v evaluate.Value, isFirst, isLast bool) bool {
	name := strings.ToLower(v.Name())
	if v.Kind == outline.Invoke && len(v.Items) > 0 && text.ContainsAny(name, "encode", "escape", "quote", "itoa", "format") {
		name = strings.ToLower(v.Items[0].Name())
	}
	word, isGlued := strings.CutSuffix(*segment, evaluate.Gap)
	isGlued = isGlued && word != "" && !strings.ContainsAny(word[len(word)-1:], "-_.:@=")
	switch {
	case isGlued && isLast && (text.ContainsAny(name, "query", "qs", "param", "search", "filter") ||
		v.Receiver() != nil && v.Receiver().Made() == "URLSearchParams"):
		*segment = word
		return false
	case isGlued && isLast, isFirst, text.ContainsAny(name, "path", "url", "uri", "endpoint", "route") && !strings.HasSuffix(name, "id"):
		c.Doubt = "a part of its path is known only at run time"
		return true
	case strings.HasSuffix(name, "id") || text.ContainsAny(name, "name", "slug", "token", "code", "email", "key", "number"):
		return false
	}
	c.HasWordGap = true
	return text.ContainsAny(name, "resource", "collection", "action", "entity", "kind", "type")
}

// IsOtherHost tells a host with a public name. A bare name may be a container of this project.
func IsOtherHost(authority string) bool {
	host := authority
	if name, _, err := net.SplitHostPort(authority); err == nil {
		host = name
	}
	if ip := net.ParseIP(host); ip != nil {
		return !ip.IsLoopback() && !ip.IsUnspecified()
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost")
}

// expected gives the type that a client declares for the response to a call.
// The speller is the call that names the path: the same one, or its wrapper's.
func (p reader) expected(site, speller *outline.Expr) *shapes.Shape {
	switch {
	case site.File.Generated || site.File.Language == syntax.Python:
		return nil
	case speller.Type != nil:
		return shapes.OfType(p.Program, speller.Type, 0)
	case site != speller:
		return nil
	case site.File.Language == syntax.Go && site.Func != nil:
		if slices.ContainsFunc(site.Func.Calls, func(other *outline.Expr) bool { return other != site && p.requestAt(other) != nil }) {
			return nil
		}
		return shapes.Decoded(p.Program, site.Func)
	}
	casts := site.File.Casts
	if site.Func != nil {
		casts = site.Func.Casts
	}
	for _, c := range casts {
		v := p.Value(c.Of)
		if v.Kind == outline.Invoke && v.Origin.Name() == "json" {
			v = *v.Origin
		}
		if v.Kind == outline.Selector && text.OneOf(v.Text, "json", "data") && v.Origin.Expr == site {
			return shapes.OfType(p.Program, c.Type, 0)
		}
	}
	return nil
}
