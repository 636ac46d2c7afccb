package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type refused struct {
	tool      string
	arguments args
}

func TestNothingLeadsOutOfTheFolder(t *testing.T) {
	const api = "openapi: 3.1.0\ninfo: {title: a, version: '1'}\npaths: {}\n"
	refers := func(name string) string { return api + "components: {schemas: {A: {$ref: '" + name + "#/A'}}}\n" }
	a := start(t, map[string]string{
		"../.git/HEAD": "", "../outside/spec.md": spec, "../outside/api.yaml": api, "../outside/data.txt": "private words",
		"api.yaml": api, "direct.yaml": refers("../outside/api.yaml"),
		"indirect.yaml": refers("direct.yaml"), "linked.yaml": refers("out/api.yaml"),
		"pinned/spec.md": spec, "modelled/spec.md": spec, "diverted/spec.md": spec,
		"planted/spec.md": spec, "planted/contracts/keep": "", "mapped/api.yaml": api,
	})
	outside := filepath.Join(a.dir, "..", "outside")
	for link, target := range map[string]string{
		"out": "../outside", "absolute": outside, "link.md": "../outside/spec.md",
		"dangling": "../outside/new", "data.txt": "../outside/data.txt",
		"pinned/referee.pins.yaml": "../../outside/pins.yaml",
		"modelled/data-model.md":   "../../outside/spec.md", "diverted/contracts": "../../outside",
		"planted/contracts/openapi.yaml": "../../../outside/api.yaml", "mapped/contracts-summary.md": "../../outside/spec.md",
	} {
		a.must(os.Symlink(target, filepath.Join(a.dir, link)))
	}
	url := serve(t, notes)
	for _, test := range []refused{
		{"generate", args{"source": "../outside/spec.md"}},
		{"generate", args{"source": "../outside/missing.md"}},
		{"generate", args{"source": "missing/../../outside/spec.md"}},
		{"generate", args{"source": outside + "/spec.md"}},
		{"generate", args{"source": "link.md"}},
		{"generate", args{"source": "spec.md", "out": "out/new"}},
		{"generate", args{"source": "spec.md", "out": "absolute"}},
		{"generate", args{"description": "Users can list notes", "out": "dangling"}},
		{"generate", args{"source": "pinned/spec.md", "pins": "requirements: {FR-002: rule}"}},
		{"generate", args{"source": "modelled/spec.md"}},
		{"generate", args{"source": "diverted/spec.md"}},
		{"generate", args{"source": "planted/spec.md"}},
		{"validate", args{"contract": "out/api.yaml", "source": "spec.md"}},
		{"validate", args{"contract": "api.yaml", "source": "spec.md", "mapping": "link.md"}},
		{"validate", args{"contract": "api.yaml", "source": "pinned/spec.md"}},
		{"validate", args{"contract": "mapped/api.yaml", "source": "spec.md"}},
		{"validate", args{"contract": "indirect.yaml", "source": "spec.md"}},
		{"validate", args{"contract": "linked.yaml", "source": "spec.md"}},
		{"gate", args{"dir": "out"}},
		{"gate", args{"acceptance": "link.md"}},
		{"behavior", args{"contract": "link.md", "url": url}},
		{"behavior", args{"openapi": "direct.yaml", "url": url}},
		{"behavior", args{"contract_text": strings.Replace(withSteps, "API\n", "API\n- OpenAPI: ../outside/api.yaml\n", 1), "url": url}},
		{"trace", args{"dir": ".."}},
		{"trace", args{"reports": []string{"link.md"}}},
	} {
		a.wantRefusal(test.tool, test.arguments, "is not within the folder")
	}
	const printsFixture = "## Target\n- Type: CLI\n- Launch: cat\n" +
		"- Allowed fixtures or credentials: data.txt\n\n## User Tasks\n- It prints.\n" +
		"  ```steps\n  run cat data.txt\n  expect stdout contains \"words\"\n  ```\n"
	a.want(a.call("behavior", args{"contract_text": printsFixture}), `"verdict":"BLOCKED"`, "data.txt")
	a.write("own.txt", "other words")
	a.want(a.call("behavior", args{"contract_text": strings.ReplaceAll(printsFixture, "data.txt", "own.txt")}), `"verdict":"PASS"`)
	if entries, err := os.ReadDir(outside); len(entries) != 3 {
		t.Errorf("outside the folder are now %v, %v", entries, err)
	}
}

func TestBadArgumentsAreToolErrors(t *testing.T) {
	a := start(t, map[string]string{"contracts/openapi.yaml": "mine: true\n"})
	for message, test := range map[string]refused{
		"one of source and description": {"generate", args{}},
		"no such file":                  {"generate", args{"source": "missing.md"}},
		"Referee did not write":         {"generate", args{"source": "spec.md"}},
		"sauce":                         {"generate", args{"sauce": "spec.md"}},
		"mapping or no_mapping":         {"validate", args{"contract": "a", "source": "b", "mapping": "c", "no_mapping": true}},
		"the contract does not exist":   {"validate", args{"contract": "a", "source": "spec.md"}},
		"base or all":                   {"gate", args{"base": "main", "all": true}},
		"no such folder":                {"gate", args{"dir": "missing"}},
		"one of contract":               {"behavior", args{}},
		"steps go with":                 {"behavior", args{"request": "It works", "steps": args{"task-1": []string{"wait 1s"}}}},
		"is not a JSON report":          {"trace", args{"reports": []string{"spec.md"}}},
	} {
		a.wantRefusal(test.tool, test.arguments, message)
	}
}

// The unspecified address is not loopback, and yet leads to the test's own server.
func TestOtherTargetsNeedLeave(t *testing.T) {
	url := strings.Replace(serve(t, notes), "127.0.0.1", "0.0.0.0", 1)
	arguments := args{"contract_text": withSteps, "url": url}
	start(t, nil).wantRefusal("behavior", arguments, "--allow-target")
	a := start(t, nil, "--allow-target", url)
	a.want(a.call("behavior", arguments), `"verdict":"PASS"`)
}
