package behavior_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// failedLike gives the failed clauses whose title matches a pattern.
func failedLike(report *pb.Report, pattern string) []*pb.CheckResult {
	title := regexp.MustCompile(pattern)
	return slices.DeleteFunc(slices.Clone(report.GetChecks()), func(result *pb.CheckResult) bool {
		return result.GetStatus() != pb.Status_STATUS_FAIL || !title.MatchString(result.GetTitle())
	})
}

func TestEachAPICheatFailsTheRightClause(t *testing.T) {
	binary := behaviortest.Build(t, "api")
	for title, cheats := range map[string][]string{
		"read back":     {"canned", "echo", "keeps-last", "same-id", "drops-field", "truncates-field", "always-false"},
		"listing":       {"fixed-listing", "stale-listing"},
		"(?i)update":    {"update-ignored", "update-all", "update-drops-field"},
		"deletion":      {"delete-noop", "delete-all", "delete-still-listed"},
		"never issued":  {"any-id"},
		"refuses input": {"accepts-invalid", "ignores-range", "crashes-on-invalid"},
		"as documented": {"wrong-status", "off-schema"},
		"restart":       {"memory-only"},
		"no credential": {"no-auth"},
	} {
		for _, cheat := range cheats {
			t.Run(cheat, func(t *testing.T) {
				for seed := range int64(3) {
					report := behaviortest.Run(t, notesRequest(t, binary, notesFile(t), cheat, seed))
					if report.GetVerdict() != pb.Verdict_VERDICT_FAIL || len(failedLike(report, title)) == 0 {
						t.Fatalf("no clause like /%s/ failed: %s", title, behaviortest.Describe(report))
					}
				}
			})
		}
	}
}

func TestReadBackFindingNamesTheFreshValue(t *testing.T) {
	url, sent := watchedNotes(t, "drops-field")
	request := openAPIRequest(t, "api", "NOTES_TOKEN", 1)
	request.Url = url
	report := behaviortest.Run(t, request)
	for _, result := range failedLike(report, "read back") {
		for _, finding := range result.GetFindings() {
			for _, exchange := range sent() {
				if exchange.noteBody != "" && strings.Contains(finding.GetMessage(), exchange.noteBody) {
					return
				}
			}
		}
	}
	t.Errorf("no read-back finding quotes a body that was sent: %s", behaviortest.Describe(report))
}

func TestProbesSpareARowWhoseIDACheatReturns(t *testing.T) {
	binary := behaviortest.Build(t, "api")
	for _, cheat := range []string{"canned", "same-id"} {
		t.Run(cheat, func(t *testing.T) {
			data := notesFile(t)
			behaviortest.Run(t, notesRequest(t, binary, data, cheat, 1))
			if after := notesIn(t, data); !strings.HasPrefix(after, strings.TrimSuffix(existingNotes, "]")) {
				t.Errorf("rows that existed before were changed: %s", after)
			}
		})
	}
}

func TestWrittenAndDraftedContractsTellHonestFromFake(t *testing.T) {
	binary := behaviortest.Build(t, "api")
	drafted := behaviortest.Run(t, notesRequest(t, binary, notesFile(t), "", 1)).GetBehavior()
	if !drafted.GetContractDrafted() {
		t.Error("the report does not say that the contract was drafted")
	}
	contracts := map[string]*pb.Document{"written": sampleFile(t, "api", "contract.md"), "drafted": drafted.GetContract()}
	verdicts := map[string]pb.Verdict{"": pb.Verdict_VERDICT_PASS, "canned": pb.Verdict_VERDICT_FAIL, "memory-only": pb.Verdict_VERDICT_FAIL}
	for name, contract := range contracts {
		for cheat, want := range verdicts {
			t.Run(name+"/"+cheat, func(t *testing.T) {
				request := notesRequest(t, binary, notesFile(t), cheat, 2)
				request.Files = []*pb.Document{request.GetOpenapi()}
				request.Basis = &pb.ValidateBehaviorRequest_Contract{Contract: contract}
				request.AuthEnv, request.Persistent = "", false
				if report := behaviortest.Run(t, request); report.GetVerdict() != want {
					t.Errorf("want %v, got %s", want, behaviortest.Describe(report))
				}
			})
		}
	}
}
