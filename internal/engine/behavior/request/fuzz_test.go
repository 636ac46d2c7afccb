package request_test

import (
	"errors"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/request"
)

// FuzzDraft checks that whatever is written from prose can be read as a contract. No step is run.
func FuzzDraft(f *testing.F) {
	for _, text := range []string{
		"Run `tool greet <name>`. It prints “Hello, Ada.” and exits 0.\n- `tool up` prints \"AB\" given \"ab\" on stdin.",
		"Given in.txt containing \"milk\", `tool in.txt` writes `out.html` containing 'milk'. Bad input exits non-zero.",
		"POST /notes {\"title\": \"a\"} returns 201. `GET /notes/{id}` returns {\"title\": \"a\"}. " +
			"GET /notes lists \"a\". DELETE /notes/:id gives 204.",
		"POST / { gives 200. `tool a` prints \"",
		`GET /notes/"a b" returns 200.`,
		`Open /new"a b" and click Save. The page shows "a".`,
		"Open /new, type \"tea\" in the Name field and click Save. The page shows \"tea\" after a reload.",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, target := range []*pb.Target{{Launch: "./tool"}, {Url: "http://127.0.0.1:1"}} {
			draft, err := request.Draft(text, target, false)
			if _, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			behaviortest.ReadBack(t, draft)
			if strings.Contains(text, "\r") || len(text) > 1000 {
				continue
			}
			if saved, err := request.Draft(strings.ReplaceAll(text, "\n", "\r\n"), target, false); err != nil ||
				saved.Markdown() != draft.Markdown() {
				t.Errorf("CRLF changed it (%v) from\n%s", err, draft.Markdown())
			}
		}
	})
}
