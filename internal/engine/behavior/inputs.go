package behavior

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/command"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	wording "github.com/specreferee/referee/internal/engine/behavior/request"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/specprobes"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// draftName is the name that findings use for a contract that Referee wrote.
const draftName = "behavior-contract.md"

// loadContract reads the request's contract, after writing one if it has none.
func (j *job) loadContract(ctx context.Context) (err error) {
	request := j.request
	given := &pb.Target{Type: request.GetType(), Url: request.GetUrl(), Launch: request.GetLaunch()}
	if _, known := pb.TargetType_name[int32(given.GetType())]; !known {
		return refusal.Invalid("there is no target type %d", given.GetType())
	}
	if j.document = request.GetContract(); j.document == nil {
		draft, err := j.draft(ctx, given)
		if err != nil {
			return err
		}
		j.document = workspace.TextDocument(draftName, draft.Markdown())
	} else if request.GetPersistent() || request.GetAuthEnv() != "" {
		return refusal.Invalid("a contract runs as written; --persistent and --auth-env are for one that Referee writes")
	}
	if j.contract, err = behaviordoc.Parse(ctx, j.document); err != nil {
		return err
	}
	target := j.contract.Target
	target.Url, target.Launch = cmp.Or(given.GetUrl(), target.GetUrl()), cmp.Or(given.GetLaunch(), target.GetLaunch())
	if target.Type = cmp.Or(given.GetType(), target.GetType()); target.GetType() == pb.TargetType_TARGET_TYPE_UNSPECIFIED {
		return refusal.In(refusal.DocumentMalformed, j.document.GetPath(),
			`its Target names no type; add "- Type: API", CLI, web app or generated artifact`)
	}
	j.fixtures = map[string]*pb.Document{}
	for _, file := range request.GetFiles() {
		name := openapi.CleanPath(file.GetPath())
		if j.allows(name) {
			j.fixtures[name] = file
		}
		if j.api == nil && err == nil && j.contract.OpenAPI != "" && name == openapi.CleanPath(j.contract.OpenAPI) {
			j.api, err = openapi.LoadAnyVersion(ctx, file, request.GetFiles())
		}
	}
	return err
}

func (j *job) draft(ctx context.Context, target *pb.Target) (_ *behaviordoc.Contract, err error) {
	request := j.request
	if request.GetPersistent() && target.GetLaunch() == "" {
		return nil, refusal.Invalid("a probe that data survives a restart needs the command that starts the target; give --launch")
	}
	if strings.TrimSpace(request.GetRequest()) != "" {
		return wording.Draft(request.GetRequest(), target, request.GetReadOnly())
	}
	if request.GetOpenapi() == nil {
		return nil, refusal.At(refusal.DocumentMissing, nil, "give a behavior contract, an OpenAPI document or a request")
	}
	if j.api, err = openapi.LoadAnyVersion(ctx, request.GetOpenapi(), request.GetFiles()); err != nil {
		return nil, err
	}
	if j.spec, err = scenarios.Load(ctx, request, j.api); err != nil {
		return nil, err
	}
	ofSpec := func(api *model.API) []script.Probe { return specprobes.Probes(ctx, api, j.spec) }
	plan, err := probes.Draft(j.api, request, j.runner.Seed, time.Now(), ofSpec)
	if err != nil {
		return nil, err
	}
	j.rewriting = rewriting{plan: plan, steps: map[int32]replacement{}}
	return plan.Contract, nil
}

// fillFolder puts the contract and its fixtures into the private folder.
func (j *job) fillFolder() error {
	root, err := os.OpenRoot(j.setting.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range j.contract.Fixtures {
		if !filepath.IsLocal(name) {
			return refusal.In(refusal.DocumentMalformed, j.document.GetPath(), "the fixture %s is not inside the contract's folder", name)
		}
	}
	if j.stop != "" {
		return nil // No step will run, and the folder must not hold the source that stopped them.
	}
	for _, name := range slices.Sorted(maps.Keys(j.fixtures)) {
		if err := j.place(root, name, j.fixtures[name]); err != nil {
			return refusal.In(refusal.RequestInvalid, name, "the fixture cannot be placed: %v", err)
		}
	}
	j.noteMissing(root)
	return root.WriteFile(draftName, []byte(j.maskedContract()), 0o600)
}

// allows reports whether a file is a fixture, or lies in a folder that is one.
func (j *job) allows(name string) bool {
	return slices.ContainsFunc(j.contract.Fixtures, func(fixture string) bool {
		return name == fixture || strings.HasPrefix(name, fixture+"/")
	})
}

func (j *job) place(root *os.Root, name string, file *pb.Document) error {
	content := file.GetText() + string(file.GetData())
	for _, value := range j.request.GetEnv() {
		if j.supplied.Known(value) != value && strings.Contains(content, value) {
			content = j.setting.Secrets.Known(content)
		}
	}
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return root.WriteFile(name, []byte(content), 0o600)
}

// noteMissing blocks each clause that names a fixture or a variable which was not supplied, before it has done half of its steps.
func (j *job) noteMissing(root *os.Root) {
	absent := slices.DeleteFunc(slices.Clone(j.contract.Fixtures), func(name string) bool {
		_, err := root.Stat(name)
		return err == nil
	})
	for _, c := range j.clauses {
		for _, s := range c.steps {
			if at := slices.IndexFunc(absent, func(name string) bool { return strings.Contains(s.Text, name) }); at >= 0 {
				c.missing = "the fixture " + absent[at] + " is missing"
			}
			for _, name := range variablesOf(s) {
				if _, isNamed := slices.BinarySearch(j.contract.Variables, name); isNamed && j.setting.Env[name] == "" {
					c.missing = "the environment variable " + name + " is not set"
				}
			}
		}
	}
}

// variablesOf lists the environment variables in a step's placeholders, and those that a shell would fill in.
func variablesOf(s *step.Step) []string {
	names := step.EnvNames(s.Text)
	if s.Uses&step.Commands != 0 {
		os.Expand(s.Text, func(name string) string {
			names = append(names, name)
			return ""
		})
	}
	return names
}

const sourceRequired = "blocked_source_required"

// checkSource stops the whole run if any step would read source, or a fixture is source.
func (j *job) checkSource() {
	for _, c := range j.clauses {
		at := slices.IndexFunc(c.steps, func(s *step.Step) bool { return s.ReadsSource != "" })
		if at >= 0 && c.isJudged() {
			c.readsSource = c.steps[at]
			j.stop = cmp.Or(j.stop, sourceRequired+": a step of "+c.GetId()+" would read "+c.readsSource.ReadsSource)
		}
	}
	for _, name := range slices.Concat(j.contract.Fixtures, slices.Sorted(maps.Keys(j.fixtures))) {
		// Code under fixtures/ is input, such as a formatter takes.
		if command.IsSourceFixture(name) && !strings.HasPrefix(name, "fixtures/") {
			j.stop = cmp.Or(j.stop, sourceRequired+": the fixture "+name+" is source, a diff or git history")
		}
	}
}
