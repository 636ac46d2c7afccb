package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// stack is a sample project, and a change to it with three faults: a function with no test, a stub and a weakened test.
// It also rewords a function that is well tested, whose knock-out must be caught.
type stack struct {
	sample, tool string
	prepare      func(tb testing.TB, dir string)
	faults       []tooltest.Edit
}

var stacks = []stack{
	{"ruby", "rspec", func(tb testing.TB, _ string) { tb.Helper(); testenv.Tool(tb, "rubocop") }, []tooltest.Edit{
		{File: "lib/shop/cart.rb", Old: "    def total", New: "    def large?\n      @prices.sum > 500\n    end\n\n" +
			"    def refund(_order)\n      raise \"not implemented\"\n    end\n\n    def total"},
		{File: "spec/cart_spec.rb", Old: "to eq(18_000)", New: "not_to be_nil"},
		{File: "lib/shop/cart.rb", Old: "sum >= 10_000", New: "sum > 9_999"},
	}},
	{"php", "phpcs", tooltest.WithComposer, []tooltest.Edit{
		{File: "src/Cart.php", Old: "    public function total", New: "    public function isLarge(): bool\n    {\n" +
			"        return array_sum($this->prices) > 500;\n    }\n\n    public function refund(int $order): void\n    {\n" +
			"        throw new \\LogicException('not implemented');\n    }\n\n    public function total"},
		{File: "tests/CartTest.php", Old: "assertSame(18_000, ", New: "assertNotNull("},
		{File: "src/Cart.php", Old: "sum >= 10_000", New: "sum > 9_999"},
	}},
	{"csharp", "dotnet", tooltest.WithTestKit, []tooltest.Edit{
		{File: "src/Shop/Cart.cs", Old: "    public int Total", New: "    public bool IsLarge() => prices.Sum() > 500;\n\n" +
			"    public void Refund(int order) => throw new NotImplementedException();\n\n    public int Total"},
		{File: "tests/Shop.Tests/CartTests.cs", Old: "Equal(18_000, ", New: "NotNull("},
		{File: "src/Shop/Cart.cs", Old: "sum >= 10_000", New: "sum > 9_999"},
	}},
	{"kotlin", "gradle", tooltest.WithQuickJVM, []tooltest.Edit{
		{File: "src/main/kotlin/shop/Cart.kt", Old: "    fun total", New: "    fun isLarge(): Boolean = prices.sum() > 500\n\n" +
			"    fun refund(order: Int): Int = TODO()\n\n    fun total"},
		{File: "src/test/kotlin/shop/CartTest.kt", Old: "assertEquals(18_000, ", New: "kotlin.test.assertNotNull("},
		{File: "src/main/kotlin/shop/Cart.kt", Old: "sum >= 10_000", New: "sum > 9_999"},
	}},
}

func TestEachStackPassesWhenHealthyAndStopsForEachFault(t *testing.T) {
	program := filepath.Join(t.TempDir(), "referee.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, s := range stacks {
		t.Run(s.sample, func(t *testing.T) {
			testenv.Tool(t, s.tool)
			tree := testenv.NewTree(t)
			if err := os.CopyFS(tree.Dir, os.DirFS(testenv.Root("testdata", "projects", s.sample))); err != nil {
				t.Fatal(err)
			}
			s.prepare(t, tree.Dir)
			tree.Commit("Start")
			if report := runGate(t, program, tree, "--all"); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
				t.Errorf("the healthy project got %v", report)
			}
			if left := tree.Git("status", "--porcelain"); left != "" {
				t.Errorf("the gate left %s", left)
			}
			tooltest.Apply(t, tree.Dir, s.faults...)
			s.expectFaults(t, runGate(t, program, tree, "--only", "stub-bodies,base-tests,knock-outs"))
		})
	}
}

func (s stack) expectFaults(t *testing.T, report *pb.Report) {
	t.Helper()
	var got []string
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			got = append(got, finding.GetRule()+" "+finding.GetLocation().GetPath())
		}
	}
	if !slices.ContainsFunc(report.GetGate().GetKnockOuts(), func(k *pb.KnockOut) bool { return len(k.GetNoticedBy()) > 0 }) {
		t.Errorf("no knock-out was caught: %v", report)
	}
	code, test := " "+s.faults[0].File, " "+s.faults[1].File
	for _, want := range []string{"knockout.not-run" + code, "stub.says-so" + code, "base-tests.weakened" + test} {
		if !slices.Contains(got, want) || report.GetVerdict() != pb.Verdict_VERDICT_FAIL {
			t.Errorf("want %s, and got %v", want, report)
		}
	}
}

func runGate(t *testing.T, program string, tree testenv.Tree, flags ...string) *pb.Report {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, append([]string{"gate", "--no-cache", "--format", "json"}, flags...)...)
	command.Dir, command.Stderr = tree.Dir, &stderr
	command.Env = append(os.Environ(), "XDG_STATE_HOME="+t.TempDir(), "XDG_DATA_HOME="+t.TempDir())
	printed, _ := command.Output() // The verdict decides the exit code.
	report := &pb.Report{}
	if err := protojson.Unmarshal(printed, report); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return report
}
