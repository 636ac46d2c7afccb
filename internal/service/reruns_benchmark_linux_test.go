package service_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
)

// cost adds up the time of this process and of the commands that it waited for.
type cost struct{ wall, cpu, rounds float64 }

func cpuSeconds() (seconds float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		_ = syscall.Getrusage(who, &used) // It fails only for another who.
		seconds += time.Duration(used.Utime.Nano() + used.Stime.Nano()).Seconds()
	}
	return seconds
}

func (c *cost) add(work func()) {
	began, used := time.Now(), cpuSeconds()
	work()
	c.wall, c.cpu, c.rounds = c.wall+time.Since(began).Seconds(), c.cpu+cpuSeconds()-used, c.rounds+1
}

func (c *cost) report(b *testing.B, name string, other *cost, otherName string) {
	b.Helper()
	for name, c := range map[string]*cost{name: c, otherName: other} {
		b.ReportMetric(c.wall/c.rounds, name+"-s")
		b.ReportMetric(c.cpu/c.rounds, name+"-cpu-s")
	}
	b.ReportMetric(c.wall/c.rounds/(other.wall/other.rounds), name+"/"+otherName)
	b.ReportMetric(c.cpu/c.rounds/(other.cpu/other.rounds), name+"/"+otherName+"-cpu")
}

// BenchmarkReruns sets a check of an unchanged tree beside a cold one, and a check after an edit of one function beside the
// project's own tests. REFEREE_BENCH_PROJECT names a repository to copy in place of the generated one. REFEREE_BENCH_TESTS is then the
// command for its tests, and REFEREE_BENCH_EDIT one that edits a function, differently for each $ROUND.
func BenchmarkReruns(b *testing.B) {
	testenv.Cache(b)
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	dir := filepath.Join(b.TempDir(), "project")
	shell := func(line string, env ...string) {
		if result, err := proc.Run(b.Context(), proc.Command{Args: proc.Shell(line), Dir: dir, Env: env}); err != nil || result.ExitCode != 0 {
			b.Fatal(line, result.Output(), err)
		}
	}
	if os.Getenv("REFEREE_BENCH_PROJECT") == "" {
		dir = generatedProject(b).Dir
	} else if os.Mkdir(dir, 0o700) == nil {
		shell(`cp -a "$REFEREE_BENCH_PROJECT/." .`)
	}
	round := 0
	edit := func() {
		round++
		shell(cmp.Or(os.Getenv("REFEREE_BENCH_EDIT"), `sed -i "0,/cents \* [0-9]*/s//cents * 2 + 0*$ROUND/" p0/fees.go`),
			fmt.Sprint("ROUND=", round))
	}
	tests := func() { shell(cmp.Or(os.Getenv("REFEREE_BENCH_TESTS"), "go test -count=1 ./...")) }
	var report *pb.Report
	check := func() {
		var err error
		request := &pb.CheckFeatureRequest{Workspace: &pb.CheckFeatureRequest_Path{Path: dir}}
		if report, _, err = service.New(service.Policy{Roots: []string{dir}, AllowExec: true}).Call(b.Context(), request, nil); err != nil {
			b.Fatal(err)
		}
	}
	var cold, unchanged, edited, own cost
	edit()
	tests() // It fills the tools' own caches.
	cold.add(check)
	for b.Loop() {
		unchanged.add(check)
		edit()
		own.add(tests)
		edited.add(check)
	}
	for _, result := range report.GetChecks() {
		b.Log(result.GetId(), result.GetStatus(), result.GetEvidence())
	}
	b.ReportMetric(0, "ns/op")
	unchanged.report(b, "unchanged", &cold, "cold")
	edited.report(b, "edited", &own, "tests")
}

// generatedProject is a Go library of 24,000 lines, with five requirements. Each of its 400 tests waits a tenth of a second,
// as one that uses a database or a server does.
func generatedProject(b *testing.B) testenv.Tree {
	b.Helper()
	const packages, files, functions = 20, 5, 4
	tree := testenv.NewTree(b, "go.mod", "module shop\n\ngo 1.22\n")
	spec := "# Feature Specification: Shop\n\n## Requirements\n\n"
	for p := range packages {
		for f := range files {
			code, tests := "package fees\n", "package fees\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n"
			for i := range functions {
				name := fmt.Sprintf("Fee%dOf%dIn%d", i, f, p)
				code += fmt.Sprintf("\nfunc %s(cents int) int {\n\tfee := cents * 2\n%s\treturn fee\n}\n", name, strings.Repeat("\tfee++\n", 48))
				tests += fmt.Sprintf("\nfunc Test%s(t *testing.T) {\n\ttime.Sleep(100 * time.Millisecond)\n"+
					"\tif got := %[1]s(1); got != 50 {\n\t\tt.Error(got)\n\t}\n}\n", name)
			}
			name := fmt.Sprintf("p%d/fees%s", p, strings.Repeat("_more", f))
			tree.Write(name+".go", code, name+"_test.go", tests)
		}
	}
	for i, thing := range []string{"Quantity", "Weight", "Discount", "Length", "Price"} {
		word := strings.ToLower(thing)
		spec += fmt.Sprintf("- **FR-00%d**: System MUST reject an order whose %s is above %d0.\n", i+1, word, i+1)
		tree.Write(fmt.Sprintf("p%d/rule.go", i+1), fmt.Sprintf("package fees\n\nimport \"errors\"\n\nfunc Check%s(%s int) error {\n"+
			"\tif %[2]s > %d0 {\n\t\treturn errors.New(\"the order's %[2]s is too large\")\n\t}\n\treturn nil\n}\n", thing, word, i+1),
			fmt.Sprintf("p%d/rule_test.go", i+1), fmt.Sprintf("package fees\n\nimport \"testing\"\n\nfunc TestRejects%s(t *testing.T) {\n"+
				"\tif Check%[1]s(%[2]d1) == nil || Check%[1]s(%[2]d0) != nil {\n\t\tt.Error(\"want an error\")\n\t}\n}\n", thing, i+1))
	}
	return tree.Write("specs/001-shop/spec.md", spec).Commit("first")
}
