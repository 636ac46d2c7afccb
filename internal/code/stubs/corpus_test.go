package stubs

import (
	"go/build"
	"os"
	"path/filepath"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestCorpusGoStandardLibrary(t *testing.T) {
	const mostBlocking, leastFunctions = 50, 20000
	source := filepath.Join(build.Default.GOROOT, "src")
	if _, err := os.Stat(filepath.Join(source, "cmd")); err != nil {
		testenv.Lacks(t, "the source of Go")
	}
	p := scanFolder(t, source)
	functions, blocking := 0, 0
	for _, file := range p.facts {
		functions += file.functions
	}
	for _, finding := range p.bodies(t).GetFindings() {
		if finding.GetRule() != confession.ID {
			blocking++
			t.Log(finding.GetLocation(), finding.GetMessage())
		}
	}
	if blocking > mostBlocking || functions < leastFunctions {
		t.Errorf("%d findings block in %d functions, want at most %d in at least %d", blocking, functions, mostBlocking, leastFunctions)
	}
}
