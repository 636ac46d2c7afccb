package java

import (
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

const (
	cart     = "src/main/java/shop/Cart.java"
	cartTest = "src/test/java/shop/CartTest.java"
)

func inCart(old, text, at string) tooltest.Plant {
	return tooltest.Plant{Edits: []tooltest.Edit{{File: cart, Old: old, New: text}}, At: at}
}

func TestSample(t *testing.T) {
	testenv.Tool(t, "mvn")
	t.Setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC") // Short runs end sooner so.
	failing := inCart("sum / 10", "sum / 5", "assertEquals(18_000")
	failing.File = cartTest
	tooltest.Suite{
		Toolchain: Toolchain{}, Sample: "java", Caches: []string{"target"},
		BuildError:  inCart("sum += price", "sum += cost", "cost"),
		FailingTest: failing,
		LintError:   inCart("import java.util.List;", "import java.util.List;\nimport java.util.Map;", "java.util.Map"),
		CoverageGap: inCart("    public int total",
			"    public int tax(int n) {\n        n *= 2;\n        n++;\n        return n;\n    }\n\n    public int total", "n *= 2"),
	}.Run(t)
}
