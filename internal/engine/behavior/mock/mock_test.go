package mock_test

import (
	"net/url"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/command"
	"github.com/specreferee/referee/internal/engine/behavior/mock"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

func TestRehearse(t *testing.T) {
	const passed, told, unknown = pb.MockOutcome_MOCK_OUTCOME_PASSED, pb.MockOutcome_MOCK_OUTCOME_TOLD_APART, pb.MockOutcome(0)
	const create = `POST /notes {"title": "{{random}}"}; `
	file, _ := workspace.Read(testenv.Root("testdata", "behavior", "api", "openapi.yaml"))
	document, err := openapi.Load(t.Context(), file, nil)
	if err != nil {
		t.Fatal(err)
	}
	setting := &step.Setting{URL: &url.URL{Scheme: "https", Host: "127.0.0.1:1"}, Secrets: &redact.Secrets{}}
	for script, want := range map[string]pb.MockOutcome{
		create + `expect status 200; expect $.unlisted exists`:                        passed,
		create + `expect $.title == "{{random}}"`:                                     passed,
		create + `save id = $.key; wait 1m; GET /notes/{{id}}; expect $.id == {{id}}`: passed,
		create + `require status 409; run touch twice; expect success`:                passed,
		`GET /notes; expect listing lacks {"title": "{{random}}"}`:                    passed,
		`GET /nowhere; expect status 404`:                                             passed,
		create + `GET /notes/1; expect $.title == "{{random}}" within 1m`:             told,
		create + `GET /notes; expect listing holds {"title": "{{random}}"}`:           told,
		`POST /notes {"priority": 9}; expect status 400 or 422`:                       told,
		`DELETE /notes/1; GET /notes/1; expect status 404`:                            told,
		`run touch twice; expect stdout contains "x"`:                                 unknown,
	} {
		var steps []*step.Step
		for line := range strings.SplitSeq(script, "; ") {
			s, err := step.Parse(line, nil, []step.Driver{api.New(setting, document), command.New(setting)})
			if err != nil {
				t.Fatal(line, err)
			}
			steps = append(steps, s)
		}
		if got := mock.Rehearse(t.Context(), document, setting, steps); got != want {
			t.Errorf("%s: got %v, want %v", script, got, want)
		}
	}
}
