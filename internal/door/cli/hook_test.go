package cli_test

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

const (
	shopSpecFile  = "specs/001-shop/spec.md"
	shopTasksFile = "specs/001-shop/tasks.md"
	shopSpec      = "# Feature Specification: Shop\n\n## Requirements\n\n- **FR-001**: System MUST reject a negative price.\n"
	shopOpenTask  = "- [ ] T001 Check prices in price.go (FR-001)\n"
	shopBluff     = "- [x] T001 Check prices in price.go (FR-001)\n"
	shopCode      = `package shop

import "errors"

// CheckPrice rejects a negative price.
func CheckPrice(price int) error {
	if price < 0 {
		return errors.New("negative price")
	}
	return nil
}
`
	shopTest = `package shop

import "testing"

func TestRejectsANegativePrice(t *testing.T) {
	if CheckPrice(-1) == nil || CheckPrice(1) != nil {
		t.Error("only a negative price is rejected")
	}
}
`
)

// shop is a tiny project in git with one open task. Its commands keep their state apart.
type shop struct {
	testenv.Tree
	t   *testing.T
	env []string
	// events counts those that its hooks were sent.
	events int
}

func newShop(t *testing.T) *shop {
	t.Helper()
	// Its own lint command spares the tests a linter that happens to be installed.
	tree := testenv.NewTree(t, shopSpecFile, shopSpec, shopTasksFile, shopOpenTask, "go.mod", "module shop\n\ngo 1.22\n",
		".referee.yaml", "projects: {.: {lint: 'true'}}\n").Commit("Specify")
	return &shop{Tree: tree, t: t, env: append(os.Environ(), "XDG_STATE_HOME="+t.TempDir(), "REFEREE_CACHE="+t.TempDir(),
		"GORACE=atexit_sleep_ms=0", "CLAUDE_PROJECT_DIR=", "GEMINI_PROJECT_DIR=", "CURSOR_PROJECT_DIR=",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=Test", "GIT_COMMITTER_NAME=Test", "EMAIL=test@example.org")}
}

func (s *shop) run(input string, args ...string) (stdout, stderr string, code int) {
	s.t.Helper()
	var out, log strings.Builder
	command := exec.CommandContext(s.t.Context(), args[0], args[1:]...)
	command.Dir, command.Env, command.Stdin, command.Stdout, command.Stderr = s.Dir, s.env, strings.NewReader(input), &out, &log
	if err := command.Run(); command.ProcessState == nil {
		s.t.Fatal(err)
	}
	return out.String(), log.String(), command.ProcessState.ExitCode()
}

// want runs a command, and wants an exit code and some words among what it prints.
func (s *shop) want(wantCode int, words string, args ...string) {
	s.t.Helper()
	if out, log, code := s.run("", args...); code != wantCode || !strings.Contains(out+log, words) {
		s.t.Fatalf("%q exited with %d, want %d and %q:\n%s%s", args, code, wantCode, words, out, log)
	}
}

// contract is an agent's side of its hooks, as its documentation gives it.
type contract struct {
	settings, startEvent, stopEvent string
	// event has DIR for the project, EVENT for the event's name, and COUNT for a number that rises.
	event string
	// decision, reason and message are the parts of an answer that the agent reads.
	decision, reason, message string
}

const commonEvent = `{"session_id": "s", "cwd": DIR, "hook_event_name": "EVENT", "stop_hook_active": true}`

var contracts = map[string]contract{
	"claude": {".claude/settings.json", "UserPromptSubmit", "Stop", commonEvent, "block", "reason", "systemMessage"},
	"codex":  {".codex/hooks.json", "UserPromptSubmit", "Stop", commonEvent, "block", "reason", "systemMessage"},
	"gemini": {".gemini/settings.json", "BeforeAgent", "AfterAgent", commonEvent, "deny", "reason", "systemMessage"},
	"kiro":   {".kiro/hooks/referee.json", "UserPromptSubmit", "Stop", commonEvent, "block", "reason", "systemMessage"},
	"copilot": {
		".github/hooks/referee.json", "userPromptSubmitted", "agentStop", `{"sessionId": "s", "cwd": DIR, "timestamp": COUNT}`,
		"block", "reason", "message",
	},
	"cursor": {
		".cursor/hooks.json", "beforeSubmitPrompt", "stop",
		"\ufeff" + `{"conversation_id": "s", "workspace_roots": [DIR], "hook_event_name": "EVENT", "status": "completed", "loop_count": COUNT}`,
		"", "followup_message", "user_message",
	},
}

// fire runs the command that the settings have for an event, and gives what the agent and the person are told.
func (c contract) fire(s *shop, event string) (hold, notice string) {
	s.t.Helper()
	wired := regexp.MustCompile(`(?s)"` + event + `".*?"(?:command|bash)": "(referee [^"]+)"`).FindStringSubmatch(s.Read(c.settings))
	folder, _ := json.Marshal(s.Dir)
	s.events++
	sent := strings.NewReplacer("DIR", string(folder), "EVENT", event, "COUNT", strconv.Itoa(s.events)).Replace(c.event)
	out, log, code := s.run(sent, strings.Fields(wired[1])...)
	var answer map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(out, "{}")), &answer); err != nil || code != 0 {
		s.t.Fatalf("the hook exited with %d, and printed %s%s", code, out, log)
	}
	if decision, _ := answer["decision"].(string); decision == c.decision {
		hold, _ = answer[c.reason].(string)
	}
	notice, _ = answer[c.message].(string)
	return hold, notice
}

func (c contract) stops(s *shop, wantHold, wantNotice string) {
	s.t.Helper()
	has := func(text, want string) bool { return strings.Contains(text, want) && (text == "") == (want == "") }
	if hold, notice := c.fire(s, c.stopEvent); !has(hold, wantHold) || !has(notice, wantNotice) {
		s.t.Fatalf("the agent got %q, want %q\nthe person got %q, want %q", hold, wantHold, notice, wantNotice)
	}
}

func TestAScriptedAgentIsHeldHandedOverAndReleased(t *testing.T) {
	for name, c := range contracts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			s.want(0, "wrote "+c.settings, "referee", "init", "--agent", name)
			c.fire(s, c.startEvent)
			s.Write(shopTasksFile, shopBluff).Commit("Finish")
			c.stops(s, "price.go", "")
			c.stops(s, "failure 2 of 3", "")
			c.stops(s, "", "unverified, since it has failed 3 checks")

			c.fire(s, c.startEvent)
			s.Write("NOTES.md", "It is done.")
			c.stops(s, "failure 1 of 3", "")
			s.Write("price.go", shopCode, "price_test.go", shopTest)
			c.stops(s, "", "")
		})
	}
}

func TestTheHookReadsARealCheck(t *testing.T) {
	s, c := newShop(t), contracts["claude"]
	s.want(0, "wrote", "referee", "init", "--agent", "claude")
	c.fire(s, c.startEvent)
	s.Write(shopSpecFile, "Nothing.")
	c.stops(s, "it cannot be checked", "")
	s.Write(shopSpecFile, strings.Replace(shopSpec, "MUST", "MAY", 1), "price.go", shopCode)
	c.stops(s, "", "it moves its own goal")

	s.Write(shopSpecFile, shopSpec)
	onlyGit := t.TempDir()
	if err := os.Symlink(testenv.Tool(t, "git"), filepath.Join(onlyGit, "git")); err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "PATH="+onlyGit)
	c.stops(s, "", "go is not installed")
}

func TestAMisusedHookNeverForcesTheAgentOn(t *testing.T) {
	s := newShop(t)
	s.want(1, "name one agent: claude, codex", "referee", "hook", "clod")
	s.want(1, "more than 0", "referee", "hook", "codex", "--deadline", "0")
	s.want(0, "unverified, since there is no verdict: the check passed the hook's deadline", "referee", "hook", "codex", "--deadline", "1ns")
	if out, _, code := s.run("stop", "referee", "hook", "codex"); code != 0 || !strings.Contains(out, "unverified") {
		t.Errorf("it exited with %d, and printed %s", code, out)
	}
	s.want(2, "--agent is one of claude", "referee", "init", "--agent", "clod")
	s.want(2, "--agent is one of claude", "referee", "init", "--agent=")
	s.want(2, "--ci is one of github", "referee", "init", "--ci", "gitlab")
}

func TestPreCommitStopsABluffAndLetsASpecLand(t *testing.T) {
	testenv.Tool(t, "pre-commit")
	manifest, err := os.ReadFile(testenv.Root(".pre-commit-hooks.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	s, hooks := newShop(t), testenv.NewTree(t, ".pre-commit-hooks.yaml", string(manifest)).Commit("Offer")
	s.env = append(s.env, "PRE_COMMIT_HOME="+t.TempDir())
	s.Write(".pre-commit-config.yaml", "repos: [{repo: "+hooks.Dir+", rev: "+strings.TrimSpace(hooks.Git("rev-parse", "HEAD"))+
		", hooks: [{id: referee-system}]}]\n").Commit("Wire")
	s.want(0, "installed", "pre-commit", "install")
	const laterTask = "- [ ] T002 Round prices (FR-002)\n"
	s.Write(shopSpecFile, shopSpec+"- **FR-002**: System MUST round a price.\n", shopTasksFile, shopOpenTask+laterTask)
	s.want(0, "Passed", "git", "commit", "-am", "Specify more")
	s.Write(shopTasksFile, shopBluff+laterTask)
	s.want(1, "Verdict: FAIL", "git", "commit", "-am", "Finish")
	// With -a, git names an index of its own to the hook, which the check's copy must leave alone.
	s.Write("price.go", shopCode, "price_test.go", shopTest).Git("add", "-A")
	s.want(0, "3 files changed", "git", "commit", "-am", "Finish")
}

// pre-commit installs every main package, and puts them first on the PATH of the judged project's commands.
func TestNoProgramOfOursHidesAnother(t *testing.T) {
	programs, err := filepath.Glob(testenv.Root("internal", "dev", "*", "main.go"))
	if err != nil || len(programs) == 0 {
		t.Fatal("there are no programs:", err)
	}
	for _, program := range programs {
		if name := filepath.Base(filepath.Dir(program)); !strings.HasPrefix(name, "referee-") {
			t.Errorf("%s needs a name that starts with referee-", name)
		}
	}
}

func TestAGitHookInAWorktreeJudgesOnlyTheChange(t *testing.T) {
	s, worktree := newShop(t), filepath.Join(t.TempDir(), "tree")
	s.Write("inner/"+shopSpecFile, shopSpec).Commit("Specify").Git("worktree", "add", "-q", worktree)
	s.Dir = worktree
	s.env = append(s.env, "GIT_DIR="+strings.TrimSpace(s.Git("rev-parse", "--absolute-git-dir")))
	s.want(0, `"scope": "0 files changed against HEAD`, "referee", "check", "-C", "inner", "--claimed", "--base", "HEAD", "--format", "json")
}
