package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// expectIn wants the findings of one check that are more than notes, each as "rule@file:line".
func expectIn(t *testing.T, report *pb.Report, id string, want ...string) {
	t.Helper()
	result := lists.Find(report.GetChecks(), func(result *pb.CheckResult) bool { return result.GetId() == id })
	var got []string
	for _, finding := range result.GetFindings() {
		if at := finding.GetLocation(); finding.GetSeverity() != pb.Severity_SEVERITY_NOTE {
			got = append(got, fmt.Sprintf("%s@%s:%d", finding.GetRule(), at.GetPath(), at.GetLine()))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q\n%v", got, want, result)
	}
}

// expectKnockOuts wants each as its function, its constant, its outcome, and the tests that noticed or ran it.
func expectKnockOuts(t *testing.T, report *pb.Report, want ...string) {
	t.Helper()
	got := lists.Map(report.GetGate().GetKnockOuts(), func(k *pb.KnockOut) string {
		parts := []string{k.GetFunction(), k.GetConstant(), strings.TrimPrefix(k.GetOutcome().String(), "KNOCK_OUT_OUTCOME_")}
		parts = append(parts, lists.Map(slices.Concat(k.GetNoticedBy(), k.GetRunBy()), (*pb.TestOutcome).GetName)...)
		if k.GetExcuse() != "" {
			parts = append(parts, "excused")
		}
		return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	})
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q\n%s", got, want, evidence(report, "knock-outs"))
	}
}

// sampleChange adds a tested function, one whose test asserts too little and one with no test, and loosens an old assertion.
type sampleChange struct {
	sample, tool string
	// edits holds a file, a text in it, and what to put in that text's place.
	edits    [][3]string
	loosened string
	want     []string
}

var sampleChanges = []sampleChange{
	{
		sample: "python", tool: "pytest", loosened: "tests/test_fees.py:15",
		edits: [][3]string{
			{"src/lending/fees.py", "def late_fee", `def tax(cents):
    return cents // 5


def labels(fees: list[int]) -> list[str]:
    """Give each in words."""
    return [f"{fee} cents" for fee in fees]


def is_high(fee):
    return fee > 500


def late_fee`},
			{"tests/test_fees.py", `out == "50\n"`, `out != ""


def test_tax():
    assert tax(50) == 10


def test_labels():
    assert labels([1]) is not None`},
			{"tests/test_fees.py", "import late_fee", "import labels, late_fee, tax"},
		},
		want: []string{"tax 0 CAUGHT test_tax", "tax 79 CAUGHT test_tax", "labels [] MISSED test_labels", "is_high MISSED"},
	},
	{
		sample: "node", tool: "vitest", loosened: "src/lending.test.ts:11",
		edits: [][3]string{
			{"src/fees.ts", "/** The fee", `export const tax = (cents: number) => cents / 5;

export async function labels(fees: number[]): Promise<string[]> {
  return fees.map((fee) => fee + " cents");
}

export function isHigh(fee: number): boolean {
  return fee > 500;
}

/** The fee`},
			{"src/lending.test.ts", "toBe(50)", "toBeGreaterThan(0)"},
			{"src/lending.test.ts", `describe("renew"`, `import { labels, tax } from "./fees.js";

it("taxes (a fifth)", () => {
  expect(tax(50)).toBe(10);
});

it("labels", async () => {
  expect(await labels([1])).toBeDefined();
});

describe("renew"`},
		},
		want: []string{"tax 0 CAUGHT taxes (a fifth)", "tax 79 CAUGHT taxes (a fifth)", "labels [] MISSED labels", "isHigh MISSED"},
	},
	{
		sample: "rust", tool: "cargo", loosened: "src/money.rs:47",
		edits: [][3]string{
			{"src/money.rs", "/// Writes cents", `pub fn tax(cents: u64) -> Option<u64> {
    cents.checked_div(5)
}

pub fn labels(fees: &[u64]) -> Result<Vec<String>, String> {
    Ok(fees.iter().map(|fee| display(*fee)).collect())
}

pub fn is_high(fee: u64) -> bool { fee > 500 }

/// Writes cents`},
			{"src/money.rs", `assert_eq!(display(705), "7.05");`, `assert!(display(705).contains('7'));
    }

    #[test]
    fn taxes() {
        assert_eq!(super::tax(50), Some(10));
    }

    #[test]
    fn labels() {
        assert!(super::labels(&[1]).is_ok());`},
		},
		want: []string{
			"tax Some(0) CAUGHT tests::taxes", "tax Some(79) CAUGHT tests::taxes",
			"labels Ok(Default::default()) MISSED tests::labels", "is_high MISSED",
		},
	},
	{
		sample: "java", tool: "mvn", loosened: "src/test/java/shop/CartTest.java:18",
		edits: [][3]string{
			{"src/main/java/shop/Cart.java", "    public int total", `    public static String tax(int cents) {
        return cents / 5 + " cents";
    }

    public List<Integer> largest() {
        return prices.stream().sorted().limit(1).toList();
    }

    public boolean isLarge() {
        return total() > 500;
    }

    public int total`},
			{
				"src/test/java/shop/CartTest.java", "assertEquals(18_000, cart.total());",
				`org.junit.jupiter.api.Assertions.assertTrue(cart.total() > 0);
    }

    @Test
    void taxes() {
        assertEquals("10 cents", Cart.tax(50));
    }

    @Test
    void findsTheLargest() {
        org.junit.jupiter.api.Assertions.assertNotNull(new Cart().largest());`,
			},
		},
		want: []string{
			`Cart.tax "referee" CAUGHT CartTest.taxes`, "Cart.largest new java.util.ArrayList<>() MISSED CartTest.findsTheLargest",
			"Cart.isLarge MISSED",
		},
	},
}

func TestExperimentsWithEachToolchain(t *testing.T) {
	t.Setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC") // Short runs end sooner so.
	for _, c := range sampleChanges {
		t.Run(c.sample, func(t *testing.T) {
			tool, tree := testenv.Tool(t, c.tool), testenv.NewTree(t)
			err := os.CopyFS(tree.Dir, os.DirFS(testenv.Root("testdata", "projects", c.sample)))
			if c.sample == "node" && err == nil {
				err = os.Symlink(filepath.Dir(filepath.Dir(tool)), filepath.Join(tree.Dir, "node_modules"))
			}
			if err != nil {
				t.Fatal(err)
			}
			tree.Commit("first")
			for _, edit := range c.edits {
				tree.Write(edit[0], edited(tree.Read(edit[0]), edit[1], edit[2]))
			}
			report := judge(t, tree, "base-tests", "knock-outs")
			expectIn(t, report, "base-tests", "base-tests.weakened@"+c.loosened)
			expectKnockOuts(t, report, c.want...)
		})
	}
}
