package adopt

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// omission gives the place that keeps a route out of the contract, or nil.
func (g *group) omission(groups []*group) (*mention, *mark) {
	first := g.mentions[0]
	isDeclared := slices.ContainsFunc(g.mentions, func(m *mention) bool {
		return m.mark == nil && (m.isDefinition && m.page.declares() || isTask(m.line))
	})
	veto := lists.Find(g.mentions, func(m *mention) bool {
		return m.mark == ignored || m.mark != nil && m.mark.isVeto && (!isDeclared || m.isDefinition && m.page.declares() && !first.isDefinition)
	})
	switch {
	case veto != nil:
		return veto, veto.mark
	case g.isAtRoot(groups):
	case g.abbreviates(groups):
		return first, abbreviated
	case first.mark != nil:
		return first, first.mark
	case !text.OneOf(g.method, http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodHead,
		http.MethodOptions):
		return first, unsupported
	case isFragment(g):
		return first, unmounted
	}
	return nil, nil
}

// isFragment tells "PUT /:id" and "POST /", which are written from a router's point of view.
func isFragment(g *group) bool {
	isTitle := g.mentions[0].isTitle
	return len(g.segments) == 0 && (g.method != http.MethodGet || !isTitle) || len(g.segments) > 0 && isID(g.segments[0]) && !isTitle
}

// isAtRoot tells a task's "GET /" or "GET /{id}" that means what it says: no other route is written from a router's point of view.
func (g *group) isAtRoot(groups []*group) bool {
	return g.method == http.MethodGet && len(g.segments) <= 1 && g.mentions[0].mark == nil && isFragment(g) &&
		slices.ContainsFunc(g.mentions, func(m *mention) bool { return m.isToBuild }) &&
		!slices.ContainsFunc(groups, func(other *group) bool { return other.method != http.MethodGet && isFragment(other) })
}

func isID(segment string) bool { return isParameter(segment) && english.NameOf(segment).Head() == "id" }

// abbreviates reports whether a route that is not declared may stand for others: as the end of their paths, or as "/orders/pay/cancel".
func (g *group) abbreviates(groups []*group) bool {
	last := len(g.segments) - 1
	has := func(segments ...string) bool {
		return slices.ContainsFunc(groups, func(other *group) bool {
			return other.method == g.method && slices.EqualFunc(other.segments, segments, isSameSegment)
		})
	}
	// "POST/PUT/DELETE /orders" means the item for some of its methods.
	if !slices.ContainsFunc(g.mentions, func(m *mention) bool { return !m.sharesPath }) && g.method != http.MethodGet &&
		g.method != http.MethodPost && has(append(slices.Clone(g.segments), sample)...) {
		return true
	}
	if g.mentions[0].isTitle {
		return false
	}
	if isFragment(g) || g.mentions[0].form == coded {
		return slices.ContainsFunc(groups, func(other *group) bool {
			return other != g && other.method == g.method && !isFragment(other) &&
				(last < 0 || strings.HasSuffix(infer.Shape(join(other.segments)), infer.Shape(join(g.segments))))
		})
	}
	return last > 1 && !isParameter(g.segments[last]) && !isParameter(g.segments[last-1]) && has(g.segments[:last]...) &&
		has(append(slices.Clone(g.segments[:last-1]), g.segments[last])...)
}

// declares reports whether a page is there to describe the API.
func (p *page) declares() bool {
	label := strings.ToLower(Label(p.path))
	return label == "design.md" || strings.HasPrefix(label, Folder+"/")
}

// isTask reports whether a line is an item with a box, or a detail of one.
func isTask(l *line) bool {
	return l != nil && l.level == 0 && (taskBox().MatchString(l.text) || isTask(l.parent))
}
