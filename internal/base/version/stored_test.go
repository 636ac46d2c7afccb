package version_test

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/door/cli"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/reviews"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

var isRecording = flag.Bool("record", false, "write this release's folder in testdata anew")

// release is a copy of the files that one release wrote, as the working folder.
type release struct{ *testing.T }

func TestEveryReleasesFilesOpenWhole(t *testing.T) {
	own, _ := filepath.Abs(filepath.Join("testdata", version.Number))
	if *isRecording {
		t.Run("record", func(t *testing.T) { release{t}.record(own) })
	}
	if _, err := os.Stat(own); err != nil {
		t.Fatalf("run `make release-baseline`: %v", err)
	}
	folders, _ := filepath.Glob(filepath.Join(filepath.Dir(own), "*"))
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			r := release{t}
			r.enter()
			r.must(os.CopyFS(".", os.DirFS(folder)))
			r.checkDatabase()
			r.checkAttempts(attempts.Files{})
			r.checkReviews(reviews.Files{})
			r.checkPins()
			r.checkReport()
		})
	}
}

func (r release) enter() {
	folder := r.TempDir()
	r.Chdir(folder)
	r.Setenv("XDG_STATE_HOME", filepath.Join(folder, "state"))
}

func (r release) checkDatabase() {
	raw, err := sql.Open("sqlite", "runs.db")
	r.must(err)
	_, err = raw.ExecContext(r.Context(), r.read("runs.sql"))
	r.must(errors.Join(err, raw.Close()))
	ctx, conn, db := r.serve(server.Config{Runs: run.Config{Workers: 1}})
	r.checkAttempts(db.Attempts())
	r.checkReviews(db.Reviews())

	runs, want := pb.NewRunServiceClient(conn), &pb.ListRunsResponse{}
	r.must(protojson.Unmarshal([]byte(r.read("runs.json")), want))
	for _, was := range want.GetRuns() {
		events := r.receive(runs.WatchRun(ctx, &pb.WatchRunRequest{Id: was.GetId()}))
		is, err := runs.GetRun(ctx, &pb.GetRunRequest{Id: was.GetId()})
		r.must(err)
		// This server allows no target. Only a worker that has read the sealed request can say so.
		if was.GetState() == pb.RunState_RUN_STATE_QUEUED {
			if is.GetFailure().GetReason() != refusal.TargetForbidden {
				r.Errorf("the queued run ended as %v", is)
			}
		} else if !proto.Equal(is, was) || len(events) != int(was.GetLastSequence()) {
			r.Errorf("with %d events, the run is\n%v\nand was\n%v", len(events), is, was)
		}
	}
	repeat, err := pb.NewContractServiceClient(conn).ValidateContract(ctx, r.validation())
	if r.must(err); repeat.GetRun().GetId() != want.GetRuns()[len(want.GetRuns())-1].GetId() {
		r.Errorf("a repeat of the first request gives another run: %v", repeat.GetRun())
	}
}

func (r release) checkAttempts(counts attempts.Store) {
	r.must(counts.Update(r.Context(), taskFolder, task, func(state *attempts.State) {
		if state.Record(failure(), ""); state.Failures != 2 || state.Repeats != 2 {
			r.Errorf("the same failure again gives %+v", state)
		}
	}))
}

func (r release) checkReviews(kept reviews.Store) {
	if filepath.Base(r.Name()) == "0.1.0" { // It had none, and its database must take them now.
		r.recordAcceptance(kept)
	}
	got, err := kept.Read(r.Context(), taskFolder)
	if r.must(err); !proto.Equal(got, acceptance()) {
		r.Errorf("the reviews are %v", got)
	}
}

func (r release) checkPins() {
	report := r.report("generate", "spec.md", "--out", "contracts")
	for i, author := range []string{"", model} {
		if pin := report.GetGeneration().GetSource().GetRequirements()[i].GetPin(); pin == nil || pin.GetModel() != author {
			r.Errorf("pin %d is %v", i, pin)
		}
	}
	if text := protojson.Format(report); strings.Contains(text, `"pins.`) || !strings.Contains(text, "/notes/{id}/polish") {
		r.Errorf("the pins are stale or unused: %s", text)
	}
}

func (r release) checkReport() {
	r.must(protojson.Unmarshal([]byte(r.read("report.json")), &pb.Report{})) // It refuses a field that it does not know.
	if trace := r.report("trace", ".", "--with", "report.json").GetTrace(); trace.GetGateReports() != 1 {
		r.Errorf("the trace did not take the report: %v", trace)
	}
}

// serve starts a server on runs.db, and gives a context with its token.
func (r release) serve(config server.Config) (context.Context, *grpc.ClientConn, *store.Store) {
	const token, forEver = "stored-formats", 200 * 365 * 24 * time.Hour
	db, err := store.Open(r.Context(), "runs.db")
	r.must(err)
	listener, err := new(net.ListenConfig).Listen(r.Context(), "tcp", "127.0.0.1:0")
	r.must(err)
	config.Store, config.Token, config.Log = db, token, slog.New(slog.DiscardHandler)
	config.Runs.Keep, config.Runs.Secret = forEver, token
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	r.must(err)
	stopped := make(chan error)
	go func() { stopped <- server.Serve(r.Context(), listener, config) }()
	r.Cleanup(func() { r.must(errors.Join(conn.Close(), <-stopped, db.Close())) })
	return metadata.AppendToOutgoingContext(r.Context(), "authorization", "Bearer "+token), conn, db
}

func (r release) receive(stream grpc.ServerStreamingClient[pb.Event], err error) (events []*pb.Event) {
	for r.must(err); ; {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return events
		}
		r.must(err)
		events = append(events, event)
	}
}

func (r release) json(args ...string) string {
	var stdout, stderr strings.Builder
	if cli.Run(r.Context(), append(args, "--format", "json", "--quiet"), &stdout, &stderr); stdout.Len() == 0 {
		r.Fatalf("%v gave no report: %s", args, stderr.String())
	}
	return stdout.String()
}

func (r release) report(args ...string) *pb.Report {
	report := &pb.Report{}
	r.must(protojson.Unmarshal([]byte(r.json(args...)), report))
	return report
}

// read gives a file as it was written, however git has checked it out.
func (r release) read(name string) string {
	content, err := os.ReadFile(name)
	r.must(err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func (r release) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
