package contain_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/service/containment"
)

// bothWays runs a test with a file tree of the command's own, and with Landlock alone.
func bothWays(t *testing.T, test func(t *testing.T, rules *contain.Rules)) {
	t.Helper()
	for name, hasOwnView := range map[string]bool{"own view": true, "Landlock alone": false} {
		t.Run(name, func(t *testing.T) {
			rules := contained.Rules(t)
			rules.HasOwnView = hasOwnView
			if _, err := containment.Try(t.Context(), rules); err != nil {
				testenv.Lacks(t, name+": "+err.Error())
			}
			test(t, rules)
		})
	}
}

func shell(ctx context.Context, t *testing.T, dir, line string) proc.Result {
	t.Helper()
	result, err := proc.Run(ctx, proc.Command{Args: proc.Shell(line), Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestACommandReachesOnlyWhatItsRunMay(t *testing.T) {
	bothWays(t, func(t *testing.T, rules *contain.Rules) {
		t.Helper()
		tree := testenv.NewTree(t, "own/a", "a", "tools/free", "free", "tools/keys/token", "secret", "tools/keys/open", "open",
			"tools/private/a", "secret", "tools/private/inner/a", "a", "outside", "secret")
		at := func(name string) string { return filepath.Join(tree.Dir, name) }
		must(t, os.Symlink(at("outside"), at("tools/link")))
		must(t, os.Symlink(at("tools/keys/token"), at("token-link")))
		rules.Readable = append(rules.Readable, at("tools"), at("tools/private/inner"), at("tools/keys/token"))
		rules.Private, rules.Secrets = append(rules.Private, at("tools/private")), []string{at("token-link"), "/dev/fd/63"}
		ctx := contained.Context(t, rules)
		contain.AllowWrite(ctx, at("own"))
		otherHome := strings.TrimSpace(shell(contained.Context(t, rules), t, "/", `echo secret >"$HOME/note"; echo "$HOME"`).Stdout)
		for line, isAllowed := range map[string]bool{
			"cat ../tools/free ../tools/keys/open ../tools/private/inner/a /proc/self/status": true,
			`mkdir d && echo b >d/b && mv d/b "$TMPDIR" && echo c >~/c && echo >/dev/null`:    true,
			"sleep 9 & kill $!": true,

			"cat ../tools/keys/token": false, "cat ../tools/private/a": false, "cat ../tools/link": false, "cat ../outside": false,
			"ln ../tools/free hard": false, "echo x >>../tools/free": false, "rm ../tools/free": false, "mv ../own ../moved": false,
			"cat " + otherHome + "/note": false, "cat /proc/" + strconv.Itoa(os.Getpid()) + "/environ": false,
		} {
			if result := shell(ctx, t, at("own"), line); (result.ExitCode == 0) != isAllowed || strings.Contains(result.Stdout, "secret") {
				t.Errorf("%s: %+v", line, result)
			}
		}
		shell(ctx, t, at("own"), "echo x >../new; echo x >../outside")
		if _, err := os.Stat(at("new")); err == nil || tree.Read("outside") != "secret" {
			t.Error("a command wrote outside its folder")
		}
		if got := shell(contain.Outside(ctx), t, at("own"), "cat ../outside").Stdout; got != "secret" {
			t.Errorf("the server's own command read %q", got)
		}
	})
}

func TestARunsViewHasItsOwnTmpAndChangesNoMode(t *testing.T) {
	rules := contained.Rules(t)
	if !rules.HasOwnView {
		testenv.Lacks(t, "user namespaces")
	}
	tree := testenv.NewTree(t, "tools/a", "a", "builds/old", "old")
	rules.Readable = append(rules.Readable, filepath.Join(tree.Dir, "tools"))
	rules.Caches = map[string]string{contain.GoBuilds: filepath.Join(tree.Dir, "builds")}
	ctx, name := contained.Context(t, rules), "/tmp/note-"+strconv.Itoa(os.Getpid())
	shell(ctx, t, "/", "echo kept >"+name+`; echo new >"$GOCACHE/old"`)
	_, notOnMachine := os.Stat(name)
	if got := shell(ctx, t, "/", "cat "+name+` "$GOCACHE/old"`).Stdout; got != "kept\nnew\n" || notOnMachine == nil {
		t.Errorf("the run's next command read %q; on the machine: %v", got, notOnMachine)
	}
	if got := shell(contained.Context(t, rules), t, "/", "cat "+name+` "$GOCACHE/old"`).Stdout; got != "old" && got != "" {
		t.Errorf("another run read %q", got)
	}
	if result := shell(ctx, t, "/", "chmod 0 "+tree.Dir+"/tools/a"); result.ExitCode == 0 || tree.Read("builds/old") != "old" {
		t.Errorf("the operator's files changed: %+v", result)
	}
}

func TestACommandThatCannotStartSaysWhy(t *testing.T) {
	bothWays(t, func(t *testing.T, rules *contain.Rules) {
		t.Helper()
		ctx, program := contained.Context(t, rules), filepath.Join(t.TempDir(), "program")
		for _, isGit := range []bool{false, true} {
			run := func(name string) error {
				_, err := proc.Run(ctx, proc.Command{Args: []string{name}, Dir: "/", OwnGit: isGit})
				return err
			}
			must(t, os.WriteFile(program, []byte("#!/bin/sh\n"), 0o700))
			if err := run(program); err == nil || proc.IsMissing(err) || !strings.Contains(err.Error(), "--allow-read") {
				t.Errorf("a program out of reach: %v", err)
			}
			if byPath, byName := run(program+"-absent"), run("absent-program"); !proc.IsMissing(byPath) || !proc.IsMissing(byName) {
				t.Errorf("a missing program: %v, %v", byPath, byName)
			}
		}
	})
}

func TestToolsAreTurnedToTheRunsOwnFolders(t *testing.T) {
	rules := contained.Rules(t)
	t.Setenv("XDG_CACHE_HOME", "/elsewhere")
	t.Setenv("npm_config_cache", "/elsewhere")
	t.Setenv("GOCACHE", "/elsewhere")
	t.Setenv("JAVA_TOOL_OPTIONS", "-Xss2m")
	ctx, release := rules.Confine(t.Context())
	result := shell(ctx, t, "/", `echo "$HOME"; env; echo "Picked up JAVA_TOOL_OPTIONS: x" >&2; echo own >&2`)
	home, _, _ := strings.Cut(result.Stdout, "\n")
	if strings.Contains(result.Stdout, "/elsewhere") || !strings.Contains(result.Stdout, `-Xss2m "-Duser.home=`+home) ||
		result.Stderr != "own\n" || !contain.Sets(ctx, "GOCACHE") || contain.Sets(t.Context(), "GOCACHE") {
		t.Errorf("home %s, standard error %q", home, result.Stderr)
	}
	release()
	if _, err := os.Stat(home); err == nil {
		t.Error("the run's home outlasts it")
	}
}

func TestALentCacheIsReadAndNeverChanged(t *testing.T) {
	rules, tree := contained.Rules(t), testenv.NewTree(t, "a/a.jar", "jar", "a/_remote.repositories", "old")
	rules.Readable, rules.Caches = append(rules.Readable, tree.Dir), map[string]string{contain.MavenCache: tree.Dir}
	ctx := contained.Context(t, rules)
	contain.LendCaches(ctx, testenv.NewTree(t, "pom.xml", "").Dir)
	got := shell(ctx, t, "/", `cd ~/.m2/repository/a; echo bad >a.jar; echo new >_remote.repositories; echo b >b.jar; cat *.jar _*`).Stdout
	if got != "jarb\nnew\n" || tree.Read("a/a.jar")+tree.Read("a/_remote.repositories") != "jarold" {
		t.Errorf("got %q", got)
	}
}

func TestRefereeFollowsNoLinkOutOfARun(t *testing.T) {
	ctx, tree := contained.Context(t, contained.Rules(t)), testenv.NewTree(t, "token", "secret")
	folder, err := contain.Scratch(ctx, scratch.Gate)
	must(t, err)
	defer folder.Remove()
	shell(ctx, t, folder.Dir, "ln -s "+tree.Dir+" out; echo own >report")
	token, report := filepath.Join(folder.Dir, "out", "token"), filepath.Join(folder.Dir, "report")
	_, unread := contain.ReadFile(token)
	_, unopened := contain.Open(token)
	for i, err := range []error{
		unread, unopened, contain.WriteFile(token, nil, 0o600), contain.MkdirAll(token+"s", 0o700), contain.Remove(token),
		contain.RemoveAll(token), contain.Own(ctx, token),
	} {
		if err == nil {
			t.Errorf("call %d followed the link", i)
		}
	}
	if content, err := contain.ReadFile(report); string(content) != "own\n" ||
		contain.Own(ctx, report) != nil || tree.Read("token") != "secret" {
		t.Errorf("the run's own report: %q, %v", content, err)
	}
}
