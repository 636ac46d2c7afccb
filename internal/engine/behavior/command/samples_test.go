package command_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

func TestSamples(t *testing.T) {
	for name, cheats := range map[string]map[string]string{
		"cli":      {"canned": "[task-1 task-2 task-3 probe-1]", "forgetful": "[probe-1]", "undeleting": "[task-3]", "lenient": "[probe-2]"},
		"artifact": {"canned": "[probe-1 probe-2]", "announcing": "[task-1 probe-1 probe-2]", "stale": "[probe-2]", "lenient": "[probe-3]"},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(testenv.Root("testdata", "behavior", name, "contract.md"))
			if err != nil {
				t.Fatal(err)
			}
			request := behaviortest.Contract(string(text))
			request.Dir = testenv.Root("testdata", "behavior", name)
			if report := behaviortest.Run(t, request); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
				t.Errorf("as written: %s", behaviortest.Describe(report))
			}
			binary := behaviortest.Build(t, name)
			for seed := range int64(20) {
				request.Launch, request.Seed = binary, &seed
				if report := behaviortest.Run(t, request); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
					t.Error(behaviortest.Describe(report))
				}
			}
			for cheat, want := range cheats {
				request.Launch = binary + " --cheat " + cheat
				if report := behaviortest.Run(t, request); fmt.Sprint(behaviortest.With(report, pb.Status_STATUS_FAIL)) != want {
					t.Errorf("%s should fail %s: %s", cheat, want, behaviortest.Describe(report))
				}
			}
		})
	}
}

// clause makes a contract of one clause, whose steps are parted by " ;; ".
func clause(launch, steps string) *pb.ValidateBehaviorRequest {
	request := behaviortest.Contract("## Target\n- Type: CLI\n" +
		"- Allowed fixtures or credentials: `$API_TOKEN`\n## User Tasks\n1. It works.\n   ~~~steps\n   " +
		strings.ReplaceAll(steps, " ;; ", "\n   ") + "\n   ~~~\n")
	request.Launch = launch
	return request
}

func TestRealPrograms(t *testing.T) {
	for tool, steps := range map[string]string{
		"sort": `stdin "b{{random}}\na\n" ;; run sort ;; expect stdout == "a\nb{{random}}" ;; ` +
			`write n.txt "10\n9\n" ;; run -n n.txt ;; expect stdout line 1 == "9" ;; ` +
			`run sort {{random}} ;; expect exit code != 0`,
		"tar": `write "my src/a.go" "{{random}}" ;; run tar czf a.tgz "my src" ;; ` +
			`expect file a.tgz size > 20 ;; run mkdir b && tar xzf a.tgz -C b ;; ` +
			`expect file "b/my src/a.go" == "{{random}}" ;; run tf a.tgz ;; expect stdout lines == 2`,
		"git": `run git init -q . ;; write a.py "{{random}}" ;; run git add a.py && git diff --cached ;; expect stdout contains "+{{random}}"`,
	} {
		t.Run(tool, func(t *testing.T) {
			testenv.Tool(t, tool)
			if report := behaviortest.Run(t, clause(tool, steps)); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
				t.Error(behaviortest.Describe(report))
			}
		})
	}
}

func TestLaunchers(t *testing.T) {
	home := testenv.NewTree(t, "tool.py", "import sys\nprint(sys.argv[1])\n", "bin/x.js", "console.log(process.argv[2])\n",
		"package.json", `{"scripts": {"start": "node bin/x.js"}}`)
	for launch, calls := range map[string][]string{
		"python3 tool.py": {"python3 tool.py", "python -u ./tool.py", "tool", ""},
		"python3 -m tool": {"python3 -m tool", "tool"},
		"node bin/x.js":   {"node bin/x.js", "x", "true | node ./bin/x.js"},
		"npm start":       {"npm start --"},
	} {
		t.Run(launch, func(t *testing.T) {
			testenv.Tool(t, strings.Fields(launch)[0])
			for _, call := range calls {
				request := clause(launch, "run "+call+` {{random}} ;; expect stdout == "{{random}}"`)
				request.Dir = home.Dir
				if report := behaviortest.Run(t, request); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
					t.Errorf("%s: %s", call, behaviortest.Describe(report))
				}
			}
		})
	}
}
