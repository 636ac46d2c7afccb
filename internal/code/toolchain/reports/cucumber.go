package reports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// cucumberPlace is a feature or a scenario. behave writes its place as a location, and the others as a URI and a line.
type cucumberPlace struct {
	Name, URI, Location string
	Line                int
}

type cucumberScenario struct {
	cucumberPlace
	Type, Status string
	Steps        []struct {
		Result struct {
			Status string
			// Message is a text, or behave's list of lines.
			Message any `json:"error_message"`
		}
	}
}

// Cucumber reads the JSON that Cucumber and behave write.
func (l *Locator) Cucumber(content []byte) (tests []toolchain.TestResult, err error) {
	var features []struct {
		cucumberPlace
		Elements []cucumberScenario
	}
	if err := json.Unmarshal(content, &features); err != nil {
		return nil, fmt.Errorf("not Cucumber's JSON: %w", err)
	}
	for _, feature := range features {
		file := cmp.Or(l.File(feature.URI), l.placeOf(feature.Location).Path)
		for _, s := range feature.Elements {
			if s.Type == "background" {
				continue
			}
			line := cmp.Or(s.Line, l.placeOf(s.Location).Line)
			test := toolchain.TestResult{
				Name: strings.TrimSpace(s.Name), Suite: feature.Name, Path: file, Scenario: toolchain.Place{Path: file, Line: line},
			}
			if test.Status, test.Message = s.ending(); test.Status == toolchain.Failed {
				test.FailurePath, test.FailureLine = file, line
			}
			tests = append(tests, test)
		}
	}
	return tests, nil
}

// placeOf reads FILE:LINE.
func (l *Locator) placeOf(written string) toolchain.Place {
	colon := strings.LastIndexByte(written, ':')
	return toolchain.Place{Path: l.File(written[:max(colon, 0)]), Line: toolchain.Number(written[colon+1:])}
}

// ending counts a step that has no code as a failure, as runners do by default.
func (s cucumberScenario) ending() (status toolchain.TestStatus, message string) {
	status = toolchain.Passed
	for _, step := range s.Steps {
		switch step.Result.Status {
		case "passed":
		case "", "skipped", "untested":
			status = toolchain.Skipped
		default:
			if step.Result.Message == nil {
				return toolchain.Failed, "a step is " + step.Result.Status
			}
			message, _, _ = strings.Cut(toolchain.Plain(strings.Trim(fmt.Sprint(step.Result.Message), "[]")), "\n    at ")
			return toolchain.Failed, message
		}
	}
	switch {
	case s.Status == "failed" || strings.HasSuffix(s.Status, "error"):
		return toolchain.Failed, "its background or a hook failed"
	case len(s.Steps) == 0:
		return toolchain.Skipped, ""
	}
	return status, ""
}
