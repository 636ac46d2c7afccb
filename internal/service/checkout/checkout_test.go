package checkout

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestCheckoutHasWhatScopeNeeds(t *testing.T) {
	tree := testenv.NewTree(t, "a.txt", "one").Commit("Begin")
	first := head(tree)
	tree.Git("branch", "release/1")
	tree.Git("tag", "v1")
	tree.Git("checkout", "--detach")
	loose := head(tree.Write("b.txt", "").Commit("Elsewhere"))
	tree.Git("update-ref", "refs/pull/1/head", loose)
	tree.Git("checkout", "--detach", first)
	commit := head(tree.Write("a.txt", "two").Commit("Change\n\nConstraint: kept"))
	tree.Git("update-ref", "refs/pull/2/head", commit)
	tree.Git("checkout", "main")
	tree.Git("update-ref", "refs/heads/origin/main", loose)
	tree.Git("update-ref", "refs/tags/origin/HEAD", loose)
	url := strings.Replace(host(t, backend(t, tree)), "127.0.0.1", "localhost", 1)
	asOperator(t, "[clone]\ndefaultRemoteName = other\n")

	tree.Dir = mustFetch(t, &pb.GitSource{Url: url, Commit: strings.ToUpper(commit)}, loose).Dir
	for base, want := range map[string]string{
		"origin/HEAD": first, "origin/main": first, "main": first, "release/1": first, "v1": first, loose: loose, "HEAD": commit,
	} {
		if got := strings.TrimSpace(tree.Git("rev-parse", base+"^{commit}")); got != want {
			t.Errorf("%s is %s, not %s", base, got, want)
		}
	}
	if log := tree.Git("log", "main..HEAD"); tree.Read("a.txt") != "two" || !strings.Contains(log, "Constraint: kept") {
		t.Errorf("got %q after %s", tree.Read("a.txt"), log)
	}
}

func TestOperatorLendsCredentialsAndNothingElse(t *testing.T) {
	tree := testenv.NewTree(t, "a.txt", "one\n", ".gitattributes", "*.txt filter=lfs").Commit("Begin")
	repository, commit := backend(t, tree), head(tree)
	url := host(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		repository.ServeHTTP(w, r)
	}))
	hooks := t.TempDir()
	for _, name := range []string{"post-checkout", "reference-transaction"} {
		if err := os.WriteFile(filepath.Join(hooks, name), []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, settings := range map[string]string{
		"helper":  "[credential]\nhelper = \"!f() { echo username=a; echo password=hunter2; }; f\"\n",
		"rewrite": "[url \"" + strings.Replace(url, "//", "//a:hunter2@", 1) + "\"]\ninsteadOf = " + url + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			asOperator(t, settings+"[core]\nautocrlf = true\nhooksPath = "+hooks+"\n[filter \"lfs\"]\nsmudge = echo smudged\n")
			t.Setenv("GIT_WORK_TREE", hooks)
			dir := mustFetch(t, &pb.GitSource{Url: url, Commit: commit}, "").Dir
			if got, _ := os.ReadFile(filepath.Join(dir, "a.txt")); string(got) != "one\n" {
				t.Errorf("got %q", got)
			}
			err := filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
				if content, _ := os.ReadFile(path); strings.Contains(string(content), "hunter2") {
					t.Errorf("%s holds the password", path)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
	asOperator(t, "")
	if _, err := fetch(t.Context(), t, &pb.GitSource{Url: url, Commit: commit}, ""); err == nil ||
		!strings.Contains(err.Error(), "no credentials") {
		t.Errorf("got %v", err)
	}
}

func TestFetchOverSSHUsesTheOperatorsCommand(t *testing.T) {
	tree := testenv.NewTree(t, "a.txt", "one").Commit("Begin")
	asOperator(t, "[ssh]\nvariant = simple\n[core]\nsshCommand = \"f() { sh -c \\\"$2\\\"; }; f\"\n")
	dir := mustFetch(t, &pb.GitSource{Url: "git@localhost:" + tree.Dir, Commit: head(tree)}, "").Dir
	if got, _ := os.ReadFile(filepath.Join(dir, "a.txt")); string(got) != "one" {
		t.Errorf("got %q", got)
	}
}

func TestRefusalsAreClearAndLeaveNothing(t *testing.T) {
	tree := testenv.NewTree(t, "a.txt", "")
	for name, target := range map[string]string{"out": t.TempDir(), "up": "..", "inner": ".git"} {
		if err := os.Symlink(target, filepath.Join(tree.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	commit, url := head(tree.Commit("Begin")), host(t, backend(t, tree))
	moved := host(t, http.RedirectHandler(url+"/info/refs?service=git-upload-pack", http.StatusFound))
	closed := httptest.NewServer(nil)
	closed.Close()
	asOperator(t, "[http \""+moved+"\"]\nfollowRedirects = true\n")
	for _, c := range [][4]string{
		{url, someHash, "", "does not give the commit"},
		{url, strings.TrimSpace(tree.Git("rev-parse", "HEAD^{tree}")), "", "does not give the commit"},
		{url + "/absent", commit, "", "no such repository"},
		{moved, commit, "", "redirects"},
		{closed.URL + "/b", commit, "", "cannot be reached"},
		{strings.Replace(closed.URL, "http", "git", 1) + "/b", commit, "", "cannot be reached"},
		{url, commit, "absent", "no such folder"},
		{url, commit, "a.txt", "no such folder"},
		{url, commit, "out", "not among the files"},
		{url, commit, "out/absent", "not among the files"},
		{url, commit, "up", "not among the files"},
		{url, commit, "inner", "not among the files"},
	} {
		_, err := fetch(t.Context(), t, &pb.GitSource{Url: c[0], Commit: c[1], Folder: c[2]}, "")
		if reasonOf(err) == 0 || !strings.Contains(err.Error(), c[3]) || strings.Contains(err.Error(), os.TempDir()) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestCancelledFetchLeavesNothing(t *testing.T) {
	testenv.Tool(t, "git")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	url := host(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	asOperator(t, "")
	if _, err := fetch(ctx, t, &pb.GitSource{Url: url, Commit: someHash}, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestHideLeavesNoTemporaryPath(t *testing.T) {
	dir := filepath.Join(os.TempDir(), "referee-checkout-1")
	h := &home{dir: dir, files: filepath.Join(dir, "repository")}
	code := &Checkout{Dir: h.files + "/app", home: h}
	finding := &pb.Finding{
		Message:  "at " + code.Dir + "/a.go:3",
		Subjects: []string{"cd " + code.Dir + "; ls", code.Dir + "-two/b.go", filepath.Join(os.TempDir(), "referee-gate-12", "out")},
	}
	got := code.Hide(finding).(*pb.Finding)
	if got.GetMessage() != "at a.go:3" || !slices.Equal(got.GetSubjects(), []string{"cd .; ls", "../app-two/b.go", "$SCRATCH/out"}) {
		t.Errorf("got %v", got)
	}
	if got := code.HideText(code.Dir); got != "." {
		t.Errorf("got %s", got)
	}
}
