package behavior_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// probeFromNPM starts a program from npm with a port in its arguments, and gives the status of each clause by its title.
func probeFromNPM(t *testing.T, program, arguments string) (map[string]pb.Status, *pb.Report) {
	t.Helper()
	binary := filepath.Join(os.Getenv("REFEREE_NPM_TARGETS"), ".bin", program)
	if _, err := os.Stat(binary); err != nil {
		testenv.Lacks(t, program+" in the node_modules folder that REFEREE_NPM_TARGETS names")
	}
	document, err := workspace.Read("testdata/posts.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := workspace.Text(document)
	address := behaviortest.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	report := behaviortest.Run(t, &pb.ValidateBehaviorRequest{
		Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: document}, Url: "http://" + address,
		Launch: fmt.Sprintf("SCARF_ANALYTICS=false DO_NOT_TRACK=1 %q %s --host 127.0.0.1 --port %s", binary, arguments, port),
		Dir:    testenv.NewTree(t, "posts.yaml", text, "db.json", `{"posts": [{"id": 1, "title": "first"}]}`).Dir,
	})
	statuses := map[string]pb.Status{}
	for _, result := range report.GetChecks() {
		statuses[result.GetTitle()] = result.GetStatus()
	}
	return statuses, report
}

// json-server checks no input, and stores the id that a creation sends.
func TestJSONServerFailsOnlyInvalidInputAndAChosenID(t *testing.T) {
	statuses, report := probeFromNPM(t, "json-server", "db.json --quiet")
	seen := ""
	for title, status := range statuses {
		want := pb.Status_STATUS_PASS
		if strings.Contains(title, "refuses input") || strings.HasPrefix(title, "POST /posts ignores or refuses") {
			want = pb.Status_STATUS_FAIL
		}
		if seen += title; status != want {
			t.Errorf("%s: %v\n%s", title, status, behaviortest.Describe(report))
		}
	}
	for _, probe := range []string{"read back", "update", "deletion", "refuses input"} {
		if !strings.Contains(seen, probe) {
			t.Errorf("no probe of %s", probe)
		}
	}
}

func TestPrismMockFailsReadBack(t *testing.T) {
	statuses, report := probeFromNPM(t, "prism", "mock posts.yaml")
	readBack := statuses["Two posts created with different fresh values each read back, field by field."]
	if readBack != pb.Status_STATUS_FAIL || statuses["POST /posts answers valid data as documented."] != pb.Status_STATUS_PASS {
		t.Error(behaviortest.Describe(report))
	}
}
