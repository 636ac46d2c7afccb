package feature

import (
	"context"
	"errors"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/ties"
)

var (
	appNotProbed = rules.Warning("check.app-not-probed", "The app could not be started or probed.",
		"Only tests can then show a requirement. Say how it starts under smoke in `.referee.yaml`, and what it needs under app.")
	appFails = rules.Error("check.app-fails", "An operation of the feature fails a probe on the running app.",
		"The app contradicts its contract or its spec. Reproduce the failure, and mend the code.")
)

func (j *job) hasRoutes() bool {
	return slices.ContainsFunc(j.ties.Server.Endpoints, func(e *parity.Endpoint) bool { return !e.IsOperational })
}

// checkApp starts the app, and probes it with each feature's spec.
func checkApp(ctx context.Context, pass *check.Pass, j *job) (err error) {
	if !j.hasRoutes() && !slices.ContainsFunc(j.Features,
		func(f *features.Feature) bool { return f.Contracts != nil && j.ties.Unread != "" }) {
		pass.Skip("the code serves no route, so its tests are the evidence")
		return nil
	}
	whyNone := j.gate.Serve(ctx, pass, func(url string) {
		for _, f := range j.Features {
			if err == nil && j.trials[f] == nil && len(f.Requirements) > 0 {
				err = j.probe(ctx, pass, f, url)
			}
		}
	})
	if err != nil {
		return err
	}
	if len(j.trials) == 0 {
		if j.noApp == "" {
			j.noApp = "it could not be started: " + check.Excerpt(whyNone, 300)
		}
		pass.Report(appNotProbed, &pb.Finding{
			Message:  "The app was not probed, since " + strings.TrimSuffix(j.noApp, ".") + ".",
			Remedy:   "Say how it starts under smoke in " + j.gate.Bench().ConfigFile + ", and what it needs under app.",
			Location: &pb.Location{Path: j.Features[0].GetPath()},
		})
		pass.Evidence("%s", j.noApp)
		return nil
	}
	j.reportProbes(pass)
	return nil
}

// probe leaves a feature without a trial if the server at an address is not the one that serves it.
func (j *job) probe(ctx context.Context, pass *check.Pass, f *features.Feature, url string) error {
	app := j.gate.Bench().Config.App
	request := &pb.ValidateBehaviorRequest{Url: url, Source: f.Document, Seed: new(int64(1)), Disposable: app.IsDisposable}
	j.describe(ctx, f, request)
	if credential := proc.Inherited(ctx, app.AuthEnv); credential != "" {
		request.AuthEnv, request.Env = app.AuthEnv, map[string]string{app.AuthEnv: credential}
	}
	request.Steps, _ = j.code.Document(f.StepsPath()) // Most specs have none.
	pass.Progress("probing the app for %s", f.Name)
	report, err := j.Probe(ctx, request, nil)
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		j.noApp = refused.Error()
		return nil
	}
	if err == nil && answersAny(report) {
		j.trials[f] = withoutGuesses(report, request)
	} else {
		j.gate.Bench().Lab.Memory.Doubt()
		j.noApp = "none of its operations answered"
	}
	return err
}

// answersAny tells the app from another server of the project, and from one that is up without its database.
func answersAny(report *pb.Report) bool {
	return slices.ContainsFunc(clausesOf(report), func(t tried) bool {
		return t.result.GetStatus() == pb.Status_STATUS_PASS && slices.ContainsFunc(t.GetOperations(), func(route string) bool {
			return !strings.Contains(strings.ToLower(route), "health")
		})
	})
}

// reportProbes reports the failures that are the features' own, but for those that a requirement's row will report.
func (j *job) reportProbes(pass *check.Pass) {
	counts, seen := map[pb.Status]int{}, map[string]bool{}
	for _, r := range j.rows {
		j.weighTrial(r)
	}
	for _, f := range j.Features {
		for _, t := range lists.Filter(clausesOf(j.trials[f]), func(t tried) bool { return !seen[t.GetId()] }) {
			seen[t.GetId()] = true
			if counts[t.result.GetStatus()]++; !t.hasFailed() || slices.ContainsFunc(j.rows, func(r *row) bool { return r.hasFaultBy(t) }) {
				continue
			}
			found := lists.Find(t.result.GetFindings(), check.Fails)
			finding := appFails.Finding(&pb.Finding{
				Message: found.GetMessage(), Remedy: found.GetRemedy(), Subjects: []string{t.GetId()},
				ReproductionSteps: found.GetReproductionSteps(), Location: &pb.Location{Path: f.GetPath()},
			})
			j.place(finding, f, t)
			pass.Revise(func(result *pb.CheckResult) { result.Findings = append(result.Findings, finding) })
		}
	}
	if slices.ContainsFunc(j.rows, func(r *row) bool { return r.failed != nil }) {
		pass.Revise(func(result *pb.CheckResult) { result.Status = pb.Status_STATUS_FAIL })
	}
	pass.Evidence("%s held, %d failed and %d could not be run", check.Count(counts[pb.Status_STATUS_PASS], "probe"),
		counts[pb.Status_STATUS_FAIL], counts[pb.Status_STATUS_BLOCKED])
}

// place points a failure at its route and its requirements. That of an operation which is no part of the feature is only a warning.
func (j *job) place(finding *pb.Finding, f *features.Feature, t tried) {
	operations := lists.FlatMap(t.GetOperations(), j.ties.SurfaceOf(f).At)
	if endpoints := ties.Endpoints(operations); endpoints != nil {
		finding.Location = endpoints[0].At
	}
	for _, r := range j.rows {
		if slices.ContainsFunc(r.tie.Operations, func(o *ties.Operation) bool { return slices.Contains(operations, o) }) {
			finding.RequirementIds = append(finding.RequirementIds, r.GetId())
		}
	}
	hasOwnContract := len(f.Contracts) > 0 && f.Contracts[0].Owners == 1
	isWhole := len(j.Features) == len(j.set.Features)
	if finding.RequirementIds == nil && t.GetTriedIds() == nil && !hasOwnContract && !isWhole {
		finding.Severity = check.Warning
	}
}
