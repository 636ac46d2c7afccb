package rust

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// readTests reads the test functions of a file or a module.
func readTests(c *testcases.Collector, block *syntax.Node, parent *testcases.Test) {
	items, first := block.All(), 0
	for i, node := range items {
		if node.Is("attribute_item") {
			continue
		}
		test := &testcases.Test{Parent: parent, IsGroup: node.Is("mod_item"), Tags: testcases.TagsOf(items[first:i], syntax.Decorator)}
		switch {
		case test.IsGroup:
			readTests(c, node.Get("body"), c.AddDeclared(test, node, items[first].Start))
		case node.Is("function_item") && testcases.HasTag(test.Tags, "test", "rstest", "test_case"):
			if testcases.HasTag(test.Tags, "ignore") {
				test.Skip = testcases.AlwaysSkipped
			} else if testcases.TagHolds(test.Tags, "cfg_attr", "ignore") {
				test.Skip = testcases.SometimesSkipped
			}
			mayReturnError := node.Get("return_type") != nil && !strings.Contains(node.Get("body").Last().String(), "Ok(())")
			test.Asserts = testcases.HasTag(test.Tags, "should_panic") || mayReturnError
			c.AddDeclared(test, node, items[first].Start)
		}
		first = i + 1
	}
}

// runFence opens an example that rustdoc runs.
var runFence = lazy.Regexp("^\\s*/// ?```(?:rust|should_panic|edition\\d+|[ ,])*\\s*$")

func readDoctests(c *testcases.Collector) {
	if !strings.Contains(c.File.Text, "```") {
		return
	}
	lines := strings.Split(c.File.Text, "\n")
	isDoc := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "///") }
	for _, function := range syntax.Functions(c.File) {
		above := lines[function.FirstLine-1 : function.Line-1]
		doc := lists.Filter(above, isDoc)
		fence := slices.IndexFunc(doc, func(line string) bool { return strings.Contains(line, "```") })
		if fence >= 0 && runFence().MatchString(doc[fence]) && !function.InTest {
			first, written := function.FirstLine+slices.IndexFunc(above, isDoc), strings.Join(doc, "\n")
			name := strings.TrimPrefix(function.Owner+"::"+function.Name, "::")
			c.AddExample(name, written, first, first+len(doc)-1, text.ContainsAny(written, "assert", "should_panic", ".unwrap()", "?;"))
		}
	}
}

func isSuiteOf(file, outer []string, isPlaced bool) bool {
	return slices.Equal(outer, rustModules(file)) || isPlaced && testcases.EndsWith(file, outer)
}

// rustModules gives the path of a file's module in its crate.
func rustModules(folders []string) []string {
	if text.OneOf(folders[len(folders)-1], "lib", "main", "mod") {
		folders = folders[:len(folders)-1]
	}
	if at := slices.Index(folders, "src"); at >= 0 {
		if folders = folders[at+1:]; len(folders) < 2 || folders[0] != "bin" {
			return folders
		}
		return folders[2:]
	}
	return folders[min(slices.Index(folders, "tests")+2, len(folders)):]
}
