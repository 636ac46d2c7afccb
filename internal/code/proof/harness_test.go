package proof_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/proof"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/spec/relevance"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// copyOf copies a project of testdata/check, and skips the test if its tools are missing.
func copyOf(t *testing.T, project string) testenv.Tree {
	t.Helper()
	tree := testenv.NewTree(t)
	err := os.CopyFS(tree.Dir, os.DirFS(testenv.Root("testdata", "check", project)))
	if strings.HasPrefix(project, "python") {
		testenv.Tool(t, "pytest")
	} else if !strings.HasPrefix(project, "go") && err == nil {
		err = os.Symlink(filepath.Dir(filepath.Dir(testenv.Tool(t, "vitest"))), filepath.Join(tree.Dir, "node_modules"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// trial says how to prove a tree's requirements.
type trial struct {
	// more holds further requirements, for which every test is claimed.
	more   []string
	adjust func(*lab.Bench, []*proof.Goal)
}

// prove runs the tests as the gate does, links as the check does, and gives the results by the requirements' names.
func (tr trial) prove(t *testing.T, tree testenv.Tree) map[string]*proof.Result {
	t.Helper()
	ctx := t.Context()
	session := must(gate.Open(ctx, &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Path{Path: tree.Dir}, Only: []string{"tests"}}))
	defer session.Close()
	must(session.Judge(ctx, nil))
	bench := session.Bench()
	store := facts.NewStore(ctx, bench.Code, append([]check.Fact{facts.Routes}, proof.Facts...))
	server := parity.ReadServer(ctx, bench.Code, facts.Routes.All(store))
	tests := lists.FlatMap(facts.Tests.All(store), (*testcases.Facts).Runnable)
	var goals []*proof.Goal
	for _, r := range must(features.Find(ctx, bench.Code)).Features[0].Requirements {
		if r.Parts == nil {
			goals = append(goals, goalOf(server, r, lists.Filter(tests, func(test *testcases.Test) bool {
				lines := strings.Split(tree.Read(test.File.Path), "\n")[test.FirstLine-1 : test.EndLine]
				return slices.ContainsFunc(lines, func(line string) bool {
					return strings.HasSuffix(strings.Trim(line, `"`), " "+strings.TrimPrefix(r.Name, "REQ-"))
				})
			})))
		}
	}
	for _, wording := range tr.more {
		goals = append(goals, goalOf(server, &features.Requirement{Requirement: &pb.Requirement{Text: wording}, Name: wording}, tests))
	}
	if tr.adjust != nil {
		tr.adjust(bench, goals)
	}
	byName := map[string]*proof.Result{}
	must(check.Try(ctx, func(pass *check.Pass) error {
		results, err := proof.Run(ctx, pass, proof.Input{Bench: bench, Store: store, Server: server, Goals: goals})
		for _, goal := range goals {
			r := results[goal]
			if byName[goal.Requirement.Name] = r; goal.IsSettled {
				continue
			}
			t.Logf("%s %v plain=%t shown=%t built=%t: %s %q", goal.Requirement.Name,
				lists.Map(goal.Endpoints, func(e *parity.Endpoint) string { return e.Route }), goal.IsPlain, r.Shown, r.LooksBuilt, r.Gap,
				lists.Map(r.Evidence, (*pb.LinkEvidence).GetText))
		}
		return err
	}))
	return byName
}

func goalOf(server *parity.Server, r *features.Requirement, claimed []*testcases.Test) *proof.Goal {
	link := relevance.New(lists.Map(server.Endpoints, func(e *parity.Endpoint) relevance.Operation {
		method, path, _ := strings.Cut(e.Route, " ")
		return relevance.Operation{Method: method, Path: path, Name: append(server.Work(e), parity.Callee{})[0].Name}
	})).Link(relevance.Query{Text: r.GetText()})
	at := func(i int) *parity.Endpoint { return server.Endpoints[i] }
	return &proof.Goal{
		Requirement: r, Endpoints: lists.Map(link.Sure, at), Likely: lists.Map(link.Ranked[len(link.Sure):], at),
		IsPlain: link.IsPlain, Claimed: claimed,
	}
}

// edit replaces old, in which "…" stands for whatever lies between.
type edit struct{ File, Old, New string }

func (e edit) apply(t *testing.T, tree testenv.Tree) {
	t.Helper()
	first, last, _ := strings.Cut(e.Old, "…")
	before, rest, hasFirst := strings.Cut(tree.Read(e.File), first)
	_, after, hasLast := strings.Cut(rest, last)
	if !hasFirst || !hasLast {
		t.Fatalf("%s lacks %q", e.File, e.Old)
	}
	tree.Write(e.File, before+e.New+after)
}
