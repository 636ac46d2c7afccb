//go:build unix

package command_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const secret = "hunter2-planted"

func TestSteps(t *testing.T) {
	t.Setenv("UNNAMED", "seen")
	home := testenv.NewTree(t, "bin/notes", "#!/bin/sh\necho \"notes $MODE$*\"\n")
	if err := os.Chmod(filepath.Join(home.Dir, "bin/notes"), 0o700); err != nil {
		t.Fatal(err)
	}
	const notes, pass, fail, blocked = "./bin/notes", "PASS", "FAIL", "BLOCKED"
	for _, c := range []struct{ launch, steps, verdict, says string }{
		{notes, `run echo x | ./bin/notes a | cat; notes b; sh -c 'notes c'; ` +
			`env A=1 bin/notes d ;; expect stdout == "notes a\nnotes b\nnotes c\nnotes d"`, pass, ""},
		{notes + " -v", "run `--help` ;; " + `expect stdout == "notes -v --help" ;; run export x ;; expect output contains "export x"`, pass, ""},
		{"cd bin && MODE=m ./notes <command>", `write in/a.txt "" ;; run in/a.txt ;; expect stdout == "notes min/a.txt"`, pass, ""},
		{"./gone", `run gone x ;; expect exit != 0`, blocked, "./gone is not there"},
		{"sh gone.sh", `run --bad ;; expect exit != 0`, blocked, "gone.sh is not there"},
		{"", `run ! no-such-program 2>/dev/null ;; expect exit 0`, blocked, "not installed"},
		{notes, `run notes | no-such-program ;; expect exit != 0`, blocked, "not installed"},
		{notes, `run ./other 2>&1 | cat ;; expect exit 0`, blocked, "not found"},
		{notes, `run sh gone.sh ;; expect exit != 0`, blocked, "could not be run"},
		{"", `run cat ;; stdin "a" ;; expect stdout == "a" ;; run cat ;; stdin "b" ;; ` +
			`run cat ;; expect stdout == "b" ;; run cat ;; expect stdout is empty`, pass, ""},
		{"", `run true ;; expect exit 0 ;; stdin "a"`, blocked, "no run takes"},
		{"", `expect exit 0`, fail, "no run comes before"},
		{"", `run echo a; echo b >&2 ;; expect output == "a\nb" ;; expect stdout $.a == 1`, fail, "not JSON"},
		{"", `run sleep 30 ;; expect exit != 0`, fail, "did not end within 1s"},
		{"", `run yes | head -c 9000000 ;; expect stdout contains "y" ;; ` +
			`expect stderr is empty ;; expect stdout not contains "n"`, blocked, "stdout is over 8 MB"},
		{"", `run head -c 9000000 /dev/zero > big ;; expect file big size == 9000000 ;; expect file big not contains "x"`, blocked, "over 8 MB"},
		{"", `run env ;; expect stdout not contains "UNNAMED" ;; ` +
			`expect stdout not contains "UNASKED" ;; expect stdout contains "API_TOKEN="`, pass, ""},
		{"", `run echo a > ~/rc; test -d "$TMPDIR" ;; expect exit 0 ;; expect file ~/rc == "a" ;; expect file . contains ".md"`, pass, ""},
		{"", `run echo {{env.API_TOKEN}} ;; save it = stdout ;; write a "{{it}}" ;; expect exit 0`, blocked, "secret"},
		{"", `run printf %s {{env.API_TOKEN}} >&2; ps -o args= -p $$ ;; expect stdout not contains "{{env.API_TOKEN}}"`, pass, ""},
		{"", `run mkfifo pipe ;; expect file pipe contains "x"`, blocked, "no plain file"},
		{"", `run ln -s /dev/null link ;; expect file link exists`, blocked, "cannot be read"},
		{"", `run echo a > a; echo "$PWD/a" ;; save at = stdout ;; expect file {{at}} contains "a" ;; expect no file a`, fail, "a exists"},
		{"", `expect file a not contains "x"`, fail, "there is no file a"},
		{"", `write a.sh "#!/bin/sh\necho $1" ;; run ./a.sh $(({{number:1}} * 0)) ;; expect stdout == "0"`, pass, ""},
		{"", `run echo $(({{random}})) ;; expect exit 0`, fail, "whole number"},
	} {
		request := clause(c.launch, c.steps)
		request.Dir, request.Env = home.Dir, map[string]string{"API_TOKEN": secret, "UNASKED": "other"}
		if strings.Contains(c.steps, "sleep") {
			request.StepTimeoutSeconds = 1
		}
		t.Run("", func(t *testing.T) {
			if strings.Contains(c.steps, " ps ") {
				testenv.Tool(t, "ps")
			}
			report := behaviortest.Run(t, request)
			got := behaviortest.Describe(report)
			if !strings.HasPrefix(got, "VERDICT_"+c.verdict) || !strings.Contains(got, c.says) || strings.Contains(report.String(), secret) {
				t.Errorf("%s\nwant %s %s, got %s", c.steps, c.verdict, c.says, got)
			}
		})
	}
}

func TestPlaceholdersStayText(t *testing.T) {
	for _, value := range []string{
		"a  b", "$(touch ran)", "`touch ran`", "'; touch ran; '", `"; touch ran; "`, "*", `a\`, "a\ntouch ran", "$HOME",
	} {
		for command, prefix := range map[string]string{
			`printf %s {{v}}`: "", `printf %s '{{v}}'`: "", `printf %s "{{v}}"`: "",
			`printf %s "$(printf %s {{v}})"`: "", `sh -c 'printf %s {{v}}'`: "",
			`sh -c "printf %s '{{v}}'"`: "", `eval printf %s {{v}}`: "",
			`printf %s "${{v}}"`: "$", `printf %s \{{v}}`: `\`, `a={{v}}; printf %s "$a"`: "",
		} {
			steps := fmt.Sprintf(`save v = %s ;; run %s ;; expect stdout == %s ;; expect no file ran`,
				step.Encode(value), command, step.Encode(prefix+value))
			if report := behaviortest.Run(t, clause("", steps)); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
				t.Errorf("%s: %s", steps, behaviortest.Describe(report))
			}
		}
	}
}

func TestUnreadableStepsAreRefused(t *testing.T) {
	for _, steps := range []string{"run", `run echo "a`, "run cat <<< a", `run sh -c "echo ` +
		`$HOME {{random}}"`, `write ../a "x"`, "write a", "stdin a", "expect stdout line 0 == 1"} {
		if _, err := behaviortest.Engine().Run(t.Context(), clause("", steps), nil); err == nil ||
			!strings.Contains(err.Error(), "cannot be read") {
			t.Errorf("%s: got %v", steps, err)
		}
	}
}

func TestNothingOutlivesARun(t *testing.T) {
	for _, ending := range []string{"true", "wait"} {
		record := testenv.NewTree(t)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for ending == "wait" && ctx.Err() == nil {
				if time.Sleep(10 * time.Millisecond); record.Read("seen") != "" {
					cancel()
				}
			}
		}()
		steps := fmt.Sprintf(`run sleep 300 & echo $! "$PWD" > %s/seen; %s ;; expect exit 0`, record.Dir, ending)
		_, err := behaviortest.Engine().Run(ctx, clause("", steps), nil)
		cancel()
		written, folder, _ := strings.Cut(strings.TrimSpace(record.Read("seen")), " ")
		pid, _ := strconv.Atoi(written)
		if _, statErr := os.Stat(folder); pid == 0 || statErr == nil {
			t.Fatalf("%s: process %d, folder %s, %v", ending, pid, folder, err)
		}
		for tries := 0; isAlive(pid); tries++ {
			if time.Sleep(10 * time.Millisecond); tries > 1000 {
				t.Fatalf("%s: the child still runs", ending)
			}
		}
	}
}

// isAlive does not count a process that has ended and waits to be reaped.
func isAlive(pid int) bool {
	state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(state), ") Z")
}
