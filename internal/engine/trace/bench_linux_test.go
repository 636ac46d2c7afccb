package trace_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// In these, # stands for a requirement's number and @ for a helper's.
const (
	benchHandler = `package shop

import "net/http"

func routes#(mux *http.ServeMux) { mux.HandleFunc("POST /orders#", create#) }

func create#(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(price#x0(r.URL.Query()["item"]))
}
`
	benchHelper = `
func price#x@(items []string) (total int) {
	for _, item := range items {
		if len(item) > @ {
			total += len(item) * #
		}
	}
	return total
}
`
	benchTest = `package shop

import "testing"

// Covers FR-#.
func TestCreate#(t *testing.T) {
	if price#x0([]string{"tea"}) != 3*# {
		t.Fatal("wrong price")
	}
}
`
)

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkFiveHundredRequirements traces each to an operation, a route, a handler, a test and a clause of its own.
func BenchmarkFiveHundredRequirements(b *testing.B) {
	tree, lines := testenv.NewTree(b), 0
	var spec, paths strings.Builder
	var reports []*pb.Report
	for n := 1; n <= 500; n++ {
		fill := strings.NewReplacer("#", fmt.Sprint(n)).Replace
		code := []string{benchHandler}
		for helper := range 21 {
			code = append(code, strings.ReplaceAll(benchHelper, "@", fmt.Sprint(helper)))
		}
		source := fill(strings.Join(code, ""))
		lines += strings.Count(source+benchTest, "\n")
		tree.Write(fill("shop/order#.go"), source, fill("shop/order#_test.go"), fill(benchTest))
		spec.WriteString(fill("- **FR-#**: Users MUST be able to create an order with POST /orders#\n"))
		paths.WriteString(fill("  /orders#:\n    post: {x-fr-id: FR-#, responses: {'201': {description: Made}}}\n"))
		reports = append(reports, gateReport(fill("shop/order#_test.go"), passed, fill("TestCreate#")), behaviorReport(passed, fill("FR-#")))
	}
	tree.Write(specPath, specHead+spec.String(), contractPath, swap(contractHead, "  /orders:\n", paths.String()))
	used := cpuTime(b)
	for b.Loop() {
		if report := run(b, tree, reports...); report.GetVerdict() != pb.Verdict_VERDICT_PASS || len(report.GetTrace().GetRows()) != 500 {
			b.Fatal(report.GetVerdict(), report.GetTrace().GetRows()[0])
		}
	}
	b.ReportMetric((cpuTime(b)-used).Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(lines), "lines")
}
