package mcp_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestAnAgentIsSentToAPersonAndCannotAccept(t *testing.T) {
	a := start(t, nil)
	tree := testenv.NewTree(t)
	tree.Dir = a.dir
	tree.Commit("Begin").Write("pay.py",
		"# referee:ignore stub-bodies the bank comes later\ndef charge(card, cents):\n    raise NotImplementedError\n")
	only := []string{"stub-bodies"}
	a.want(a.call("gate", args{"only": only}), `"escalation":"review-needed"`, `"for_review":[`,
		"A person is needed", "- pay.py:", "waives this (the bank comes later)", "ask a person to run `referee accept`")
	a.wantRefusal("gate", args{"only": only, "accept": []string{"0123456789abcdef"}}, "accept")

	// The argument "acceptance" names a file of criteria, and "accept_links" saves pins, which are only claims.
	harmless := strings.NewReplacer(`"acceptance":`, "", `"accept_links":`, "")
	accepts := regexp.MustCompile(`(?i)"\w*(accept|fingerprint|review)\w*":`)
	for tool, err := range a.Tools(t.Context(), nil) {
		a.must(err)
		schema, err := json.Marshal(args{tool.Name: tool.InputSchema})
		a.must(err)
		if found := accepts.FindString(harmless.Replace(string(schema))); found != "" {
			t.Errorf("the tool %s takes %s", tool.Name, found)
		}
	}
}
