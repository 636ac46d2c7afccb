package gate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const (
	maxMessageBytes = 2 << 10
	maxOutputBytes  = 16 << 10
)

// outcome is what one step found in one project.
type outcome struct {
	toolchain.Outcome
	unit *unit
}

type outcomes []outcome

func (o outcome) label() string { return o.unit.label() }

// masked takes secrets out of what the tools said, and cuts it to a size for a report.
func (o outcome) masked(secrets *redact.Secrets) outcome {
	o.Blocked = secrets.Known(o.Blocked)
	if o.HasFailure() || o.Blocked != "" {
		o.Output = redact.Text(check.Excerpt(secrets.Known(toolchain.Plain(o.Output)), maxOutputBytes))
	} else {
		o.Output = ""
	}
	for i := range o.Problems {
		o.Problems[i].Message = check.Excerpt(secrets.Known(toolchain.Plain(o.Problems[i].Message)), maxMessageBytes)
	}
	for i := range o.Tests {
		test := &o.Tests[i]
		test.Project = o.label()
		test.Name, test.Message = strings.ToValidUTF8(secrets.Known(test.Name), "\ufffd"),
			check.Excerpt(secrets.Known(toolchain.Plain(test.Message)), maxMessageBytes)
	}
	return o
}

// obstacleFor says, of the outcomes of building, why a unit can go no further.
func (all outcomes) obstacleFor(u *unit) string {
	for _, o := range all {
		switch {
		case o.unit != u && (o.unit.project.Dir != u.project.Dir || !o.unit.isCustom() && !u.isCustom()):
		case o.HasFailure():
			return "the build failed first"
		case o.Blocked != "":
			return "the build could not be done"
		}
	}
	return ""
}

// join gives what each project says, under its label where there are several.
func (all outcomes) join(say func(outcome) string) string {
	var parts []string
	for _, o := range all {
		if text := say(o); text != "" && len(all) > 1 {
			parts = append(parts, o.label()+": "+text)
		} else if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "; ")
}

func (all outcomes) blocked() string {
	if len(all) == 0 {
		return "no project was found that Referee knows how to build; name the commands in .referee.yaml"
	}
	return all.join(func(o outcome) string { return o.Blocked })
}

func (all outcomes) tests() []toolchain.TestResult {
	var tests []toolchain.TestResult
	for _, o := range all {
		tests = append(tests, o.Tests...)
	}
	return tests
}

// conclude gives a check its evidence, after the summary, and the tools' output.
func (all outcomes) conclude(pass *check.Pass, summary string) {
	evidence := strings.TrimPrefix(summary+"; "+all.join(func(o outcome) string { return cmp.Or(o.Blocked, o.Skipped, o.Tool) }), "; ")
	switch {
	case len(all) == 0:
		pass.Block("%s", all.blocked())
	case all.blocked() != "":
		pass.Block("%s", evidence)
	case !slices.ContainsFunc(all, func(o outcome) bool { return o.Skipped == "" }):
		pass.Skip("%s", all.join(func(o outcome) string { return o.Skipped }))
	default:
		pass.Evidence("%s", strings.TrimSuffix(evidence, "; "))
	}
	for _, o := range all {
		if o.Output != "" {
			pass.Attach(&pb.Attachment{Title: "Output of " + cmp.Or(o.Tool,
				o.label()), MediaType: "text/plain", Document: workspace.TextDocument("", o.Output)})
		}
	}
}

func (o outcome) finding(problem toolchain.Problem, remedy string) *pb.Finding {
	// These folders differ from run to run, and between the change and its base.
	words := strings.ReplaceAll(strings.ReplaceAll(problem.Message, o.unit.project.Scratch, ""), o.unit.project.Code.Dir, "")
	return &pb.Finding{
		Message: problem.Message, Remedy: remedy, Subjects: []string{cmp.Or(problem.Code, o.label())},
		Location: &pb.Location{Path: cmp.Or(problem.Path, o.unit.home), Line: int32(problem.Line), Column: int32(problem.Column)},
		// The tool's words tell two errors of a file apart, but its numbers may be lines and timings.
		Fingerprint: strings.Join(strings.FieldsFunc(words, unicode.IsDigit), ""),
	}
}

// reportErrors gives a count of them for the evidence, if there are any.
func (all outcomes) reportErrors(pass *check.Pass, rule check.Rule, remedy string) string {
	count := 0
	for _, o := range all {
		for _, problem := range o.Problems {
			if !problem.Warning {
				count++
				pass.Report(rule, o.finding(problem, remedy))
			}
		}
	}
	if count == 0 {
		return ""
	}
	return check.Count(count, "error")
}
