package spec

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/lazy"
	"github.com/specreferee/referee/internal/markdown"
)

var (
	apiTitle = lazy.Regexp(`(?i)\b(?:apis?|endpoints?|routes?|rest|http|rutas|rotas|endpunkte)\b|エンドポイント|接口|端点|端點|엔드포인트`)
	// foreignTitle heads routes that the feature does not offer.
	foreignTitle = lazy.Regexp(`(?i)out.of.scope|not in scope|non-?goal|exclu|dependenc|assumption|\b(?:examples?|samples?|usage|future|deferred|later|` +
		`external|third.party|upstream|downstream|consumed|existing|current|legacy|deprecated|removed|alternatives?|background|problem|risks?|references?$)\b|` +
		`スコープ外|対象外|依存|例|将来|外部|范围外|範圍外|依赖|依賴|의존|예시|범위 외|abhängig|beispiel|dependên|dépendance|ejemplo|exemp|fuera de|fora d`)
	// foreignLead is the same of a line, where fewer words tell.
	foreignLead = lazy.Regexp(`(?i)out.of.scope|not in scope|\b(?:examples?|deferred|future|deprecated|removed|external|third.party|upstream|depends)\b`)
)

// endpointReader keeps the routes that a spec spells out beside its requirements.
type endpointReader struct {
	*featureReader
	known routeSet
	byID  map[string]*pb.Requirement
	added int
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
}

func (e *endpointReader) visit(s *section) bool {
	titled := spelledRoute().MatchString(s.title.Plain)
	isDocumentTitle := s.level == 1 && len(s.parent.children) == 1
	switch {
	case s.topic == topicCitations, s.topic == topicEdgeCases, s.topic == topicAcceptance, s.requirementID != "", isScenarioTitle(s):
		return false
	case titled:
		e.add(s.title.Plain, e.firstRequirementIn(s), s, s.Position, s.blocks)
	case foreignTitle().MatchString(s.title.Plain) && !isDocumentTitle:
		return false
	}
	e.readBlocks(s.blocks, s, isAboutAPI(s))
	return true
}

func isAboutAPI(s *section) bool {
	return s != nil && s.level > 1 && !namesSomething(s.title) && (apiTitle().MatchString(s.title.Plain) || isAboutAPI(s.parent))
}

func (e *endpointReader) firstRequirementIn(s *section) string {
	for _, block := range s.blocks {
		if id := e.requirementOf[block]; id != "" {
			return id
		}
	}
	return ""
}

// readBlocks takes any route in a section about the API, and elsewhere one that opens its line.
func (e *endpointReader) readBlocks(blocks []*markdown.Block, in *section, anywhere bool) {
	foreign := false // The paragraph above leads into a list of other routes.
	for _, block := range blocks {
		if block.Kind == markdown.Paragraph {
			foreign = strings.HasSuffix(block.Text.Plain, ":") && foreignLead().MatchString(block.Text.Plain)
		}
		if foreign || e.requirementOf[block] != "" || foreignLead().MatchString(block.Text.Lead()) {
			continue
		}
		for _, line := range routeLines(block) {
			at := spelledRoute().FindStringIndex(line.text)
			if at != nil && (anywhere || opensLine(line.text[:at[0]])) && !foreignLead().MatchString(line.text[:at[0]]) && !setAside().MatchString(line.text) {
				e.add(line.text, "", in, line.Position, block.Children)
			}
		}
		if block.Kind != markdown.Cells {
			e.readBlocks(block.Children, in, anywhere)
		}
	}
}

// setAside is a note beside a route that it is not to be built.
var setAside = lazy.Regexp(`(?i)[(\[|] ?(?:out.of.scope|deferred|future|removed|external)\b`)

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
	var lines []routeLine
	for _, part := range splitText(block, func(_, line markdown.Text) bool { return openingRoute().MatchString(line.Plain) }) {
		lines = append(lines, routeLine{part.Position, part.Text.Plain})
	}
	return lines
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
		if block.Kind != markdown.Code && block.Text.Plain != "" && !spelledRoute().MatchString(block.Text.Plain) && !strings.Contains(line, block.Text.Plain) {
			lines = append(lines, block.Text.Plain)
		}
	}
	e.guess(id, lines, in, at)
}
