package cli_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/dev/testenv"
)

type fields = map[string]any

// actionJob runs the action's steps as a runner would, in a shallow clone and beside a mock of GitHub's API.
type actionJob struct {
	*shop
	// values holds what each expression stands for, and answers what each path of the API gives.
	values  map[string]string
	answers atomic.Pointer[fields]
	summary string
}

func newActionJob(origin *shop, ref, eventName string, event fields) *actionJob {
	t := origin.t
	t.Helper()
	for _, tool := range []string{"bash", "jq", "curl"} {
		testenv.Tool(t, tool)
	}
	clone := testenv.NewTree(t)
	clone.Git("init", "-q")
	clone.Git("remote", "add", "origin", "file://"+origin.Dir)
	clone.Git("fetch", "-q", "--depth=1", "origin", ref)
	clone.Git("checkout", "-q", "FETCH_HEAD")
	j := &actionJob{values: map[string]string{"inputs.binary": "referee", "inputs.token": "the-jobs-token"}}
	j.answers.Store(&fields{})
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := (*j.answers.Load())[strings.TrimPrefix(r.URL.Path, "/repos/acme/shop/")]
		if answer == nil || r.Header.Get("Authorization") != "Bearer the-jobs-token" {
			w.WriteHeader(http.StatusForbidden)
		}
		_ = json.NewEncoder(w).Encode(answer)
	}))
	t.Cleanup(api.Close)
	event["repository"] = fields{"default_branch": "main"}
	payload, _ := json.Marshal(event)
	files := testenv.NewTree(t, "event.json", string(payload))
	j.summary = filepath.Join(files.Dir, "summary")
	j.shop = &shop{Tree: clone, t: t, env: append(slices.Clone(origin.env),
		"GITHUB_EVENT_NAME="+eventName, "GITHUB_REF="+ref, "RUNNER_TEMP="+files.Dir,
		"GITHUB_EVENT_PATH="+filepath.Join(files.Dir, "event.json"), "GITHUB_STEP_SUMMARY="+j.summary, "GITHUB_REPOSITORY=acme/shop",
		"GITHUB_API_URL="+api.URL, "no_proxy=127.0.0.1", "GITHUB_ACTION_PATH="+testenv.Root(".github", "actions", "check"))}
	return j
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// steps runs those with these ids, up to the first that fails.
func (j *actionJob) steps(ids ...string) (log string, code int) {
	j.t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run string
				Env     map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(j.file(testenv.Root(".github", "actions", "check", "action.yml"))), &action); err != nil {
		j.t.Fatal(err)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			j.t.Errorf("the step %s has an expression in its script", step.ID)
		}
		if !slices.Contains(ids, step.ID) || code != 0 {
			continue
		}
		outputs := filepath.Join(j.t.TempDir(), "outputs")
		args := []string{"env", "GITHUB_OUTPUT=" + outputs}
		for name, text := range step.Env {
			key := expression.FindStringSubmatch(text)[1]
			args = append(args, name+"="+cmp.Or(j.values[key], action.Inputs[strings.TrimPrefix(key, "inputs.")].Default))
		}
		var out, complaints string
		out, complaints, code = j.run("", append(args, "bash", "-eo", "pipefail", "-c", step.Run)...)
		log += out + complaints
		for line := range strings.Lines(j.file(outputs)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			j.values["steps."+step.ID+".outputs."+name] = value
		}
	}
	return log, code
}

// file is empty for one that no step has written.
func (j *actionJob) file(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func (s *shop) hash(revision string) string { return strings.TrimSpace(s.Git("rev-parse", revision)) }

// propose commits files on the branch "work", moves main on, and makes the trial merge. It gives the pull request.
func (s *shop) propose(namesAndTexts ...string) fields {
	base := s.hash("main")
	s.Git("checkout", "-qb", "work")
	s.Write(namesAndTexts...).Commit("Work").Write("NOTES.md", "More").Commit("Work more")
	s.Git("checkout", "-q", "main")
	s.Write("README.md", "Shop").Commit("Move on")
	s.Git("checkout", "-q", "--detach")
	s.Git("merge", "-q", "--no-edit", "work")
	s.Git("update-ref", mergeRef, "HEAD")
	return fields{
		"number": 7, "user": fields{"login": "author"}, "base": fields{"sha": base}, "labels": []fields{{"name": "referee-accept"}},
		"head": fields{"sha": s.hash("work"), "ref": "work", "repo": fields{"id": 1}},
	}
}

const mergeRef = "refs/pull/7/merge"

func labelledBy(login, kind string, pull fields) fields {
	return fields{
		"action": "labeled", "label": fields{"name": "referee-accept"}, "sender": fields{"login": login, "type": kind}, "pull_request": pull,
	}
}
