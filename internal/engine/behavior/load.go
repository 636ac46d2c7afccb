package behavior

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	wording "github.com/specreferee/referee/internal/engine/behavior/request"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// draftName is the name that findings use for a contract that Referee wrote.
const draftName = "behavior-contract.md"

// loadContract reads the request's contract, after writing one if it has none.
func (j *job) loadContract(ctx context.Context) (err error) {
	request := j.request
	given := &pb.Target{Type: request.GetType(), Url: request.GetUrl(), Launch: request.GetLaunch()}
	if _, known := pb.TargetType_name[int32(given.GetType())]; !known {
		return refusal.At(refusal.RequestInvalid, nil, "there is no target type %d", given.GetType())
	}
	if j.document = request.GetContract(); j.document == nil {
		draft, err := j.draft(ctx, given)
		if err != nil {
			return err
		}
		j.document = workspace.TextDocument(draftName, draft.Markdown())
	} else if request.GetPersistent() || request.GetAuthEnv() != "" {
		return refusal.At(refusal.RequestInvalid, nil, "a contract runs as written; --persistent and --auth-env are for one that Referee writes")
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
	if document := j.file(j.contract.OpenAPI); j.api == nil && document != nil {
		j.api, err = openapi.Load(ctx, document, request.GetFiles())
	}
	return err
}

func (j *job) draft(ctx context.Context, target *pb.Target) (_ *behaviordoc.Contract, err error) {
	request := j.request
	if request.GetPersistent() && target.GetLaunch() == "" {
		return nil, refusal.At(refusal.RequestInvalid, nil,
			"a probe that data survives a restart needs the command that starts the target; give --launch")
	}
	if strings.TrimSpace(request.GetRequest()) != "" {
		return wording.Draft(request.GetRequest(), target, request.GetReadOnly())
	}
	if request.GetOpenapi() == nil {
		return nil, refusal.At(refusal.DocumentMissing, nil, "give a behavior contract, an OpenAPI document or a request")
	}
	if j.api, err = openapi.Load(ctx, request.GetOpenapi(), request.GetFiles()); err != nil {
		return nil, err
	}
	return probes.Draft(j.api, probes.Options{
		Path: request.GetOpenapi().GetPath(), Target: target, AuthEnv: request.GetAuthEnv(),
		ReadOnly: request.GetReadOnly(), Persistent: request.GetPersistent(), Seed: j.runner.Seed, Today: time.Now(),
	})
}

// file finds one of the request's files by the name that the contract gives it.
func (j *job) file(name string) *pb.Document {
	files := j.request.GetFiles()
	at := slices.IndexFunc(files, func(file *pb.Document) bool { return openapi.CleanPath(file.GetPath()) == openapi.CleanPath(name) })
	if name == "" || at < 0 {
		return nil
	}
	return files[at]
}

func parseURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, refusal.At(refusal.RequestInvalid, nil, "the target's URL must be like http://127.0.0.1:3000, not %q", text)
	}
	if address.User != nil {
		return nil, refusal.At(refusal.RequestInvalid, nil, "the target's URL holds a credential; name an environment variable for it instead")
	}
	return address, nil
}
