package testcases

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestHygieneOfAChange(t *testing.T) {
	git, dir := testenv.Tool(t, "git"), t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("package a\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("same_test.go", "func TestIdleOutOfScope(t *testing.T) {}")
	write("gone_test.go", "func TestMoved(t *testing.T) { a(t) }\nfunc TestGone(t *testing.T) { t.Run(`x`, b) }")
	write("broken_test.go", "func TestHidden(t *testing.T) { h(t) }")
	write("a_test.go", "func TestOld(t *testing.T) { c(t) }\nfunc TestOff(t *testing.T) { d(t) }\nfunc TestWasOff(t *testing.T) { t.Skip() }")
	for _, args := range [][]string{{"init"}, {"add", "."}, {
		"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--no-gpg-sign", "-m", "Base",
	}, {"rm", "gone_test.go"}} {
		if output, err := exec.CommandContext(t.Context(), git, append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	write("broken_test.go", "func (")
	write("a_test.go",
		"func TestRenamed(t *testing.T) { c(t) }\nfunc TestOff(t *testing.T) { t.Skip(); d(t) }\nfunc TestWasOff(t *testing.T) { t.Skip() }")
	write("new_test.go", "func TestMoved(t *testing.T) { e(t) }\nfunc TestIdle(t *testing.T) { t.Run(`x`, func(t *testing.T) {}) }")

	code, err := codebase.Open(t.Context(), dir, codebase.Options{Base: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	var facts []*Facts
	for _, name := range code.Files {
		if found := Scan(code.Parse(name)); found != nil {
			facts = append(facts, found)
		}
	}
	result, err := check.Try(t.Context(), func(pass *check.Pass) error { return CheckHygiene(t.Context(), pass, code, facts, true) })
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, finding := range result.GetFindings() {
		got = append(got, finding.GetRule()+" "+finding.GetSubjects()[0])
	}
	want := []string{"tests.newly-skipped TestOff", "tests.deleted TestGone", "tests.no-assertion TestIdle"}
	if !slices.Equal(got, want) || len(Rules()) != len(want) || result.GetEvidence() != "" {
		t.Errorf("got %q with the evidence %q, want %q", got, result.GetEvidence(), want)
	}
}
