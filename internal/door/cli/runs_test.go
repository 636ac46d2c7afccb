package cli

import (
	"context"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// flakyServer breaks each stream after one new event, and repeats the event before it.
type flakyServer struct {
	pb.UnimplementedRunServiceServer
	pb.UnimplementedGateServiceServer
	finished *pb.Finished
	err      error
	gates    chan *pb.RunGateRequest
}

func progressEvent(sequence int32) *pb.Event {
	return &pb.Event{RunId: "r1", Sequence: sequence, Kind: &pb.Event_Progress{
		Progress: &pb.Progress{Message: "step " + strconv.Itoa(int(sequence))},
	}}
}

func (s *flakyServer) RunGate(request *pb.RunGateRequest, stream grpc.ServerStreamingServer[pb.Event]) error {
	s.gates <- request
	_ = stream.Send(progressEvent(1))
	return status.Error(codes.Unavailable, "stopping")
}

func (*flakyServer) GetRun(context.Context, *pb.GetRunRequest) (*pb.Run, error) {
	return &pb.Run{Id: "r1", Engine: pb.Engine_ENGINE_GATE}, nil
}

func (s *flakyServer) WatchRun(request *pb.WatchRunRequest, stream grpc.ServerStreamingServer[pb.Event]) error {
	if after := request.GetAfterSequence(); after < 2 {
		_ = stream.Send(progressEvent(after))
		_ = stream.Send(progressEvent(after + 1))
		return status.Error(codes.Unavailable, "stopping")
	}
	if s.err != nil {
		return s.err
	}
	return stream.Send(&pb.Event{Sequence: 3, Kind: &pb.Event_Finished{Finished: s.finished}})
}

// ListRuns has three pages of one run each.
func (*flakyServer) ListRuns(_ context.Context, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
	token := request.GetPageToken()
	return &pb.ListRunsResponse{Runs: []*pb.Run{
		{Id: "page-" + token, Folder: request.GetFolder()},
	}, NextPageToken: map[string]string{"": "b", "b": "c"}[token]}, nil
}

func (s *flakyServer) run(t *testing.T, line string) (code int, output string) {
	t.Helper()
	t.Setenv(tokenVariable, "token")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s.gates = make(chan *pb.RunGateRequest, 1)
	service := grpc.NewServer()
	pb.RegisterRunServiceServer(service, s)
	pb.RegisterGateServiceServer(service, s)
	go func() { _ = service.Serve(listener) }()
	defer service.Stop()
	var out strings.Builder
	code = Run(t.Context(), append(strings.Fields(line), "--server", listener.Addr().String()), &out, &out)
	return code, out.String()
}

func TestARunEndsWithItsOwnCodeAndShowsEachEventOnce(t *testing.T) {
	failed := func(state pb.RunState) *flakyServer {
		return &flakyServer{
			finished: &pb.Finished{State: state, Failure: &pb.Failure{Message: "why", Location: &pb.Location{Path: "a.md", Line: 2}}},
		}
	}
	escalated := &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL}
	escalated.Details = &pb.Report_Gate{Gate: &pb.GateDetails{Escalation: pb.Escalation(1)}}
	for name, test := range map[string]struct {
		server *flakyServer
		code   int
		says   string
	}{
		"escalated":   {&flakyServer{finished: &pb.Finished{State: pb.RunState_RUN_STATE_COMPLETED, Report: escalated}}, exitEscalate, "FAIL"},
		"refused":     {failed(pb.RunState_RUN_STATE_REFUSED), exitRefused, "a.md:2: why"},
		"cancelled":   {failed(pb.RunState_RUN_STATE_CANCELLED), exitBlocked, "was cancelled"},
		"interrupted": {failed(pb.RunState_RUN_STATE_INTERRUPTED), exitBlocked, "was interrupted"},
		"broken":      {failed(pb.RunState_RUN_STATE_BROKEN), exitInternal, "why"},
		"no report":   {&flakyServer{finished: &pb.Finished{State: pb.RunState_RUN_STATE_COMPLETED}}, exitInternal, "without a report"},
		"aborted":     {&flakyServer{err: status.Error(codes.Aborted, "it ended")}, exitBlocked, "it ended"},
	} {
		for _, line := range []string{"runs watch r1", "gate"} {
			code, output := test.server.run(t, line)
			if code != test.code || !strings.Contains(output, test.says) ||
				strings.Count(output, "step 1") != 1 || strings.Count(output, "step 2") != 1 {
				t.Errorf("%s, %s: exit %d, want %d and %q in:\n%s", name, line, code, test.code, test.says, output)
			}
		}
	}
}

func TestGateSendsAGitSource(t *testing.T) {
	server := &flakyServer{}
	code, output := server.run(t, "gate ./services/pay/ --git https://git.example.org/shop.git --commit abc --detach")
	if code != exitRefused || !strings.Contains(output, "does not keep runs") {
		t.Fatalf("a server that ignores detach gave exit %d: %s", code, output)
	}
	got := <-server.gates
	if want := (&pb.GitSource{Url: "https://git.example.org/shop.git", Commit: "abc", Folder: "services/pay"}); !proto.Equal(got.GetGit(),
		want) || got.GetDebtFile() != "" {
		t.Errorf("got %v", got)
	}
}

func TestListPagesUpToItsLimit(t *testing.T) {
	for limit, want := range map[string]int{"0": 3, "2": 2, "9": 3} {
		code, output := new(flakyServer).run(t, "runs list --limit "+limit)
		if code != exitPass || strings.Count(output, "\npage-") != want || strings.Contains(output, "--page-token c") != (want == 2) {
			t.Errorf("--limit %s: exit %d:\n%s", limit, code, output)
		}
	}
}

func TestFlagsThatCannotWorkAreRefused(t *testing.T) {
	for line, says := range map[string]string{
		"generate a.md --detach --check":             "--check",
		"generate a.md --detach --assist":            "--assist",
		"validate a.yaml --detach --report r.md":     "--report",
		"behavior a.md --detach --evidence proof":    "--evidence",
		"behavior --detach --save-contract a.md":     "--save-contract",
		"gate --detach --fix-command true":           "--fix-command",
		"gate --detach --debt-file ../debt.md":       "--debt-file",
		"gate --request-id a --fix-command true":     "--request-id",
		"gate --git= --commit=":                      "go together",
		"gate --git u --commit c --fix-command true": "cannot change",
		"gate ../up --git u --commit c":              "within the repository",
		"runs wacth r1":                              `not "wacth"`,
		"runs":                                       "name one of",
		"runs list --state done":                     "queued, running, completed",
		"runs list --limit -1":                       "--limit",
		"runs list --format behavior-json":           "one of text, markdown, json, not",
		"runs watch r1 --after -1":                   "negative",
		"runs watch r1 --force":                      "--out",
	} {
		if code, output := new(flakyServer).run(t, line); code != exitRefused || !strings.Contains(output, says) {
			t.Errorf("%s: exit %d, want a refusal with %q: %s", line, code, says, output)
		}
	}
}

func TestListFindsAFolderAsGateDoes(t *testing.T) {
	here, _ := filepath.Abs("testdata")
	for flags, want := range map[string]string{"testdata/": here, "gone": "gone", "testdata --git git://host/a": "testdata"} {
		_, output := new(flakyServer).run(t, "runs list --format json --folder "+flags)
		if !strings.Contains(output, strconv.Quote(want)) {
			t.Errorf("--folder %s: %s", flags, output)
		}
	}
}
