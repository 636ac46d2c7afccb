package mcp_test

import "testing"

func TestCheckGivesNextStepsAndSavesLinks(t *testing.T) {
	a := start(t, map[string]string{
		"spec.md": "# Notes\n\n## Requirements\n\n- **FR-001**: Each note MUST be stamped by the archivist.\n",
		"go.mod":  "module example.com/notes\n\ngo 1.22\n",
		"notes.go": "package notes\n\nimport \"net/http\"\n\n// Routes serves the notes.\n" +
			"func Routes(list http.HandlerFunc) { http.HandleFunc(\"GET /notes\", list) }\n",
		"referee.pins.yaml": "# Mine.\nrequirements:\n    FR-009: rule\n",
	})
	a.want(a.call("check", args{}), `"next_steps":[{`, `"standing":"unproven"`,
		`"suggestions":[{"operations":["GET /notes"],"requirement":"FR-001"}]`)
	a.want(a.call("check", args{"accept_links": []string{"FR-001"}}), `"saved":["referee.pins.yaml"]`)
	a.want(a.read("referee.pins.yaml"), "# Mine.\nrequirements:\n    FR-001:\n      operations: [\"GET /notes\"]\n", "\n    FR-009: rule\n")
	a.wantRefusal("check", args{"dir": ".."}, "..")
}
