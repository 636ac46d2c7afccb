package mock

import (
	"context"
	"net/url"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/expected"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Rehearse runs steps against two mocks: one with canned answers, and one that also echoes what it is sent. They must fail on both.
// Neither refuses invalid data, since steps that show a refusal do show a rule. The document may be nil.
//
// Only requests are sent again. Steps that expect something of a command or a page are not rehearsed.
func Rehearse(ctx context.Context, document *openapi.Document, actual *step.Setting, steps []*step.Step) pb.MockOutcome {
	if actual.URL == nil {
		return pb.MockOutcome_MOCK_OUTCOME_UNSPECIFIED
	}
	for _, echoes := range []bool{false, true} {
		s := &server{echoes: echoes}
		if document != nil {
			s.Reader, s.operations = schema.NewReader(document), document.Operations
		}
		setting := &step.Setting{
			URL: &url.URL{Scheme: "http", Host: actual.URL.Host, Path: actual.URL.Path}, Dial: s.dial,
			Folder: actual.Folder, Fixtures: actual.Fixtures, Env: actual.Env, Secrets: &redact.Secrets{},
		}
		runner := &step.Runner{Setting: setting, Drivers: []step.Driver{api.New(setting, document)}}
		if outcome := rehearse(ctx, runner, steps); outcome != pb.MockOutcome_MOCK_OUTCOME_TOLD_APART {
			return outcome
		}
	}
	return pb.MockOutcome_MOCK_OUTCOME_TOLD_APART
}

// rehearse lets only an expectation tell a mock from the product. Where the mock has nothing to save, a stand-in is saved.
func rehearse(ctx context.Context, runner *step.Runner, written []*step.Step) pb.MockOutcome {
	steps, canRun := forMock(written, runner.Drivers)
	if !canRun {
		return pb.MockOutcome_MOCK_OUTCOME_UNSPECIFIED
	}
	take := runner.Begin("mock", nil)
	defer take.End(ctx)
	for _, s := range steps {
		take.Do(ctx, s)
		err := take.Err
		switch take.Err = nil; {
		case err == nil:
		case s.Acts() || ctx.Err() != nil:
			return pb.MockOutcome_MOCK_OUTCOME_UNSPECIFIED
		case s.Saves != "":
			take.Do(ctx, standIn(s.Saves))
		case step.IsFailure(err):
			return pb.MockOutcome_MOCK_OUTCOME_TOLD_APART
		}
	}
	return pb.MockOutcome_MOCK_OUTCOME_PASSED
}

func standIn(name string) *step.Step {
	s, _ := step.Parse("save "+name+` = "1"`, nil, nil) // The name has been read before.
	return s
}

// forMock reads the steps again for the mock's driver, without those that wait, clean up or cannot tell.
func forMock(written []*step.Step, drivers []step.Driver) (steps []*step.Step, canRun bool) {
	for _, s := range written {
		for _, name := range s.Names { // An earlier clause may have saved it.
			steps = append(steps, standIn(name))
		}
	}
	for _, s := range written {
		first := strings.ToLower(strings.Fields(s.Text)[0])
		if text.OneOf(first, "wait", "restart", "needs", "cleanup", "finally", "leaves", "require") || anyMockCouldMeet(s.Text) {
			continue
		}
		switch again, err := step.Parse(expected.Impatient(s.Text), s.At, drivers); {
		case err == nil:
			steps = append(steps, again)
		case first == "expect":
			return nil, false
		case s.Saves != "":
			steps = append(steps, standIn(s.Saves))
		}
	}
	return steps, true
}

// anyMockCouldMeet tells what this mock may fail only by chance: which success it gives, and which fields its document lists.
func anyMockCouldMeet(line string) bool {
	statuses, value := expected.Read(line)
	return slices.ContainsFunc(statuses, func(status string) bool { return status[0] == '2' && len(status) == len("200") }) ||
		text.OneOf(value.GetTest(), "exists", "exist", "as documented")
}
