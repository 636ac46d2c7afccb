package parity

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/routing"
)

// Each archive has two files beside its code. "found" lists every route with its handler, and "statuses" gives the check's
// status for a contract that has only one operation.
func TestFrameworks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/routes/*.txtar")
	for _, name := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			files, _ := readFixture(t, name)
			if got := routesIn(t, files); got != files["found"] {
				t.Errorf("the routes are\n%s", got)
			}
			for line := range strings.Lines(files["statuses"]) {
				want, operation, _ := strings.Cut(strings.TrimSpace(line), " ")
				judged := maps.Clone(files)
				judged["openapi.yaml"] = contractOf("servers: [{url: /}]\n", operation)
				if got := checkTree(t, judged); got.GetStatus().String() != "STATUS_"+want {
					t.Errorf("%s: want %s, got %v: %s", operation, want, got.GetStatus(), got.GetEvidence())
				}
			}
		})
	}
}

func routesIn(t *testing.T, files map[string]string) string {
	t.Helper()
	code, facts := openTree(t, files)
	var lines []string
	for _, r := range routing.Find(t.Context(), evaluate.Link(t.Context(), facts), code).Routes {
		line := r.String()
		if r.Handler != nil && r.Handler.Name == "" {
			line += " (inline)"
		} else if r.Handler != nil {
			line += " " + r.Handler.Name
		}
		lines = append(lines, line+"\n")
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

func TestBrokenSourceGivesOnlyWellFormedRoutes(t *testing.T) {
	archives, _ := filepath.Glob("testdata/routes/*.txtar")
	random, piece := rand.New(rand.NewPCG(1, 9)), regexp.MustCompile(`'[^'\n]*'|"[^"\n]*"|:?\w+|\([^()]*\)`)
	for round := range 120 {
		files, _ := readFixture(t, archives[round%len(archives)])
		for _, name := range slices.Sorted(maps.Keys(files)) {
			files[name] = piece.ReplaceAllStringFunc(files[name], func(written string) string {
				if random.IntN(40) > 0 {
					return written
				}
				return []string{"", "()", "x", `""`, "[]", written + ", " + written}[random.IntN(6)]
			})
		}
		for line := range strings.Lines(routesIn(t, files)) {
			if !strings.Contains(line, "/") || strings.Contains(line, "//") {
				t.Errorf("round %d gave %q", round, line)
			}
		}
	}
}
