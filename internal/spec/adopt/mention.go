package adopt

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

// mention is one place where a route is written.
type mention struct {
	address
	method string
	form   form
	page   *page
	line   *line
	// bare is its path before a stated base was put in front.
	bare []string
	// isDefinition says that the line is there to declare it: the route opens a heading, a row or an item.
	isDefinition bool
	// isTitle says that it is a heading or a row.
	isTitle bool
	// mark is why it may not be the feature's to build.
	mark *mark
	// nearby is what the page says of it.
	nearby []*line
	said   string
	// isAlone says that its line has no other path.
	isAlone bool
	// sharesPath says that it is one of several methods before a path.
	sharesPath bool
	// isToBuild says that a task has it made.
	isToBuild bool
}

func (m *mention) location() *pb.Location {
	return &pb.Location{Path: m.page.path, Line: int32(m.line.number)}
}

var building = lazy.Regexp(`(?i)\b(?:implement|add|create|expose) (?:the |an? )?(?:endpoint |route )?$`)

var opening = lazy.Regexp(`^[-*+|#>\d.)\[ ]*(?:(?i:endpoint|route|url|path) *: *)?$`)

func (p *page) mentions() (all []*mention) {
	p.pairFields()
	var known bases
	for i, l := range p.lines {
		known.read(l)
		for j, route := range l.routes {
			start, end := 0, len(l.text)
			if j > 0 {
				start = l.routes[j-1].end
			}
			if j+1 < len(l.routes) {
				end = l.routes[j+1].start
			}
			before, after := l.text[start:route.start], l.text[route.end:end]
			m := mention{form: route.form, page: p, line: l, said: before + " " + after, isAlone: len(l.routes) == 1}
			m.isDefinition = j == 0 && route.form == stated && (l.level > 0 || opening().MatchString(before))
			m.isTitle = m.isDefinition && (l.level > 0 || strings.HasPrefix(l.text, "|"))
			m.sharesPath, m.isToBuild = len(route.methods) > 1, isTask(l) && building().MatchString(before)
			if m.isAlone {
				m.nearby = p.about(i)
			}
			known.place(&m, route.written)
			m.mark = cmp.Or(markOf(&m, before, after), p.failure(i, &m, after), m.mark)
			for _, method := range route.methods {
				copied := m
				copied.method = method
				all = append(all, &copied)
			}
		}
	}
	return all
}

// about gives the lines that describe the route at an index: those under it, or the rest of a section that is about it alone.
func (p *page) about(index int) []*line {
	const most = 150
	l, rest := p.lines[index], p.lines[index+1:min(index+most, len(p.lines))]
	scope := l
	isField := opening().MatchString(l.text[:l.routes[0].start]) && l.routes[0].form == stated
	if section := l.section(); isField && l.level == 0 && section != nil && section.level > 1 {
		isOther := func(other *line) bool {
			return other != l && other.routes != nil && other.routes[0].form == stated && other.isUnder(section)
		}
		if !slices.ContainsFunc(p.lines[max(index-most, 0):index+1+len(rest)], isOther) {
			scope = section
		}
	}
	isOther := func(route found) bool { return route.form == stated && route.written != l.routes[0].written }
	end := slices.IndexFunc(rest, func(other *line) bool {
		return !other.isUnder(scope) || (other.level > 0 || l.level == 0) && slices.ContainsFunc(other.routes, isOther)
	})
	if end >= 0 {
		rest = rest[:end]
	}
	return lists.Filter(rest, func(other *line) bool { return other.routes == nil })
}
