package cli_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestTheActionFindsTheBaseInAShallowClone(t *testing.T) {
	origin := newShop(t)
	pull, noCommit := origin.propose("a.md", "A"), strings.Repeat("0", 40)
	fork, tip := origin.hash("main~1"), origin.hash("main")
	for name, c := range map[string]struct {
		ref, eventName string
		event          fields
		want           string
	}{
		"the trial merge":           {mergeRef, "pull_request", fields{"pull_request": pull}, tip},
		"the pull request's tip":    {"refs/heads/work", "pull_request", fields{"pull_request": pull}, fork},
		"the merge queue":           {mergeRef, "merge_group", fields{"merge_group": fields{"base_sha": tip}}, tip},
		"a push":                    {"refs/heads/main", "push", fields{"before": fork}, fork},
		"a branch's first push":     {"refs/heads/work", "push", fields{"before": noCommit}, fork},
		"a branch's later push":     {"refs/heads/work", "push", fields{"before": origin.hash("work~1")}, fork},
		"the very first push":       {"refs/heads/main", "push", fields{"before": noCommit}, codebase.EmptyTree},
		"a push over a lost commit": {"refs/heads/main", "push", fields{"before": strings.Repeat("a", 40)}, codebase.EmptyTree},
		"a base that is gone":       {mergeRef, "merge_group", fields{"merge_group": fields{"base_sha": strings.Repeat("a", 40)}}, ""},
		"the wrong checkout":        {fork, "pull_request", fields{"pull_request": pull}, ""},
		"an event with secrets":     {mergeRef, "pull_request_target", fields{"pull_request": pull}, ""},
	} {
		j := newActionJob(origin, c.ref, c.eventName, c.event)
		log, code := j.steps("base")
		if got := j.values["steps.base.outputs.base"]; got != c.want || (code != 0) != (c.want == "") {
			t.Errorf("%s: exit %d with the base %q, want %q\n%s", name, code, got, c.want, log)
		} else if got != "" && got != codebase.EmptyTree && j.Git("rev-list", "--max-parents=0", got+"..HEAD") != "" {
			t.Errorf("%s: a commit of the change lacks its parent", name)
		}
	}
	j := newActionJob(origin, mergeRef, "workflow_dispatch", fields{})
	for base, want := range map[string]int{"origin/work": 0, "--upload-pack=false": 2, "main:refs/heads/x": 2} {
		j.values["inputs.base"] = base
		if log, code := j.steps("base"); code != want {
			t.Errorf("the base %s gave exit %d:\n%s", base, code, log)
		}
	}
}

func TestOnlyAMaintainersLabelOnThisCommitAccepts(t *testing.T) {
	origin := newShop(t)
	pull, tip, earlier := origin.propose("a.md", "A"), origin.hash("work"), origin.hash("work~1")
	merged := fields{"merged_at": "9", "merge_commit_sha": origin.hash(mergeRef)}
	maps.Copy(merged, pull)
	rerun, queued := fields{"action": "synchronize", "pull_request": pull}, fields{"merge_group": fields{"head_ref": "q/main/pr-7-ab12"}}
	for name, c := range map[string]struct {
		ref, eventName string
		event          fields
		// runs holds the commits of the runs before and after the label was given.
		runs []string
		want string
	}{
		"a maintainer":          {mergeRef, "pull_request", labelledBy("kim", "User", pull), nil, "kim"},
		"the author":            {mergeRef, "pull_request", labelledBy("author", "User", pull), nil, ""},
		"a bot":                 {mergeRef, "pull_request", labelledBy("kim", "Bot", pull), nil, ""},
		"one who only triages":  {mergeRef, "pull_request", labelledBy("lee", "User", pull), nil, ""},
		"unknown rights":        {mergeRef, "pull_request", labelledBy("sam", "User", pull), nil, ""},
		"another checkout":      {earlier, "pull_request", labelledBy("kim", "User", pull), nil, ""},
		"a later push":          {mergeRef, "pull_request", rerun, []string{earlier, tip}, ""},
		"a push and its revert": {mergeRef, "pull_request", rerun, []string{tip, earlier, tip}, ""},
		"no runs to go by":      {mergeRef, "pull_request", rerun, nil, ""},
		"a later run":           {mergeRef, "pull_request", rerun, []string{tip, tip}, "kim"},
		"the merge queue":       {mergeRef, "merge_group", queued, []string{tip, tip}, "kim"},
		"the merge":             {mergeRef, "push", fields{}, []string{tip, tip}, "kim"},
		"a direct push":         {"main", "push", fields{}, []string{tip, tip}, ""},
	} {
		j := newActionJob(origin, c.ref, c.eventName, c.event)
		runs := []fields{}
		for i, commit := range c.runs {
			runs = append(runs, fields{"head_sha": commit, "created_at": fmt.Sprint(2*i + 1), "head_repository": fields{"id": 1}})
		}
		j.answers.Store(&fields{
			"collaborators/kim/permission": fields{"permission": "write"}, "collaborators/author/permission": fields{"permission": "admin"},
			"collaborators/lee/permission": fields{"permission": "read"}, "actions/runs": fields{"workflow_runs": runs},
			"pulls/7": pull, "commits/" + j.hash("HEAD") + "/pulls": []fields{merged},
			"issues/7/events": []fields{
				{"event": "labeled", "label": fields{"name": "referee-accept"}, "created_at": "2", "actor": fields{"login": "kim", "type": "User"}},
			},
		})
		if log, code := j.steps("label"); code != 0 || j.values["steps.label.outputs.accepted-by"] != c.want || strings.Contains(log, "jq:") {
			t.Errorf("%s: exit %d with %v\n%s", name, code, j.values, log)
		}
	}
}

func TestTheActionReportsAndTakesTheLabel(t *testing.T) {
	origin := newShop(t)
	origin.Write(shopSpecFile, shopSpec+"- **FR-002**: System MUST round a price.\n").Commit("Specify more")
	pull := origin.propose(shopSpecFile, shopSpec, "price.go", shopCode, "price_test.go", shopTest)
	j := newActionJob(origin, mergeRef, "pull_request", labelledBy("kim", "User", pull))
	wantRun := func(wantCode int, parts ...string) {
		t.Helper()
		log, code := j.steps("base", "label", "check")
		all := log + j.file(j.summary) + j.file(j.values["steps.check.outputs.sarif"])
		for _, part := range parts {
			if code != wantCode || j.values["steps.check.outputs.exit-code"] != fmt.Sprint(code) || !strings.Contains(all, part) {
				t.Fatalf("exit %d, want %d and %q:\n%s", code, wantCode, part, all)
			}
		}
	}
	j.values["inputs.feature"] = "--claimed=false $(exit 9)"
	wantRun(2, `there is no feature "--claimed=false $(exit 9)"`, "# Check\n\nThere is no verdict")
	j.values["inputs.feature"], j.values["inputs.category"] = "", "linux"
	wantRun(5, "::error title=check.", ",file="+shopSpecFile, "**Verdict:** FAIL", "by adding the label", `"referee/check/linux/"`)
	j.answers.Store(&fields{"collaborators/kim/permission": fields{"permission": "admin"}})
	wantRun(0, "Accepted by kim", "This answer is partial", `"suppressions"`)
	if changed := j.Git("status", "--porcelain"); changed != "" {
		t.Errorf("the checkout has changed:\n%s", changed)
	}
}

func TestTheWorkflowAndTheActionPassActionlint(t *testing.T) {
	testenv.Tool(t, "actionlint")
	s := newShop(t)
	s.Write("shop/specs/keep", "")
	s.want(0, "wrote .github/workflows/referee-shop.yml", "referee", "init", "shop", "--ci", "github")
	if err := os.CopyFS(s.Dir+"/.github/actions", os.DirFS(testenv.Root(".github", "actions"))); err != nil {
		t.Fatal(err)
	}
	// actionlint reads an action's own file only where a workflow uses it by its path.
	s.Write(".github/workflows/local.yml",
		regexp.MustCompile(`specreferee/referee(\S+)@\S+`).ReplaceAllString(s.Read(".github/workflows/referee-shop.yml"), ".$1"))
	s.want(0, "", "actionlint")
}
