package spec

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/infer"
)

var apiTitle = lazy.Regexp(`(?i)\b(?:apis?|endpoints?|routes?|rest|http|rutas|rotas|endpunkte)\b|エンドポイント|接口|端点|端點|엔드포인트`)

// endpointReader keeps the routes that a spec spells out beside its requirements.
type endpointReader struct {
	*featureReader
	known routeSet
	byID  map[string]*pb.Requirement
	added int
	// doubtful are the lines with routes that may be another system's.
	doubtful []routeLine
}

func (r *featureReader) readEndpoints() {
	e := endpointReader{featureReader: r, known: routeSet{}, byID: map[string]*pb.Requirement{}}
	for _, requirement := range slices.Backward(r.src.GetRequirements()) {
		e.byID[requirement.GetId()] = requirement
		e.known.addAll(requirement.GetText())
		for i, detail := range requirement.GetDetails() {
			requirement.Details[i] = joinRouteCells(detail)
			e.known.addAll(requirement.GetDetails()[i])
		}
	}
	r.walk(e.visit)
	for _, line := range e.doubtful {
		if e.known.addAll(line.text) {
			r.skip(skippedRoute, "", line.text, line.Position)
		}
	}
}

func (e *endpointReader) visit(s *section) bool {
	titled := spelledRoute().MatchString(s.title.Plain)
	if isDocumentTitle := s.level == 1 && len(s.parent.children) == 1; s.parent != nil && !isDocumentTitle {
		s.routes = s.parent.routes
		if !titled {
			s.routes = max(s.routes, ownershipOf(s.title.Plain))
		}
	}
	switch {
	case s.topic == topicCitations, s.topic == topicEdgeCases, s.topic == topicAcceptance, s.requirementID != "", isScenarioTitle(s):
		return false
	case s.routes == foreignRoutes:
		return false
	case titled && s.routes == doubtfulRoutes:
		e.doubtful = append(e.doubtful, routeLine{s.Position, s.title.Plain})
	case titled:
		e.add(s.title.Plain, e.requirementOf[lists.Find(s.blocks, e.isRequirement)], s, s.Position, s.blocks)
	}
	e.readBlocks(s.blocks, s, isAboutAPI(s), s.routes)
	return true
}

func isAboutAPI(s *section) bool {
	return s != nil && s.level > 1 && !namesSomething(s.title) && (apiTitle().MatchString(s.title.Plain) || isAboutAPI(s.parent))
}

// readBlocks takes any route in a section about the API, and elsewhere one that opens its line.
func (e *endpointReader) readBlocks(blocks []*markdown.Block, in *section, anywhere bool, around ownership) {
	listed := around // What the paragraph above says of the list that it leads into.
	for _, block := range blocks {
		if block.Kind == markdown.Paragraph {
			listed = around
			if strings.HasSuffix(block.Text.Plain, ":") {
				listed = max(around, ownershipOf(block.Text.Plain))
			}
		}
		if e.isRequirement(block) {
			continue
		}
		whose := max(listed, ownershipOf(block.Text.Lead()))
		if whose == foreignRoutes {
			e.setAside[block] = true
			continue
		}
		for _, line := range routeLines(block) {
			at := spelledRoute().FindStringIndex(line.text)
			if at == nil || !anywhere && !opensLine(line.text[:at[0]]) || setAside().MatchString(line.text) {
				continue
			}
			switch max(whose, ownershipOf(line.text[:at[0]])) {
			case ownRoutes:
				e.add(line.text, "", in, line.Position, block.Children)
			case doubtfulRoutes:
				e.doubtful = append(e.doubtful, line)
			}
		}
		if block.Kind != markdown.Cells {
			e.readBlocks(block.Children, in, anywhere, whose)
		}
	}
}

// setAside is a note beside a route that it is not to be built.
var setAside = lazy.Regexp(`(?i)[(\[|] ?(?:out.of.scope|deferred|future|removed|external)` +
	`(?: ?(?:$|[)\]|:,;–—-])| (?:to|in|until|for|work|release|version|phase|api|service|v?\d+)\b)`)

// opensLine reports whether the words before a route are only marks, or other cells of its row.
func opensLine(before string) bool {
	return strings.Trim(before[strings.LastIndexByte(before, '|')+1:], " `-*") == ""
}

type routeLine struct {
	markdown.Position
	text string
}

func routeLines(block *markdown.Block) []routeLine {
	switch block.Kind {
	case markdown.Cells:
		return []routeLine{{block.Position, joinRouteCells(strings.Join(block.Texts(), " | "))}}
	case markdown.Code:
		lines := make([]routeLine, len(block.Text.Lines))
		for i, line := range block.Text.Lines {
			lines[i] = routeLine{line.Position, oneLine(block.Text.Line(i).Plain)}
		}
		return lines
	}
	parts := splitText(block, func(_, line markdown.Text) bool { return openingRoute().MatchString(line.Plain) })
	return lists.Map(parts, func(part *markdown.Block) routeLine { return routeLine{part.Position, part.Text.Plain} })
}

// add gives a line with a new route to the requirement that it cites, or to that with the id, or to one of its own.
func (e *endpointReader) add(line, id string, in *section, at markdown.Position, below []*markdown.Block) {
	if !e.known.addAll(line) {
		return
	}
	if cited := e.citedIn(line); len(cited) > 0 {
		id = cited[0]
	}
	if owner := e.byID[id]; owner != nil {
		in.read, owner.Details = true, append(owner.Details, line)
		return
	}
	for id = ""; id == "" || e.byID[id] != nil; {
		e.added++
		id = fmt.Sprintf("API-%03d", e.added)
	}
	lines := []string{line}
	for _, block := range below {
		if block.Kind != markdown.Code && block.Text.Plain != "" &&
			!spelledRoute().MatchString(block.Text.Plain) && !strings.Contains(line, block.Text.Plain) {
			lines = append(lines, block.Text.Plain)
		}
	}
	e.guess(id, lines, in, at)
}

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
