package server_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
)

func TestRunsAreListedByWhatTheyJudge(t *testing.T) {
	source, tree := hostChange(t), testenv.NewTree(t, "shop/pay.py", stub).Commit("Begin")
	r := serveWith(t, service.Policy{Roots: []string{tree.Dir}, AllowExec: true, Git: []string{source.GetUrl()}})
	local := gateRequest("shop/")
	local.Task = "refund"
	r.watch(t, r.detach(t, token, local))
	r.watch(t, r.detach(t, token, commitRequest(source)))
	folder, _ := filepath.EvalSymlinks(filepath.Join(tree.Dir, "shop"))
	repository, head := strings.TrimSuffix(source.GetUrl(), "/.git"), tree.Git("rev-parse", "HEAD")
	ofFolder, ofCommit := "|"+folder+"|refund|"+head, repository+"|app|pay|"+source.GetCommit()
	list := func(filter *pb.ListRunsRequest) (string, error) {
		page, err := pb.NewRunServiceClient(r.conn).ListRuns(withToken(t.Context(), token), filter)
		return strings.Join(lists.Map(page.GetRuns(), func(run *pb.Run) string {
			return fmt.Sprintf("%s|%s|%s|%s", run.GetRepository(), run.GetFolder(), run.GetTask(), run.GetCommit())
		}), " "), err
	}
	for filter, want := range map[*pb.ListRunsRequest]string{
		{}:                                      ofCommit + " " + ofFolder,
		{Folder: "./shop"}:                      ofFolder,
		{Folder: folder}:                        ofFolder,
		{Folder: "."}:                           "",
		{Commit: strings.ToUpper(head[:7])}:     ofFolder,
		{Task: "pay"}:                           ofCommit,
		{Task: "pay\x00' OR '1"}:                "",
		{Repository: source.GetUrl()}:           ofCommit,
		{Repository: repository, Folder: "app"}: ofCommit,
		{Repository: repository, Folder: "lib"}: "",
		{Repository: repository, Folder: "."}:   "",
	} {
		if got, err := list(filter); got != want || err != nil {
			t.Errorf("%v: got %q, %v", filter, got, err)
		}
	}
	if _, err := list(&pb.ListRunsRequest{Commit: "main"}); status.Code(err) != codes.InvalidArgument {
		t.Error(err)
	}
}
