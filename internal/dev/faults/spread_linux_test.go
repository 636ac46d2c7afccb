package faults_test

import (
	"context"
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
)

// largeChange serves a repository whose branch adds some functions. The tests only call the last, and assert on the others.
func largeChange(tb testing.TB, functions int) *pb.GitSource {
	tb.Helper()
	testenv.Tool(tb, "node")
	tree := testenv.NewTree(tb, "package.json", `{"type": "module", "scripts": {"test": "node --test"}}`).Commit("Begin")
	tree.Git("checkout", "--quiet", "-b", "work")
	for i := range functions {
		call := fmt.Sprintf("assert.equal(scale%d(3), %d)", i, 3*i+7)
		if i == functions-1 {
			call = fmt.Sprintf("scale%d(3)", i)
		}
		code, tests := fmt.Sprintf("part%d.js", i/25), fmt.Sprintf("part%d.test.js", i/25)
		if i%25 == 0 {
			tree.Write(tests, "import test from 'node:test';\nimport assert from 'node:assert';\n")
		}
		tree.Write(code, tree.Read(code)+fmt.Sprintf("export function scale%d(x) {\n  return x * %d + 7;\n}\n", i, i), tests,
			tree.Read(tests)+fmt.Sprintf("import { scale%d } from './%s';\ntest('scales by %d', () => { %s; });\n", i, code, i, call))
	}
	commit := tree.Commit("Scale").Git("rev-parse", "HEAD")
	tree.Git("checkout", "--quiet", "main")
	host := httptest.NewServer(&cgi.Handler{
		Path: testenv.Tool(tb, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + tree.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	tb.Cleanup(host.Close)
	return &pb.GitSource{Url: host.URL + "/.git", Commit: commit}
}

func newWorker(tb testing.TB, database string, source *pb.GitSource) *server {
	tb.Helper()
	return newServer(tb, database, "--workers", "1", "--lease", "3s", "--allow-exec", contained.Flag(), "--allow-git", source.GetUrl())
}

func submitKnockOuts(ctx context.Context, s *server, source *pb.GitSource) string {
	s.tb.Helper()
	request := &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Git{Git: source}, Only: []string{"knock-outs"}, Detach: true}
	id, err := servers{s}.submit(ctx, 0, request)
	must(s.tb, err)
	return id
}

// knockOutsOf gives all that a run says of its knock-outs, and whether another worker helped.
func knockOutsOf(ctx context.Context, s *server, id string) (found *pb.Report, wasHelped bool) {
	s.tb.Helper()
	events, _ := servers{s}.outcome(ctx, s.tb, id, pb.RunState_RUN_STATE_COMPLETED)
	for _, event := range events {
		wasHelped = wasHelped || event.GetProgress().GetMessage() == "1 other worker joined in"
	}
	report := last(events).GetFinished().GetReport()
	gate := &pb.GateDetails{KnockOuts: report.GetGate().GetKnockOuts()}
	found = &pb.Report{Verdict: report.GetVerdict(), Details: &pb.Report_Gate{Gate: gate}}
	for _, result := range report.GetChecks() {
		found.Checks = append(found.Checks, &pb.CheckResult{Evidence: result.GetEvidence(), Findings: result.GetFindings()})
	}
	return found, wasHelped
}

// awaitCheckout waits until a server has begun to work on a commit.
func (s *server) awaitCheckout(ctx context.Context) {
	s.tb.Helper()
	await(ctx, s.tb, "the server has a checkout", func() bool {
		entries, _ := os.ReadDir(s.home)
		return strings.Contains(fmt.Sprint(entries), "checkout")
	})
}

// spread judges a change on two servers, kills the one that is named, if any, and gives what knockOutsOf does.
func spread(tb testing.TB, database string, source *pb.GitSource, killed string, after time.Duration) (*pb.Report, bool) {
	tb.Helper()
	ctx := begin(tb)
	lead, helper := newWorker(tb, database, source).start(ctx), newWorker(tb, database, source)
	id := submitKnockOuts(ctx, lead, source)
	lead.awaitCheckout(ctx)
	helper.start(ctx).awaitCheckout(ctx)
	pause(ctx, after)
	switch killed {
	case "lead":
		lead.kill()
		lead = helper
	case "helper":
		helper.kill()
	}
	found, wasHelped := knockOutsOf(ctx, lead, id)
	if strings.Contains(helper.log(), "could not help") {
		tb.Error(helper.log())
	}
	return found, wasHelped
}

func TestKnockOutsSpreadOverServersAndOutliveTheLead(t *testing.T) {
	source := largeChange(t, 18)
	alone, _ := spread(t, newSQLite(t), source, "lead", 0)
	together, wasHelped := spread(t, newSQLite(t), source, "", 0)
	if !strings.Contains(alone.String(), "tests notice 17 of 18") || !proto.Equal(alone, together) || !wasHelped {
		t.Errorf("helped %t, with\n%v\n%v", wasHelped, alone, together)
	}
}

// BenchmarkSpread gives how many times as fast two servers of one core each try some 100 knock-outs as one does.
// It fails unless the report is the same, also when either server is killed.
func BenchmarkSpread(b *testing.B) {
	source := largeChange(b, 50)
	var took [2]time.Duration
	var reports []*pb.Report
	for size := range 2 {
		ctx, database := begin(b), newPostgres(b)
		var all servers
		for core := range size + 1 {
			all = append(all, newWorker(b, database, source))
			all[core].launcher = []string{testenv.Tool(b, "taskset"), "--cpu-list", strconv.Itoa(core)}
			all[core].start(ctx)
		}
		began := time.Now()
		found, _ := knockOutsOf(ctx, all[0], submitKnockOuts(ctx, all[0], source))
		took[size], reports = time.Since(began), append(reports, found)
		b.Logf("%d knock-outs on %d servers: %s", len(found.GetGate().GetKnockOuts()), size+1, took[size])
	}
	for _, killed := range []string{"helper", "lead"} {
		found, _ := spread(b, newPostgres(b), source, killed, took[1]/4)
		reports = append(reports, found)
	}
	for i, found := range reports {
		if !proto.Equal(found, reports[0]) {
			b.Fatalf("report %d differs:\n%v\n%v", i+1, reports[0], found)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[0].Seconds(), "alone-s")
	b.ReportMetric(took[0].Seconds()/took[1].Seconds(), "times-as-fast")
}
