package script_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// repos has so much under a repository that clauses share one. What lies under it lacks some methods.
func repos(lacks string) *site {
	s := &site{kinds: []kind{{path: "/repos", key: "repo", by: "name", schema: fields("name! note")}}}
	for name := range strings.FieldsSeq("issues labels boards pages builds topics teams") {
		s.kinds = append(s.kinds, kind{path: "/repos/{repo}/" + name, schema: fields("title!"), lacks: lacks})
	}
	return s
}

func TestClausesShareAContainerAndItGoesAtTheEnd(t *testing.T) {
	s := repos("")
	request := s.start(t)
	report := behaviortest.Run(t, request)
	if made := s.count("POST /repos") - s.count("POST /repos/"); made > len(report.GetChecks())/3 || len(s.rows) > 0 {
		t.Errorf("%d were made for %d clauses, and %v stay", made, len(report.GetChecks()), s.rows)
	}
	wantVerdict(t, request, "PASS")
	for _, result := range report.GetChecks() {
		if strings.HasPrefix(result.GetTitle(), "POST /repos/{repo}/issues answers") {
			request.Only = []string{result.GetId()}
		}
	}
	if alone := behaviortest.Run(t, request); alone.GetVerdict() != pb.Verdict_VERDICT_PASS || len(s.rows) > 0 || request.Only == nil {
		t.Errorf("%s, and %v stay", behaviortest.Describe(alone), s.rows)
	}
	request.Only, request.Exclude = nil, []string{report.GetChecks()[0].GetId()}
	if without := behaviortest.Run(t, request); without.GetVerdict() != pb.Verdict_VERDICT_PASS {
		t.Error(behaviortest.Describe(without))
	}
}

func TestLastingWritesShareAContainerAndAreRunAloneIfLeftoversHinder(t *testing.T) {
	const quota = 8
	for want, title := range map[string]any{"PASS": nil, "FAIL": "forgotten"} {
		s, builds := repos("DELETE"), map[string]int{}
		s.rule = func(_ *site, r *http.Request, sent row) (int, any) {
			if r.Method != http.MethodPost || path.Base(r.URL.Path) != "builds" || !fits(fields("title!"), sent) {
				return 0, nil
			}
			if builds[r.URL.Path]++; builds[r.URL.Path] > quota {
				return http.StatusTeapot, row{}
			}
			if title != nil {
				sent["title"] = title
			}
			return 0, nil
		}
		clauses := len(wantVerdict(t, s.start(t), want).GetChecks())
		if made := (s.count("POST /repos") - s.count("POST /repos/")) / 2; made > clauses/2 || len(s.rows) > 0 { // It was run twice.
			t.Errorf("%d were made for %d clauses, and %v stay", made, clauses, s.rows)
		}
	}
}
