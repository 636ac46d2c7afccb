//go:build unix

package service_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

// shop is the project of testdata/reruns.txtar, with a change that adds a function.
type shop struct {
	*testing.T
	testenv.Tree
	machine testenv.Tree
}

const charge = "package shop\n\nfunc Charge(count int) int {\n\treturn count * 3\n}\n"

func newShop(t *testing.T) *shop {
	t.Helper()
	testenv.Cache(t)
	s := &shop{t, testenv.NewTree(t), testenv.NewTree(t, "bin/probe", "#!/bin/sh\necho good\n")}
	archive, err := txtar.ParseFile("testdata/reruns.txtar")
	s.must(err)
	for _, file := range archive.Files {
		s.Write(file.Name, string(file.Data))
	}
	s.must(os.Symlink("good", s.path("data/link")))
	s.must(os.Chmod(filepath.Join(s.machine.Dir, "bin", "probe"), 0o700))
	s.Commit("first").Git("switch", "--quiet", "--create", "work")
	s.Write("charge.go", charge)
	t.Setenv("PATH", filepath.Join(s.machine.Dir, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("RUNS", filepath.Join(s.machine.Dir, "runs"))
	t.Setenv("REGION", "good")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return s
}

func (s *shop) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s *shop) path(name string) string { return filepath.Join(s.Dir, name) }

// judge gives a report and the commands that ran for it. Runs with and without the cache each have their own record.
func (s *shop) judge(isGate, noCache bool) (*pb.Report, string) {
	s.Setenv("XDG_STATE_HOME", filepath.Join(s.machine.Dir, fmt.Sprint("state-", noCache)))
	s.machine.Write("runs", "")
	var request run.Request = &pb.CheckFeatureRequest{Workspace: &pb.CheckFeatureRequest_Path{Path: s.Dir}, NoCache: noCache}
	if isGate {
		request = &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Path{Path: s.Dir}, DebtFile: new(""), NoCache: noCache}
	}
	report, _, err := service.New(service.Policy{Roots: []string{s.Dir}, AllowExec: true}).Call(s.Context(), request, nil)
	s.must(err)
	return report, strings.Join(strings.Fields(s.machine.Read("runs")), " ")
}

// agree wants the same report with and without the cache.
func (s *shop) agree(after string, isGate bool) (report *pb.Report, ran string) {
	s.Helper()
	report, ran = s.judge(isGate, false)
	afresh, ranAfresh := s.judge(isGate, true)
	if !proto.Equal(afresh, report) {
		s.Fatalf("after %s, the cache changes the report:\n%s", after,
			diff.Diff("afresh", []byte(prototext.Format(afresh)), "cached", []byte(prototext.Format(report))))
	}
	s.Logf("after %s: %s; ran %q of %q", after, report.GetVerdict(), ran, ranAfresh)
	return report, ran
}

// swap turns one word of a file into another, or back. The file keeps its size and its time.
func (s *shop) swap(name, one, other string) func() {
	return func() {
		info, err := os.Stat(name)
		s.must(err)
		content, _ := os.ReadFile(name)
		s.must(os.WriteFile(name, []byte(strings.NewReplacer(one, other, other, one).Replace(string(content))), 0o600))
		s.must(os.Chtimes(name, info.ModTime(), info.ModTime()))
	}
}

// faults gives edits that each stop a pass, and that are undone by doing them again.
func (s *shop) faults() []func() {
	flip := func(isOn bool, on, off func() error) { s.must(map[bool]func() error{false: on, true: off}[isOn]()) }
	return []func(){
		s.swap(s.path("order.go"), "> 10", "> 99"),
		s.swap(s.path("local.env"), "good", "evil"),
		s.swap(s.path("node_modules/rates/table"), "good", "evil"),
		s.swap(filepath.Join(s.machine.Dir, "bin", "probe"), "good", "evil"),
		s.swap(s.path("specs/001-shop/tasks.md"), "[x]", "[ ]"),
		func() { s.Setenv("REGION", map[string]string{"good": "evil", "evil": "good"}[os.Getenv("REGION")]) },
		func() {
			info, _ := os.Stat(s.path("data/hook"))
			s.must(os.Chmod(s.path("data/hook"), info.Mode()^0o100))
		},
		func() {
			target, _ := os.Readlink(s.path("data/link"))
			s.must(os.Remove(s.path("data/link")))
			s.must(os.Symlink(map[string]string{"good": "evil", "evil": "good"}[target], s.path("data/link")))
		},
		func() { // The tests pass, and notice no knock-out.
			lax := s.path("data/lax")
			flip(s.Read("data/lax") != "", func() error { return os.WriteFile(lax, []byte("1"), 0o600) }, func() error { return os.Remove(lax) })
		},
	}
}

func passes(report *pb.Report) bool {
	return report.GetVerdict() == pb.Verdict_VERDICT_PASS || report.GetVerdict() == pb.Verdict_VERDICT_CONDITIONAL_PASS
}

// Each fault is made while the cache holds a pass of the tree without it. Harmless edits come in between.
func TestTheCacheChangesNoReport(t *testing.T) {
	s, random := newShop(t), rand.New(rand.NewPCG(18, 4))
	harmless := []func(){
		s.swap(s.path("charge.go"), "count * 3", "3 * count"),
		func() { s.Write("README.md", fmt.Sprint(random.Int())) },
		func() { s.Commit("more") },
		func() { s.Commit("merged").Git("branch", "--force", "main") },
	}
	if report, _ := s.agree("no edit", false); !passes(report) {
		t.Fatal(report)
	}
	faults := s.faults()
	for round, i := range random.Perm(len(faults)) {
		faults[i]()
		if report, _ := s.agree(fmt.Sprint("fault ", i), false); passes(report) {
			t.Errorf("fault %d passes", i)
		}
		if faults[i](); round%3 == 2 {
			harmless[random.IntN(len(harmless))]()
			s.agree("a harmless edit", false)
			s.agree("a harmless edit, at the gate", true)
		} else {
			s.judge(false, false)
			s.judge(false, true)
		}
	}
}

func TestRerunsCostWhatChanged(t *testing.T) {
	s := newShop(t)
	expect := func(after, want string) {
		t.Helper()
		if _, ran := s.judge(false, false); strings.Count(ran, "tests") != strings.Count(want, "tests") ||
			strings.Count(ran, "lint") != strings.Count(want, "lint") || strings.Count(ran, "build") != strings.Count(want, "build") {
			t.Errorf("after %s, it ran %q; want %q", after, ran, want)
		}
	}
	s.judge(false, false)
	expect("no edit", "")
	expect("still none", "")
	s.Write("README.md", "An edit that is elsewhere.")
	expect("an edit", "build tests lint, and once for each knock-out: tests tests tests")
	s.Write("local.env", "evil\n")
	s.judge(false, false)
	expect("a failure", "build tests")
}
