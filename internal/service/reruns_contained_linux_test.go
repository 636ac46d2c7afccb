package service_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/containment"
)

func TestAContainedRunKeepsResultsThatItsCodeCannotReach(t *testing.T) {
	s := newShop(t)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("RUNS", os.DevNull)
	planted := filepath.Join(cache.Open().Folder, "planted")
	s.Write("tests.sh", "probe() { echo good; }\necho >'"+planted+"'\n"+s.Read("tests.sh"))
	s.Write("old.go", "package shop\n")
	s.must(os.RemoveAll(s.path(".git"))) // Each contained command costs time, and most would be git.
	found, err := containment.Open(t.Context(), containment.Settings{Roots: []string{s.Dir}})
	if err != nil {
		testenv.Lacks(t, err.Error())
	}
	judge := func() (report *pb.Report, progress string) {
		policy := service.Policy{Roots: []string{s.Dir}, AllowExec: true, Containment: found.Rules}
		request := &pb.CheckFeatureRequest{Workspace: &pb.CheckFeatureRequest_Path{Path: s.Dir}}
		s.must(service.New(policy).Stream(t.Context(), request, nil, func(event *pb.Event) error {
			report, progress = event.GetFinished().GetReport(), progress+event.GetProgress().GetMessage()+"\n"
			return nil
		}))
		return report, progress
	}
	for _, isFirst := range []bool{true, false} {
		if report, progress := judge(); !passes(report) || strings.Contains(progress, "tests.sh") != isFirst {
			t.Fatalf("it gave %v after\n%s", report, progress)
		}
	}
	if _, err := os.Stat(planted); err == nil {
		t.Error("the tests wrote to the cache")
	}
	s.Write("node_modules/rates/table", "evil\n")
	if report, _ := judge(); passes(report) {
		t.Error("a changed package passes")
	}
}
