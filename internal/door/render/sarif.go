package render

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// SARIF gives a SARIF 2.1.0 log. What could not be checked makes its run unsuccessful.
func SARIF(report *pb.Report, options Options) (string, error) {
	run := sarifRun{
		ColumnKind: "unicodeCodePoints", Results: []sarifResult{}, Properties: sarifProperties{Verdict: verdictName(report.GetVerdict())},
	}
	run.Tool.Driver = sarifDriver{Name: "Referee", Version: report.GetRefereeVersion(), Rules: []sarifRule{}}
	run.AutomationDetails.ID = options.category(report)
	indexes, hashes := map[string]int{}, lineHashes{source: options.Source, ofFile: map[string][]string{}}
	kept, left := withinScanningLimits(report)
	for _, each := range kept {
		finding := each.finding
		index, known := indexes[finding.GetRule()]
		if !known {
			index = len(indexes)
			indexes[finding.GetRule()] = index
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, options.sarifRule(finding))
		}
		entry := options.sarifResult(report, finding, hashes)
		entry.RuleIndex, entry.Properties = index, sarifProperties{Check: each.checkID, Subjects: finding.GetSubjects()}
		run.Results = append(run.Results, entry)
	}
	var invocation sarifInvocation
	for _, obstacle := range obstacles(report) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage(Plain(obstacle))})
	}
	invocation.ExecutionSuccessful = invocation.Notifications == nil
	for _, line := range unreadLines(report) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifMessage(line)})
	}
	if left > 0 {
		cut := "To fit code scanning's limits, this log leaves out " + check.Count(left, "finding") + ". The json format has all."
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifMessage(cut)})
	}
	run.Invocations = []sarifInvocation{invocation}
	text, err := json.MarshalIndent(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}, "", "  ")
	return inertJSON(string(text)) + "\n", err
}

func (o Options) sarifRule(finding *pb.Finding) sarifRule {
	rule := check.Rule{ID: finding.GetRule(), Severity: finding.GetSeverity(), Summary: finding.GetRule()}
	if o.Rules != nil {
		if known, ok := o.Rules(rule.ID); ok {
			rule = known
		}
	}
	summary, help := sarifText{rule.Summary}, sarifText{cmp.Or(rule.Help, rule.Summary)}
	described := sarifRule{ID: rule.ID, ShortDescription: summary, FullDescription: summary, Help: help}
	described.DefaultConfiguration.Level = sarifLevel(rule.Severity)
	return described
}

func (o Options) sarifResult(report *pb.Report, finding *pb.Finding, hashes lineHashes) sarifResult {
	location := finding.GetLocation()
	if location.GetPath() == "" { // Code scanning refuses a result with no place.
		location = &pb.Location{Path: cmp.Or(judgedDocument(report), firstSpec(report))}
	}
	result := sarifResult{
		RuleID: finding.GetRule(), Level: sarifLevel(finding.GetSeverity()), Message: sarifMessage(inFull(finding)),
		Locations: []sarifLocation{o.sarifLocation(location, 0)},
	}
	if fingerprint := finding.GetFingerprint(); fingerprint != "" {
		result.PartialFingerprints = map[string]string{
			"referee/v1": fingerprint, "primaryLocationLineHash": cmp.Or(hashes.at(location), fingerprint+":1"),
		}
	}
	for _, given := range Accepted(report) {
		if given.GetFingerprint() == finding.GetFingerprint() {
			result.Suppressions = []sarifSuppression{{"external", "accepted", Plain(signature(given))}}
		}
	}
	for i, related := range finding.GetRelatedLocations()[:min(len(finding.GetRelatedLocations()), mostRelatedLocations)] {
		result.RelatedLocations = append(result.RelatedLocations, o.sarifLocation(related, i+1))
	}
	return result
}

func (o Options) sarifLocation(location *pb.Location, id int) sarifLocation {
	path := o.fromWorkDir(location.GetPath())
	uri := url.URL{Path: path}
	if filepath.IsAbs(path) {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
	}
	place := sarifLocation{ID: id}
	place.Physical.Artifact.URI = strings.ReplaceAll(strings.ReplaceAll(uri.String(), "[", "%5B"), "]", "%5D")
	place.Physical.Region = &sarifRegion{StartLine: 1} // Code scanning wants one, even for a whole file.
	if location.GetLine() > 0 {
		place.Physical.Region = &sarifRegion{location.GetLine(), max(location.GetColumn(), 0), lastLine(location)}
	}
	return place
}

func sarifLevel(severity pb.Severity) string {
	switch severity {
	case check.Note:
		return "note"
	case check.Warning:
		return "warning"
	}
	return "error"
}

var sarifPlaceholder = lazy.Regexp(`\{\d+\}`)

// sarifMessage escapes only text that would read as a link or a placeholder, since many viewers show the escapes.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{sarifPlaceholder().ReplaceAllString(text, "{$0}")}
}

// The parts of SARIF 2.1.0 that a report fills.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		AutomationDetails struct {
			ID string `json:"id"`
		} `json:"automationDetails"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Properties  sarifProperties   `json:"properties"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID                   string    `json:"id"`
		ShortDescription     sarifText `json:"shortDescription"`
		FullDescription      sarifText `json:"fullDescription"`
		Help                 sarifText `json:"help"`
		DefaultConfiguration struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID              string             `json:"ruleId"`
		RuleIndex           int                `json:"ruleIndex"`
		Level               string             `json:"level"`
		Message             sarifText          `json:"message"`
		Locations           []sarifLocation    `json:"locations"`
		RelatedLocations    []sarifLocation    `json:"relatedLocations,omitempty"`
		PartialFingerprints map[string]string  `json:"partialFingerprints,omitempty"`
		Properties          sarifProperties    `json:"properties,omitzero"`
		Suppressions        []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Status        string `json:"status"`
		Justification string `json:"justification"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region *sarifRegion `json:"region,omitempty"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int32 `json:"startLine"`
		StartColumn int32 `json:"startColumn,omitempty"`
		EndLine     int32 `json:"endLine,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifProperties struct {
		Verdict  string   `json:"verdict,omitempty"`
		Check    string   `json:"check,omitempty"`
		Subjects []string `json:"subjects,omitempty"`
	}
)
