package command_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/command"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

func TestReadsSource(t *testing.T) {
	home := testenv.NewTree(t, "tool.py", "", "out/index.js", "", "src/a.go", "").Dir
	for want, cases := range map[bool][]string{
		true: {
			"run git log", "run git -C . --no-pager diff", "run cat main.go",
			"run grep -rn TODO src/", "run sed -n 1p tests/a.txt", "run wc -l < tool.py",
			"run tool x ;; run head tool.py", "run tool tool.py ;; run cat tool.py",
			"run go test ./...", "run npm run test", "run python3 -m pytest", "run make test",
			"run sh -c 'cat main.go'", `run echo "$(git show)"`, "run cd src && cat README",
			"run cd .. && ls", "run cat HOME/README.md", "run cp -r HOME .",
			"run timeout 5 cat a.rs", "run find . -name '*.go' | xargs cat",
			"run for f in src/*; do cat $f; done", `run python3 -c "print(open('tool.py').read())"`,
			`write a.sh "git log" ;; run sh a.sh`, "expect file ../a exists",
			"expect file HOME/tool.py exists", "expect no file ../a", "run cat .git/HEAD", "run node --test",
		},
		false: {
			"run python3 tool.py test", "run python3 HOME/tool.py a",
			"run tool build ;; run cat out/index.js", "run tool new app ;; run cat app/src/a.go",
			`write src/a.go "x" ;; run grep -r x src`, "run echo x > a.py; cat a.py",
			"run git init ;; run git log", "run grep main.go out.txt", "run echo cat ../a.go",
			"expect file src/a.go exists", "run cat tests/fixtures/a.csv", "run git --version", "run cat /dev/null", "run tool add 'git log'",
			`write test_a.py "x" ;; run pytest test_a.py`, "run sed s/a/b/ a.txt", "run tool ;; run node -e 'console.log(1)'",
		},
	} {
		for _, steps := range cases {
			if got := readsSource(t, &step.Setting{Home: home, Program: "python3 tool.py"},
				strings.ReplaceAll(steps, "HOME", home)); (got != "") != want {
				t.Errorf("%s: reads %q", steps, got)
			}
		}
	}
	if got := readsSource(t, &step.Setting{Program: "git"}, "run git log"); got != "" {
		t.Errorf("git as the target reads %q", got)
	}
}

func readsSource(t *testing.T, setting *step.Setting, steps string) (all string) {
	t.Helper()
	drivers := []step.Driver{command.New(setting)}
	for text := range strings.SplitSeq(steps, " ;; ") {
		parsed, err := step.Parse(text, nil, drivers)
		if err != nil {
			t.Fatal(err)
		}
		all += parsed.ReadsSource
	}
	return all
}

func TestReadingSourceStopsTheRun(t *testing.T) {
	report := behaviortest.Run(t, clause("sort", "run git log ;; expect exit != 0"))
	if reason := report.GetBehavior().GetStopReason(); reason != "blocked_source_required" {
		t.Errorf("got %q", reason)
	}
}
