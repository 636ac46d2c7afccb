package gate_test

import (
	"fmt"
	"go/build"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// cost adds up the time of this process and of the commands that it waited for.
type cost struct{ wall, cpu time.Duration }

func usage(b *testing.B, who int) (used syscall.Rusage) {
	b.Helper()
	if err := syscall.Getrusage(who, &used); err != nil {
		b.Fatal(err)
	}
	return used
}

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	self, children := usage(b, syscall.RUSAGE_SELF), usage(b, syscall.RUSAGE_CHILDREN)
	return time.Duration(self.Utime.Nano() + self.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano())
}

func (c *cost) add(b *testing.B, work func()) {
	b.Helper()
	started, used := time.Now(), cpuTime(b)
	work()
	c.wall, c.cpu = c.wall+time.Since(started), c.cpu+cpuTime(b)-used
}

// compare takes turns between the two, so that other load on the machine falls on both alike.
func compare(b *testing.B, gate, baseline func()) {
	b.Helper()
	var ours, theirs cost
	for b.Loop() {
		ours.add(b, gate)
		theirs.add(b, baseline)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.wall.Seconds()/float64(b.N), "gate-s")
	b.ReportMetric(theirs.wall.Seconds()/float64(b.N), "baseline-s")
	b.ReportMetric(float64(ours.wall)/float64(theirs.wall), "wall-ratio")
	b.ReportMetric(float64(ours.cpu)/float64(theirs.cpu), "cpu-ratio")
}

// BenchmarkFileLevelChecks sets every check that reads files beside gofmt -l, on Go's own source.
func BenchmarkFileLevelChecks(b *testing.B) {
	source := filepath.Join(build.Default.GOROOT, "src")
	compare(b, func() {
		request := &pb.RunGateRequest{
			Only: []string{"file-size", "stub-keywords", "stub-bodies", "contract-parity", "migrations"}, DebtFile: new(string),
		}
		if _, err := try(b, source, request); err != nil {
			b.Fatal(err)
		}
	}, func() {
		// Its exit code says only that some of Go's test data is broken on purpose.
		if _, err := proc.Run(b.Context(),
			proc.Command{Args: []string{filepath.Join(build.Default.GOROOT, "bin", "gofmt"), "-l", source}}); err != nil {
			b.Fatal(err)
		}
	})
	b.ReportMetric(float64(usage(b, syscall.RUSAGE_SELF).Maxrss)/1024, "peak-MB")
}

// BenchmarkWholeGate sets a gate beside the commands that a person would type. The
// project is tiny and the build cache warm, which gives the gate's own share its greatest weight.
func BenchmarkWholeGate(b *testing.B) {
	b.Setenv("GOFLAGS", "-count=1 -buildvcs=false")
	project, scratch := testenv.Root("testdata", "projects", "go"), b.TempDir()
	lint, binary := []string{"go", "vet", "./..."}, filepath.Join(scratch, "shop")
	if proc.Installed("golangci-lint") {
		lint = []string{"golangci-lint", "run", "--no-config", "--allow-parallel-runners"}
	}
	gate := func() {
		report, err := try(b, project, &pb.RunGateRequest{Scope: &pb.RunGateRequest_All{All: true}, DebtFile: new(string)})
		if report.GetVerdict() != pb.Verdict_VERDICT_PASS {
			b.Fatal(report, err)
		}
	}
	byHand := func() {
		for _, args := range [][]string{
			{"go", "build", "./..."},
			{"go", "test", "-coverpkg=./...", "-coverprofile=" + filepath.Join(scratch, "cover.out"), "./..."},
			lint,
			{"go", "build", "-o", binary, "./cmd/shop"},
			{binary, "--help"},
			{"rm", binary}, // The go command would not link it again.
		} {
			if result, err := proc.Run(b.Context(), proc.Command{Args: args, Dir: project}); err != nil || result.ExitCode != 0 {
				b.Fatal(args, result.Output(), err)
			}
		}
	}
	gate()
	byHand()
	compare(b, gate, byHand)
}

// BenchmarkTenFunctions sets a whole gate on a change of ten functions beside the project's own test run. The project has
// 20 packages of 10 tests. Each test waits a tenth of a second, as one that uses a database or a server does.
func BenchmarkTenFunctions(b *testing.B) {
	b.Setenv("GOFLAGS", "-buildvcs=false")
	testenv.Cache(b)
	const packages, functionsEach = 20, 10
	tree := testenv.NewTree(b, "go.mod", "module shop\n\ngo 1.22\n")
	write := func(number, functions int) {
		code, tests := "package rates\n", "package rates\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n"
		for i := range functions {
			name := fmt.Sprintf("Rate%dOf%d", i, number)
			code += fmt.Sprintf("\nfunc %s(cents int) int {\n\treturn cents*%d + 1\n}\n", name, i+2)
			tests += fmt.Sprintf("\nfunc Test%s(t *testing.T) {\n\ttime.Sleep(100 * time.Millisecond)\n"+
				"\tif got := %[1]s(10); got != %d {\n\t\tt.Error(got)\n\t}\n}\n", name, 10*(i+2)+1)
		}
		tree.Write(fmt.Sprintf("p%d/rates.go", number), code, fmt.Sprintf("p%d/rates_test.go", number), tests)
	}
	for number := range packages {
		write(number, functionsEach)
	}
	tree.Commit("first")
	for number := range 10 {
		write(number, functionsEach+1)
	}
	gate := func() {
		report, err := try(b, tree.Dir, &pb.RunGateRequest{DebtFile: new(string)})
		if report.GetVerdict() != pb.Verdict_VERDICT_PASS || len(report.GetGate().GetKnockOuts()) != 20 {
			b.Fatal(report, err)
		}
	}
	ownTests := func() {
		result, err := proc.Run(b.Context(), proc.Command{Args: []string{"go", "test", "-count=1", "./..."}, Dir: tree.Dir})
		if err != nil || result.ExitCode != 0 {
			b.Fatal(result.Output(), err)
		}
	}
	gate() // It keeps the base's results.
	ownTests()
	compare(b, gate, ownTests)
}
