package spec

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
)

// setting is what the surroundings say about the scenarios in some blocks.
type setting struct {
	section       *section
	story         story
	requirementID string
	name          string
	expected      bool // They are labelled as acceptance scenarios, so an item needs no keywords.
	single        bool // They stand under one scenario's title, so all their words are its steps.
}

type story struct{ id, title, priority string }

func isScenarioTitle(s *section) bool {
	return scenarioHeading().MatchString(withoutNumbering(s.title.Plain))
}

func (r *featureReader) readScenarios(s *section, in setting) {
	if r.ctx.Err() != nil {
		return
	}
	if found, ok := storyOf(s); ok {
		in.story = found
	}
	if s.requirementID != "" {
		in.requirementID = s.requirementID
	}
	in.expected, in.single, in.name = s.topic == topicAcceptance && (s.ownTopic || !s.isLabel() || !s.parent.isLabel()), false, ""
	in.section = s
	blocks, children := s.blocks, s.children
	if match := scenarioHeading().FindStringSubmatch(withoutNumbering(s.title.Plain)); match != nil && !groupsScenarios(s) {
		in.single, in.name = true, strings.TrimRight(match[1], " :：")
		blocks = s.contents(func(below *section) bool { return !isScenarioPart(below) })
		children = lists.Filter(s.children, func(child *section) bool { return !isScenarioPart(child) })
	}
	list := scenarioList{featureReader: r, setting: in}
	list.read(blocks, s.Position)
	if len(list.found) == 1 && in.expected && !s.ownTopic && list.found[0].GetName() == "" && !in.single && s.requirementID == "" {
		list.found[0].Name = strings.TrimRight(withoutNumbering(s.title.Plain), " :：")
	}
	s.read = s.read || len(list.found) > 0
	r.src.Scenarios = append(r.src.Scenarios, list.found...)
	for _, child := range children {
		r.readScenarios(child, in)
	}
}

func isScenarioPart(s *section) bool { return s.level == labelLevel && !s.ownTopic }

// groupsScenarios is true where a spec says "Scenario 1" for what is a story.
func groupsScenarios(s *section) bool {
	return slices.ContainsFunc(s.children, func(child *section) bool { return child.ownTopic && child.topic == topicAcceptance })
}

func storyOf(s *section) (story, bool) {
	match := storyHeading().FindStringSubmatch(withoutNumbering(shortTitle(s.title.Plain)))
	if match == nil {
		return story{}, false
	}
	found := story{priority: priorityCode().FindString(match[2])}
	found.title = strings.Trim(storyNote().ReplaceAllString(match[2], ""), " :：.–—-")
	if title, ok := strings.CutPrefix(match[2], " ("+found.priority+")"); ok {
		found.title = strings.Trim(title, " :：.–—-")
	}
	for _, block := range s.blocks {
		if match := priorityLine().FindStringSubmatch(block.Text.Plain); match != nil && found.priority == "" {
			found.priority = match[1]
		}
	}
	found.id, found.priority = "US"+match[1], strings.ToUpper(found.priority)
	return found, true
}

var priorityLine = lazy.Regexp(`(?i)(?:Priority|優先度|优先级|優先級|우선순위|Priorität|Prioridade?|Priorité) ?[:：] ?(P\d)\b`)

// scenarioList reads the scenarios in a run of sibling blocks.
type scenarioList struct {
	*featureReader
	setting
	found []*pb.Scenario

	open      *pb.Scenario  // The scenario that the next block may continue.
	form      markdown.Kind // That of its first block.
	languages uint          // Those of its keywords.
	bold      bool          // It has a bold keyword.
	stepwise  bool          // It came with one keyword to a block.
	outcome   bool          // It has reached a Then.
	listNext  bool          // A paragraph of it ends in a colon, so the list after is part of it.
}

func (l *scenarioList) read(blocks []*markdown.Block, title markdown.Position) {
	if l.single && len(blocks) > 0 {
		l.start(title, l.name, nil)
	}
	for _, block := range lists.FlatMap(blocks, splitScenarioLines) {
		if l.ctx.Err() != nil {
			return
		}
		switch block.Kind {
		case markdown.Code:
			l.readCode(block)
		case markdown.Grid:
			l.readTable(block)
		case markdown.Rule:
			l.finish()
		default:
			l.readText(block)
		}
	}
	l.finish()
}

// splitScenarioLines parts a paragraph in which a new scenario follows an outcome.
func splitScenarioLines(block *markdown.Block) []*markdown.Block {
	if block.Kind != markdown.Paragraph || len(block.Text.Lines) < 2 {
		return []*markdown.Block{block}
	}
	outcome := false
	return splitText(block, func(previous, line markdown.Text) bool {
		outcome = outcome || cutClauses(previous).hasOutcome()
		first, ok := keywordAt(line.Plain, 0)
		starts := outcome && ((ok && first.part == given && line.Plain[:first.End] != "given") || scenarioHeading().MatchString(line.Plain))
		outcome = outcome && !starts
		return starts
	})
}

func (l *scenarioList) readText(block *markdown.Block) {
	c := l.cut(block.Text)
	if len(c.steps) == 0 {
		l.readUnmarked(block)
		return
	}
	// Unless something marks them as steps, prose and the list after it are no scenario.
	if l.continues(c) && (block.Kind == l.form || c.bold || l.expected || l.single) {
		l.add(noKeyword, c.intro)
	} else {
		l.start(block.Position, c.intro, block)
		l.form, l.stepwise = block.Kind, !c.hasOutcome()
	}
	l.addClauses(c)
	l.listNext = block.Kind == markdown.Paragraph && (strings.HasSuffix(block.Text.Plain, ":") || l.lastStep().GetText() == "")
	l.addAll(block.Children...)
}

// continues reports whether the clauses are further steps of the open scenario.
func (l *scenarioList) continues(c clauses) bool {
	switch first := c.steps[0].GetKeyword(); {
	case l.open == nil:
		return false
	case l.single && !l.outcome:
		return true
	case c.intro != "":
		return false
	case first == given:
		return !l.outcome && l.stepwise && len(c.steps) == 1 && l.lastStep().GetKeyword() != when
	case first == when && l.outcome:
		return !c.hasOutcome() && (l.single || (l.stepwise && l.open.GetSteps()[0].GetKeyword() == given))
	case first == when:
		return l.open.GetSteps()[0].GetKeyword() == given
	}
	return true
}

// readUnmarked reads an item or a paragraph that has no keywords.
func (l *scenarioList) readUnmarked(block *markdown.Block) {
	text := block.Text.Plain[markerLength(block.Text.Plain):]
	_, titled := scenarioName(text)
	stepsBelow := len(block.Children) > 0 && isItem(block) && startsWithKeyword(block.Children[0])
	switch {
	case l.open != nil && (l.single || (l.listNext && isItem(block))):
		l.addAll(block)
	case titled && len(block.Children) > 0, stepsBelow:
		l.readBelow(block, text, titled || l.expected)
	case l.expected && isItem(block) && !introducesScenarios(block):
		l.start(block.Position, "", block)
		l.addAll(block)
		l.finish()
	default:
		l.readBelow(block, "", false)
		// A paragraph with a label of its own ends the list of scenarios.
		l.expected = l.expected && (len(l.found) == 0 || block.Text.Lead() == "")
	}
}

func introducesScenarios(item *markdown.Block) bool {
	return strings.HasSuffix(item.Text.Plain, ":") && len(item.Children) > 0 && isPlainlyScenario(item.Children[0].Text)
}

func startsWithKeyword(block *markdown.Block) bool {
	c := cutClauses(block.Text)
	return len(c.steps) > 0 && c.steps[0].GetKeyword() <= when && (c.bold || c.steps[0].GetKeyword() == given)
}

// readBelow reads the blocks inside an item, whose words are their title.
func (l *scenarioList) readBelow(item *markdown.Block, title string, single bool) {
	l.finish()
	below := scenarioList{featureReader: l.featureReader, setting: l.setting}
	below.name, _ = scenarioName(title)
	below.single = single
	if id := l.requirementOf[item]; id != "" && !single {
		below.requirementID, below.name = id, ""
	}
	below.expected = l.expected || (len(item.Children) > 0 && isTopicLabel(item.Text) && topicOf(item.Text.Plain) == topicAcceptance)
	if below.expected && !l.expected {
		below.name = ""
	}
	below.read(item.Children, item.Position)
	l.found = append(l.found, below.found...)
}

// scenarioName drops a label such as "Scenario 2:", and reports whether there was one.
func scenarioName(title string) (name string, labelled bool) {
	if match := scenarioHeading().FindStringSubmatch(title); match != nil {
		title, labelled = match[1], true
	}
	return strings.TrimRight(title, " :："), labelled
}
