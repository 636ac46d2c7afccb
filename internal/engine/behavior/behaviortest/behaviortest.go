// Package behaviortest runs the behavior engine for tests.
package behaviortest

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// Engine may run commands and dial loopback, and nothing else.
func Engine() behavior.Engine {
	return behavior.Engine{Targets: egress.Rules{"127.0.0.1"}, AllowExec: true}
}

// Contract makes a request from a contract's text, in which ~~~ stands for a fence.
func Contract(text string) *pb.ValidateBehaviorRequest {
	document := workspace.TextDocument("contract.md", strings.ReplaceAll(text, "~~~", "```"))
	return &pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Contract{Contract: document}}
}

// Run gives the report of a request that must not be refused.
func Run(tb testing.TB, request *pb.ValidateBehaviorRequest) *pb.Report {
	tb.Helper()
	report, err := Engine().Run(tb.Context(), request, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// With lists the clauses that ended in a status.
func With(report *pb.Report, status pb.Status) (ids []string) {
	for _, result := range report.GetChecks() {
		if result.GetStatus() == status {
			ids = append(ids, result.GetId())
		}
	}
	return ids
}

// Describe gives the seed and each clause that failed or was blocked, for a test's message.
func Describe(report *pb.Report) string {
	lines := []string{fmt.Sprintf("%v with seed %d", report.GetVerdict(), report.GetBehavior().GetSeed())}
	for _, result := range report.GetChecks() {
		if status := result.GetStatus(); status == pb.Status_STATUS_FAIL || status == pb.Status_STATUS_BLOCKED {
			lines = append(lines, fmt.Sprintf("%s %v %s: %s", result.GetId(), status, result.GetTitle(), result.GetEvidence()))
		}
	}
	return strings.Join(lines, "\n")
}

// Build compiles the Go program in a folder under testdata/behavior, and gives the path of the binary.
func Build(tb testing.TB, name string) string {
	tb.Helper()
	binary := filepath.Join(tb.TempDir(), name)
	result, err := proc.Run(tb.Context(),
		proc.Command{Args: []string{"go", "build", "-buildvcs=false", "-o", binary, "."}, Dir: testenv.Root("testdata", "behavior", name)})
	if err != nil || result.ExitCode != 0 {
		tb.Fatalf("building %s: %v %s", name, err, result.Output())
	}
	return binary
}

// FreeAddress gives a loopback address on which nothing listens.
func FreeAddress(tb testing.TB) string {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// ReadBack checks that a draft's text reads as the same clauses, and that each of its steps can be read. It runs none.
func ReadBack(tb testing.TB, draft *behaviordoc.Contract) *behaviordoc.Contract {
	tb.Helper()
	document := workspace.TextDocument("draft.md", draft.Markdown())
	read, err := behaviordoc.Parse(tb.Context(), document)
	same := func(a, b *behaviordoc.Clause) bool { return a.GetId() == b.GetId() && len(a.Steps) == len(b.Steps) }
	if err != nil || !slices.EqualFunc(read.Clauses, draft.Clauses, same) {
		tb.Fatalf("the clauses and their steps were not read back (%v) from\n%s", err, document.GetText())
	}
	// Assistance reads every step as a run would, and does none.
	request := &pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Contract{Contract: document}}
	noDrafts := func(context.Context, drafting.Brief) ([]*pb.Finding, error) { return nil, nil }
	if _, err := behavior.Assist(tb.Context(), request, nil, noDrafts); err != nil {
		tb.Fatal(err)
	}
	return read
}
