package reports_test

import (
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

func TestJUnit(t *testing.T) {
	const (
		javaTest   = "src/test/java/shop/CartTest.java"
		pythonTest = "tests/test_cart.py"
		scriptTest = "src/cart.test.js"
	)
	type result = toolchain.TestResult
	project := shop(t)
	for cases, want := range map[string]result{
		`<testcase name="a" classname="shop.CartTest$Empty"><flakyFailure message="once"/></testcase>`: {
			Name: "a", Suite: "shop.CartTest$Empty", Path: javaTest, Status: toolchain.Passed, IsFlaky: true, Message: "once",
		},
		"<testcase name='a' classname='shop.CartTest'><error type='NPE' message='\x1b&#27;null'>at shop.Cart.add(Cart.java:4)\n" +
			"at shop.CartTest.a(CartTest.java:9)</error></testcase>": {
			Name: "a", Suite: "shop.CartTest", Path: javaTest, Status: toolchain.Failed, Message: "null", FailurePath: javaTest, FailureLine: 9,
		},
		`<testcase name="a" classname="tests.test_cart.TestEmpty" line="3"><failure ` +
			`message="no">File "app/cart.py", line 8</failure></testcase>`: {
			Name: "a", Suite: "tests.test_cart.TestEmpty", Path: pythonTest,
			Status: toolchain.Failed, Message: "no", FailurePath: pythonTest, FailureLine: 3,
		},
		`<testsuite name="empty"><testcase name="a" classname="test"><failure message="no">at ` +
			`f (file://$ROOT/src/my%20cart.js:5:1)</failure></testcase></testsuite>`: {
			Name: "a", Suite: "cart > empty", Status: toolchain.Failed, Message: "no", FailurePath: "src/my cart.js", FailureLine: 5,
		},
		`<testsuite name="set-up" file="src/cart.test.js"><error type="Crash"/></testsuite>`: {
			Name: "set-up", Suite: "cart", Path: scriptTest, Status: toolchain.Failed, Message: "Crash", FailurePath: scriptTest,
		},
		`<testcase name="a"><skipped message="later"/></testcase>`: {
			Name: "a", Suite: "cart", Status: toolchain.Skipped, Message: "later",
		},
		`<testcase name="a"><skipped type="todo"/><failure/></testcase>`: {
			Name: "a", Suite: "cart", Status: toolchain.Skipped, Message: "todo",
		},
		`<testcase name="a"><skipped/><error message="tear-down"/></testcase>`: {
			Name: "a", Suite: "cart", Status: toolchain.Failed, Message: "tear-down",
		},
		`<testcase name="a" status="notrun"><system-out>x</system-out></testcase>`: {Name: "a", Suite: "cart", Status: toolchain.Skipped},
	} {
		for _, content := range asSaved(project, `<testsuites><testsuite name="cart">`+cases+`</testsuite></testsuites>`) {
			if got, err := reports.JUnit(project, content); err != nil || !slices.Equal(got, []result{want}) {
				t.Errorf("%s:\n got %+v, %v\nwant %+v", cases, got, err, want)
			}
		}
	}
}

func TestSARIF(t *testing.T) {
	at := func(location string) string {
		return `"locations": [{"physicalLocation": {"artifactLocation": {` + location + `}, "region": {"startLine": 3, "startColumn": 2}}}]`
	}
	project := shop(t)
	for run, want := range map[string][]toolchain.Problem{
		`"results": []`: nil,
		`"results": [{"ruleId": "R1", "level": "error", "message": {"text": "bad"}, ` + at(`"uri": "src/my%20cart.js"`) + `}]`: {
			{Path: "src/my cart.js", Line: 3, Column: 2, Code: "R1", Message: "bad"},
		},
		`"originalUriBaseIds": {"B": {"uri": "file://$ROOT/b/"}}, "results": [{"ruleId": "R1", ` +
			at(`"uri": "util.js", "uriBaseId": "B"`) + `}]`: {
			{Path: "b/util.js", Line: 3, Column: 2, Code: "R1", Message: "R1", Warning: true},
		},
		`"tool": {"driver": {"rules": [{"id": "R2", "defaultConfiguration": {"level": "error"}}]}},
		"results": [{"ruleIndex": 0, "message": {"text": "bad"}, ` + at(`"uri": "gone.js"`) + `}]`: {{Code: "R2", Message: "gone.js: bad"}},
		`"results": [{"level": "error", "suppressions": [{"kind": "inSource"}]}, {"kind": "pass"}, {"level": "none"},
		{"ruleId": "R3", "level": "error", "suppressions": [{"status": "rejected"}]}]`: {{Code: "R3", Message: "R3"}},
		`"invocations": [{"executionSuccessful": false}]`: {{Message: "the linter reports that its run did not succeed"}},
		`"invocations": [{"executionSuccessful": false, ` +
			`"toolExecutionNotifications": [{"level": "error", "message": {"text": "cannot parse"}}]}]`: {
			{Message: "cannot parse"},
		},
	} {
		for _, content := range asSaved(project, `{"runs": [{`+run+`}]}`) {
			if got, err := reports.SARIF(project, content); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s:\n got %+v, %v\nwant %+v", run, got, err, want)
			}
		}
	}
}

func TestOtherFilesAreNoResults(t *testing.T) {
	project := shop(t)
	for _, content := range []string{"", "{}", "[]", "<html/>", `<testsuite><testcase name="cut off"/>`, "\x00\x01\xff"} {
		if tests, err := reports.JUnit(project, []byte(content)); err == nil {
			t.Errorf("%q was read as JUnit XML: %+v", content, tests)
		}
		if problems, err := reports.SARIF(project, []byte(content)); err == nil {
			t.Errorf("%q was read as SARIF: %+v", content, problems)
		}
	}
}
