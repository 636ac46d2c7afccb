package gate_test

import (
	"context"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/gate"
)

// sheet is a board in memory, on which one helper has had its turn before the lead gets it.
type sheet struct {
	pieces, taken, given int
	results              map[int][]byte
	refused              error
}

func (s *sheet) Take(context.Context) (int, bool) {
	s.taken++
	return s.taken - 1, s.taken <= s.pieces && s.results != nil
}
func (s *sheet) Give(_ context.Context, piece int, result []byte) { s.results[piece] = result }
func (s *sheet) Spoil(context.Context)                            { s.results = nil }
func (s *sheet) Close(context.Context) (map[int][]byte, int)      { return s.results, 1 }

// judgeWithHelp lets a helper go first, in a folder that helperDir gives at that moment.
func judgeWithHelp(t *testing.T, tree testenv.Tree, helperDir func() string, leaves func()) (*pb.Report, *sheet) {
	t.Helper()
	board := &sheet{results: map[int][]byte{}}
	ctx := crew.With(t.Context(), func(ctx context.Context, writeBrief func() ([]byte, error), pieces int) crew.Lead {
		brief, err := writeBrief()
		if err != nil {
			t.Error(err)
		}
		board.pieces = pieces
		board.refused, board.given = gate.Help(ctx, helperDir(), brief, board), len(board.results)
		leaves()
		return board
	})
	report, err := gate.Run(ctx, &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Path{Path: tree.Dir}, Only: []string{"knock-outs"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return report, board
}

// weaklyTested adds a function whose test asserts too little, after a statement of choice.
func weaklyTested(t *testing.T, statement string) testenv.Tree {
	t.Helper()
	testenv.Tool(t, "node")
	return testenv.NewTree(t, "package.json", `{"type": "module", "scripts": {"test": "node --test"}}`).Commit("Begin").Write(
		"sums.js", "export function triple(x) {\n  return x * 3;\n}\n",
		"sums.test.js", "import test from 'node:test';\nimport assert from 'node:assert';\n"+
			"import { triple } from './sums.js';\ntest('triples', () => { const got = triple(2); "+statement+" assert.notEqual(got, 99); });\n")
}

const missedTriple = "FAIL knock-outs=FAIL(knockout.missed@sums.js:1)"

func TestAHelpersAnswerIsReported(t *testing.T) {
	tree := weaklyTested(t, "")
	report, board := judgeWithHelp(t, tree, func() string { return tree.Dir }, func() {})
	if expect(t, report, missedTriple); board.given != 1 || board.refused != nil {
		t.Errorf("the helper gave %d: %v", board.given, board.refused)
	}
}

func TestAHelperWithOtherFilesDoesNothing(t *testing.T) {
	other := weaklyTested(t, "if (got !== 6) throw new Error('wrong');")
	report, board := judgeWithHelp(t, weaklyTested(t, ""), func() string { return other.Dir }, func() {})
	if expect(t, report, missedTriple); board.refused == nil || !strings.Contains(board.refused.Error(), "other files") {
		t.Errorf("the helper gave %d: %v", board.given, board.refused)
	}
}

func TestAFailureThatAnotherWorkerCausesNoticesNothing(t *testing.T) {
	for name, statement := range map[string]string{
		"a taken port":   "if (process.env.CROWDED && got !== 6) throw new Error('listen EADDRINUSE');",
		"untouched code": "if (process.env.CROWDED) throw new Error('the table is not empty');",
	} {
		t.Run(name, func(t *testing.T) {
			tree := weaklyTested(t, statement)
			crowd := func() string {
				t.Setenv("CROWDED", "1")
				return tree.Dir
			}
			report, board := judgeWithHelp(t, tree, crowd, func() { t.Setenv("CROWDED", "") })
			if expect(t, report, missedTriple); board.results != nil {
				t.Errorf("the board kept %v", board.results)
			}
		})
	}
}
