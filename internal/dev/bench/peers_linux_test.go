package bench_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// A child's peak memory starts at its parent's, so this package imports nothing of Referee.

// cost is what a whole process took.
type cost struct {
	wall   time.Duration
	peakMB int64
}

func (c cost) String() string { return fmt.Sprintf("%d ms, %d MB", c.wall.Milliseconds(), c.peakMB) }

type program struct {
	argv     []string
	exitCode int
}

func (p program) run(b *testing.B, folder string) cost {
	b.Helper()
	command := exec.CommandContext(b.Context(), p.argv[0], p.argv[1:]...)
	command.Dir, command.Env = folder, append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true")
	start := time.Now()
	output, err := command.CombinedOutput()
	wall := time.Since(start)
	if command.ProcessState.ExitCode() != p.exitCode {
		b.Fatalf("%q: %v\n%.2000s", p.argv, err, output)
	}
	return cost{wall, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}
}

// medians lets the programs take turns, so that a change in the machine's load reaches all alike.
func medians(b *testing.B, rounds int, programs ...program) []cost {
	b.Helper()
	folder := os.Getenv("REFEREE_BENCH")
	if folder == "" {
		b.Skip("needs the peers and contracts that `make bench` prepares")
	}
	samples := make([][]cost, len(programs))
	for round := range rounds + 1 {
		for i, p := range programs {
			if sample := p.run(b, folder); round > 0 { // The first round warms the file cache.
				samples[i] = append(samples[i], sample)
			}
		}
	}
	costs := make([]cost, len(programs))
	for i, taken := range samples {
		slices.SortFunc(taken, func(x, y cost) int { return cmp.Compare(x.wall, y.wall) })
		costs[i].wall = taken[rounds/2].wall
		slices.SortFunc(taken, func(x, y cost) int { return cmp.Compare(x.peakMB, y.peakMB) })
		costs[i].peakMB = taken[rounds/2].peakMB
	}
	return costs
}

func reportRatios(b *testing.B, measured, base cost) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(measured.wall)/float64(base.wall), "wall-ratio")
	b.ReportMetric(float64(measured.peakMB)/float64(base.peakMB), "memory-ratio")
}

func referee(contract, source string, exitCode int) program {
	return program{[]string{"./referee", "validate", contract, "--source", source}, exitCode}
}

func large(folder string) program {
	return referee(filepath.Join(folder, "large.openapi.yaml"), filepath.Join(folder, "large.md"), 0)
}

// BenchmarkPeers gives Referee's cost as a share of the fastest peer's.
func BenchmarkPeers(b *testing.B) {
	const good = "good/UC-ROOM-001-reserve-a-room"
	for _, job := range []struct {
		name    string
		rounds  int
		referee program
	}{
		{"150-lines", 21, referee(good+".openapi.yaml", good+".md", 0)},
		{"2-MB", 5, large("400")},
		{"GitHub", 3, referee("github.yaml", good+".md", 1)},
	} {
		b.Run(job.name, func(b *testing.B) {
			contract := job.referee.argv[2]
			costs := medians(b, job.rounds, job.referee,
				program{argv: []string{"node_modules/.bin/redocly", "lint", "--config", "peers/redocly.yaml", contract}},
				program{
					argv: []string{"./vacuum", "lint", "--no-update-check", "--remote=false", "--fail-severity=none", "-r", "peers/vacuum.yaml", contract},
				})
			b.Logf("Referee %v; Redocly %v; vacuum %v", costs[0], costs[1], costs[2])
			reportRatios(b, costs[0], slices.MinFunc(costs[1:], func(x, y cost) int { return cmp.Compare(x.wall, y.wall) }))
		})
	}
}

// BenchmarkTenfold gives the cost of 20 MB as a multiple of that of 2 MB.
func BenchmarkTenfold(b *testing.B) {
	costs := medians(b, 3, large("400"), large("4000"))
	b.Logf("2 MB: %v; 20 MB: %v", costs[0], costs[1])
	reportRatios(b, costs[1], costs[0])
}
