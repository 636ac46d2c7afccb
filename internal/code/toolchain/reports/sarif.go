package reports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID                   string
				DefaultConfiguration struct{ Level string }
			}
		}
	}
	OriginalURIBaseIDs map[string]struct{ URI string }
	Invocations        []struct {
		ExecutionSuccessful                                        *bool
		ToolExecutionNotifications, ToolConfigurationNotifications []sarifResult
	}
	Results []sarifResult
}

type sarifResult struct {
	RuleID, Level, Kind string
	RuleIndex           *int
	Message             struct{ Text, Markdown string }
	Suppressions        []sarifSuppression
	Locations           []struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI, URIBaseID string }
			Region           struct{ StartLine, StartColumn int }
		}
	}
}

type sarifSuppression struct{ Status string }

func (s sarifSuppression) holds() bool { return s.Status == "" || s.Status == "accepted" }

// SARIF reads a linter's findings. Suppressed ones are left out, and all below the level "error" are warnings.
func SARIF(project *toolchain.Project, content []byte) ([]toolchain.Problem, error) {
	var log struct{ Runs []sarifRun }
	text, err := asText(content)
	if err == nil {
		err = json.Unmarshal([]byte(text), &log)
	}
	if err != nil {
		return nil, fmt.Errorf("not SARIF: %w", err)
	} else if log.Runs == nil {
		return nil, errors.New("not SARIF: it has no runs")
	}
	var problems []toolchain.Problem
	locator := NewLocator(project)
	for _, run := range log.Runs {
		for _, result := range slices.Concat(run.findings(), run.mishaps()) {
			problems = append(problems, run.problem(locator, result))
		}
	}
	return problems, nil
}

// findings gives the results that count, each with its rule and level.
func (run sarifRun) findings() (found []sarifResult) {
	rules, levels := run.Tool.Driver.Rules, map[string]string{}
	for _, rule := range rules {
		levels[rule.ID] = rule.DefaultConfiguration.Level
	}
	for _, result := range run.Results {
		if index := result.RuleIndex; result.RuleID == "" && index != nil && *index >= 0 && *index < len(rules) {
			result.RuleID = rules[*index].ID
		}
		result.Level = cmp.Or(result.Level, levels[result.RuleID])
		if cmp.Or(result.Kind, "fail") == "fail" && result.Level != "none" && !slices.ContainsFunc(result.Suppressions, sarifSuppression.holds) {
			found = append(found, result)
		}
	}
	return found
}

// mishaps gives what kept the tool from its work, such as a file that it could not parse.
func (run sarifRun) mishaps() (found []sarifResult) {
	for _, invocation := range run.Invocations {
		for _, note := range slices.Concat(invocation.ToolExecutionNotifications, invocation.ToolConfigurationNotifications) {
			if note.Level == "error" {
				found = append(found, note)
			}
		}
		if succeeded := invocation.ExecutionSuccessful; succeeded != nil && !*succeeded && len(found) == 0 {
			failure := sarifResult{Level: "error"}
			failure.Message.Text = "the linter reports that its run did not succeed"
			found = append(found, failure)
		}
	}
	return found
}

func (run sarifRun) problem(locator *Locator, result sarifResult) toolchain.Problem {
	problem := toolchain.Problem{
		Code: result.RuleID, Warning: result.Level != "error",
		Message: strings.TrimSpace(cmp.Or(result.Message.Text, result.Message.Markdown, result.RuleID)),
	}
	if len(result.Locations) > 0 {
		place := result.Locations[0].PhysicalLocation
		uri := place.ArtifactLocation.URI
		unescaped, _ := url.PathUnescape(uri) // Some tools write a plain path, which is tried as it is.
		problem.Path = cmp.Or(locator.File(run.OriginalURIBaseIDs[place.ArtifactLocation.URIBaseID].URI+uri),
			locator.File(unescaped), locator.File(uri))
		if problem.Path != "" {
			problem.Line, problem.Column = place.Region.StartLine, place.Region.StartColumn
		} else if uri != "" {
			problem.Message = uri + ": " + problem.Message
		}
	}
	return problem
}
