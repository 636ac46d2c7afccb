package testcases

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Each source is followed by its runner's results, as "suite | name", and by what is wanted of each test.
func TestDeclaredTestsAreReadAndMatchTheirResults(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/dialects.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for files := archive.Files; len(files) >= 3; files = files[3:] {
		var results []toolchain.TestResult
		for line := range strings.Lines(string(files[1].Data)) {
			suite, name, _ := strings.Cut(strings.TrimSpace(line), " | ")
			results = append(results, toolchain.TestResult{Suite: suite, Name: name})
		}
		run, got := NewRun(results), ""
		for _, test := range Scan(syntax.Parse(files[0].Name, string(files[0].Data))).Runnable() {
			got += fmt.Sprintf("%s: %d", test.FullName(), len(run.Of(test))) + []string{"", " may-skip", " skipped"}[test.Skip]
			if !test.Asserts && test.Skip != AlwaysSkipped {
				got += " asserts-nothing"
			}
			for _, tag := range test.Tags {
				if strings.Contains(tag.Text, "AC-") {
					got += " tagged"
				}
			}
			got += "\n"
		}
		if want := string(files[2].Data); got != want {
			t.Errorf("%s: got\n%swant\n%s", files[0].Name, got, want)
		}
	}
}
