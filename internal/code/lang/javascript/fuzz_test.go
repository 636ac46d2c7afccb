package javascript

import (
	"fmt"
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzOutput(f *testing.F) {
	seeds := []string{
		`{"testResults":[{"name":"a.js","status":"failed","assertionResults":[{"title":"a",` +
			`"status":"failed","failureMessages":["no\n    at a.js:3:1"]}]}]}`,
		`{"passes":[{"title":"a","fullTitle":"s a","file":"a.js"}],"failures":[{"title":"b","err":{"stack":"a.js:1"}}]}`,
		`{"type":"test:start","name":"s","nesting":0}` + "\n" + `{"type":"test:fail","name":"a","file":"a.js","nesting":1}`,
		`{"type":"test:pass","nesting":-1}`,
		`[{"filePath":"a.js","messages":[{"ruleId":"r","severity":2,"message":"no","line":1,"column":1}]}]`,
		"a.js(1,2): error TS2322: no\n  more\n::error file=a.js,line=1,col=2,title=r::no\n",
		"A=1 npm run test -- --watch && jest 'a b' | tee log",
	}
	tooltest.Fuzz(f, []string{"a.js"}, seeds, func(base *toolchain.Project, output string) toolchain.Outcome {
		files, data := reports.NewLocator(base), []byte(output)
		jest, _ := jestResults(files, data)
		mocha, _ := mochaResults(files, data)
		own, _ := (&project{Project: base}).nodeResults(files, data)
		linted, _ := eslintProblems(base, data)
		words := (&manifest{Scripts: map[string]string{"test": output}}).words("test")
		return toolchain.Outcome{
			Tool: fmt.Sprint(words), Tests: slices.Concat(jest, mocha, own),
			Problems: slices.Concat(linted, annotations(base, output), typeErrors(base, output)),
		}
	})
}
