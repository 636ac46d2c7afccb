package spec

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
)

// clauses is a text cut at its keywords.
type clauses struct {
	intro     string // What stands before the first keyword.
	steps     []*pb.ScenarioStep
	bold      bool
	languages uint // Those of the first keyword.
}

func (c clauses) hasOutcome() bool { return hasPart(c.steps, then) }

func hasPart(steps []*pb.ScenarioStep, part pb.StepKeyword) bool {
	return slices.ContainsFunc(steps, func(step *pb.ScenarioStep) bool { return step.GetKeyword() == part })
}

func hasKeywords(text markdown.Text) bool { return len(cutClauses(text).steps) > 0 }

// isPlainlyScenario reports whether a text is a scenario wherever it stands.
func isPlainlyScenario(text markdown.Text) bool {
	c := cutClauses(text)
	return isWhole(c.steps, c.bold)
}

func isWhole(steps []*pb.ScenarioStep, bold bool) bool {
	hasState, hasAction := hasPart(steps, given), hasPart(steps, when)
	return hasPart(steps, then) && (hasState && hasAction || bold && (hasState || hasAction))
}

// cutClauses gives no steps for a text without keywords.
func cutClauses(text markdown.Text) clauses {
	hits := boldKeywords(text)
	if len(hits) == 0 {
		hits = openingKeyword(text)
	}
	if len(hits) == 0 {
		return clauses{intro: text.Plain}
	}
	if len(hits) == 1 {
		hits = append(hits, plainKeywords(text, hits[0])...)
	}
	if first := hits[0]; len(hits) == 1 && !first.bold && !standsAlone(text.Plain, first) {
		return clauses{intro: text.Plain}
	}
	intro := strings.TrimRight(text.Plain[markerLength(text.Plain):hits[0].Start], " :：–—-,")
	c := clauses{intro: intro, bold: hits[0].bold, languages: hits[0].languages}
	for i, at := range hits {
		words := text.Plain[at.End:]
		if i+1 < len(hits) {
			words = strings.TrimRight(text.Plain[at.End:hits[i+1].Start], " ,;、，；")
		}
		c.steps = append(c.steps, &pb.ScenarioStep{Keyword: at.part, Text: stepText(words)})
	}
	return c
}

func stepText(words string) string {
	for _, mark := range []string{": ", " : ", "：", ", ", "，", "、"} {
		words = strings.TrimPrefix(words, mark)
	}
	if words = strings.TrimSpace(words); words == ":" {
		return ""
	}
	return strings.TrimRight(words, ",、，")
}

// markerLength measures the checkbox or the odd number that opens an item.
func markerLength(text string) int {
	return len(text) - len(withoutCheckbox(text)) + len(oddMarker().FindString(text))
}
