package trace_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// A shape is a project that grows: each § stands for a count. A file with one in its name is
// written many times, and the part of any other that follows a ¶ is repeated.
var shapes = func() map[string][]string {
	const (
		asks    = "- **FR-§**: Users MUST be able to create an order with POST /orders§\n"
		paths   = "openapi: 3.0.3\ninfo: {title: Orders, version: '1'}\npaths:\n"
		linked  = "  /orders§:\n    post: {x-fr-id: FR-§, responses: {'201': {description: Made}}}\n"
		head    = "package shop\n\nimport (\n\t\"net/http\"\n\t\"testing\"\n)\n"
		handler = "func routes§(mux *http.ServeMux) { mux.HandleFunc(\"POST /orders§\", create§) }\n" +
			"func create§(w http.ResponseWriter, r *http.Request) { w.WriteHeader(len(r.Host)) }\n"
		test = "// Covers FR-001 of §-orders, and FR-§.\nfunc TestCreate§(t *testing.T) { if len(t.Name()) != § { t.Fatal() } }\n"
	)
	return map[string][]string{
		"one-file": {specPath, specHead + "¶" + asks, contractPath, paths + "¶" +
			linked, "a.go", head + "¶" + handler, "a_test.go", head + "¶" + test},
		"source-files": {specPath, specHead + "¶" + asks, contractPath, paths +
			"¶" + linked, "p§/a.go", head + handler, "p§/a_test.go", head + test},
		"specs": {"specs/§-orders/spec.md", specHead +
			creates, "specs/§-orders/contracts/openapi.yaml", contractHead + posts, "p§/a_test.go", head + test},
		"shared": {"specs/§-orders/spec.md", specHead + creates, "openapi.yaml", paths +
			"¶" + swap(linked, "FR-§", "FR-001, summary: §-orders")},
		"unlinked": {specPath, specHead + "¶" + asks, contractPath, paths +
			"¶  /things§:\n    post: {responses: {'201': {description: Made}}}\n"},
		"findings": {specPath, specHead + "¶" + asks, contractPath, contractHead +
			posts, "tasks.md", "¶- [x] T§ Create q§/index.md\n", "p§/index.md", ""},
	}
}()

// grow writes a shape at a count.
func grow(tree testenv.Tree, name string, count int) {
	each := func(text string) (filled []string) {
		for n := range count {
			filled = append(filled, strings.ReplaceAll(text, "§", fmt.Sprint(n+1)))
		}
		return filled
	}
	for files := shapes[name]; len(files) > 0; files = files[2:] {
		if once, repeated, _ := strings.Cut(files[1], "¶"); !strings.Contains(files[0], "§") {
			tree.Write(files[0], once+strings.Join(each(repeated), ""))
			continue
		}
		texts := each(files[1])
		for i, path := range each(files[0]) {
			tree.Write(path, texts[i])
		}
	}
}

func BenchmarkScale(b *testing.B) {
	for _, name := range []string{"one-file", "source-files", "specs", "shared", "unlinked", "findings"} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", name, times), func(b *testing.B) {
				count, tree := 200*times, testenv.NewTree(b)
				gate := gateReport("", passed)
				grow(tree, name, count)
				for n := range count {
					gate.GetGate().Tests = append(gate.GetGate().Tests,
						&pb.TestOutcome{Path: fmt.Sprintf("up/p%d/a_test.go", n), Name: fmt.Sprint("TestCreate", n), Status: passed})
				}
				b.ReportAllocs()
				for b.Loop() {
					if rows := len(run(b, tree, gate).GetTrace().GetRows()); rows != count {
						b.Fatal(rows)
					}
				}
			})
		}
	}
}
