package spec

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

var (
	// wantedBehavior matches the headings of a Kiro bugfix spec under which the criteria stand. Current Behavior is the defect.
	wantedBehavior  = lazy.Regexp(`(?i)^(?:expected|unchanged) behaviou?r`)
	bugfixCriterion = lazy.Regexp(`^(\d+\.\d+)[.:]? `)
)

// readBugfix reads criteria such as "2.1 WHEN … THEN the system SHALL …". Several may share a paragraph.
func (r *featureReader) readBugfix(s *section) bool {
	if !wantedBehavior().MatchString(withoutNumbering(s.title.Plain)) {
		return true
	}
	for _, block := range s.blocks {
		if block.Kind == markdown.Code {
			continue
		}
		var starts []markdown.LineStart
		for _, line := range block.Text.Lines {
			if bugfixCriterion().MatchString(block.Text.Plain[line.Offset:]) {
				starts = append(starts, line)
			}
		}
		for i, start := range starts {
			end := len(block.Text.Plain)
			if i+1 < len(starts) {
				end = starts[i+1].Offset
			}
			text := strings.TrimSpace(block.Text.Plain[start.Offset:end])
			match := bugfixCriterion().FindStringSubmatch(text + " ")
			r.requirementOf[block] = r.guess("REQ-"+match[1], []string{text[min(len(match[0]), len(text)):]}, s, start.Position)
		}
	}
	return true
}
