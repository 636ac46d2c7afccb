package render

import (
	"encoding/xml"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

type (
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
	}
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Skipped int         `xml:"skipped,attr"`
		Cases   []junitCase `xml:"testcase"`
		Output  string      `xml:"system-out,omitempty"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Failure *junitOutcome `xml:"failure"`
		Error   *junitOutcome `xml:"error"`
		Skipped *junitOutcome `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitOutcome struct {
		Message string `xml:"message,attr"`
		Details string `xml:",chardata"`
	}
)

// JUnit gives JUnit XML, with a test case for each check. The encoder replaces what XML cannot hold.
func JUnit(report *pb.Report, options Options) (string, error) {
	remarks := slices.Concat(nextStepLines(report), acceptedLines(report),
		accountLines(report), []string{options.junitDetails(report.GetNotices())})
	suite := junitSuite{Output: strings.TrimSpace(strings.Join(remarks, "\n"))}
	suite.Name = "referee." + Word(report.GetEngine())
	for _, result := range report.GetChecks() {
		suite.add(result, options)
	}
	for _, verdict := range report.GetFeature().GetRequirements() {
		suite.add(asResult(verdict), options)
	}
	// A reader goes by the cases alone, and would take a run without a bad one for a pass.
	if !passes(report) && suite.Failures+suite.Errors == 0 {
		evidence := "The verdict is " + verdictName(report.GetVerdict()) + "."
		suite.add(&pb.CheckResult{Id: "verdict", Status: pb.Status_STATUS_BLOCKED, Evidence: evidence, Findings: report.GetNotices()}, options)
	}
	text, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return xml.Header + strings.ReplaceAll(string(text), oldCommand, "##&#91;") + "\n", err
}

func (s *junitSuite) add(result *pb.CheckResult, options Options) {
	testCase := junitCase{Name: Plain(result.GetId()), Class: s.Name}
	if title := result.GetTitle(); title != "" {
		testCase.Name += ": " + Plain(title)
	}
	outcome := &junitOutcome{Plain(result.GetEvidence()), options.junitDetails(result.GetFindings())}
	switch result.GetStatus() {
	case pb.Status_STATUS_PASS, pb.Status_STATUS_WARN:
		testCase.Output = strings.TrimSpace(outcome.Message + "\n" + outcome.Details)
	case pb.Status_STATUS_FAIL:
		testCase.Failure = outcome
		s.Failures++
	case pb.Status_STATUS_SKIP, pb.Status_STATUS_OUT_OF_SCOPE:
		testCase.Skipped = outcome
		s.Skipped++
	default:
		testCase.Error = outcome
		s.Errors++
	}
	s.Cases = append(s.Cases, testCase)
	s.Tests++
}

func (o Options) junitDetails(findings []*pb.Finding) string {
	var entries []string
	for _, finding := range findings {
		at := finding.GetLocation()
		place := refusal.Place(&pb.Location{Path: o.fromWorkDir(at.GetPath()), Line: at.GetLine(), Column: at.GetColumn()})
		entries = append(entries, Plain(place+": "+severityName(finding.GetSeverity())+" "+finding.GetRule())+": "+inFull(finding))
	}
	return strings.Join(entries, "\n\n")
}
