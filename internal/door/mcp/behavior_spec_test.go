package mcp_test

import (
	"strings"
	"testing"
)

func TestStepsForASpecAreCheckedAndSaved(t *testing.T) {
	a := start(t, map[string]string{
		"s/spec.md":  "- **FR-001**: The count MUST be right.\n",
		"s/smoke.md": "## Target\n- Type: API\n## User Tasks\n- It answers.\n  ```steps\n  GET /notes\n  expect status 200\n  ```\n",
	})
	url := serve(t, notes)
	with := func(steps ...string) args {
		return args{"contract": "s/smoke.md", "source": "s/spec.md", "url": url, "steps": args{"FR-001": steps}}
	}
	a.want(a.call("behavior", args{"contract": "s/smoke.md", "source": "s/spec.md", "url": url}), `"verdict":"PASS"`, `"id":"FR-001"`)
	a.wantRefusal("behavior", with("GET /notes", "expekt status 200"), "cannot be read")
	a.wantRefusal("behavior", with("GET /notes"), "expect nothing")
	a.wantRefusal("behavior", with("run true", "expect exit 0"), "needs a command")
	a.want(a.call("behavior", with("GET /notes", "expect status 200")), "stateless mock", "0 held")
	a.want(a.call("behavior", with("GET /notes", "expect $.count == 2")), "1 held")
	a.write("s/spec.steps.md", strings.Replace(a.read("s/spec.steps.md"), "== 2", "== 3", 1))
	a.wantRefusal("behavior", with("GET /notes", "expect $.count == 2"), "a person's steps")
}
