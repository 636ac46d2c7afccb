package feature

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lab"
)

// keptCheck is a whole check: its report, and the record that it left.
type keptCheck struct{ Report, Record []byte }

func encode(message proto.Message) []byte {
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(message) // One that fails here cannot be sent either.
	return encoded
}

// inputsKey names all that a check depends on but the record. It is empty if its report cannot be kept.
func (j *job) inputsKey(ctx context.Context) string {
	bench := j.gate.Bench()
	// A contained run is in a copy, whose path its report may name.
	if contain.IsConfined(ctx) || bench.Lab.Memory.Snapshot(ctx) == nil || j.appReachesOut() {
		return ""
	}
	asked := proto.CloneOf(j.request)
	asked.AcceptedBy, asked.Detach, asked.RequestId = "", false, ""
	base := ""
	if j.code.Change != nil {
		base = j.code.Change.Base
	}
	return bench.Lab.Memory.Key(ctx, nil, "check", string(encode(asked)), j.code.Dir, j.code.Scope, j.code.LacksBase, base,
		j.code.GitState(ctx), string(encode(codebase.ReadTree(ctx, j.code.Dir).Stamp())))
}

// appReachesOut reports whether the settings lead to something that lives on between checks, such as a database or a container.
func (j *job) appReachesOut() bool {
	settings := j.gate.Bench().Config
	for _, commands := range settings.Projects {
		if commands["smoke"].URL != "" {
			return true
		}
	}
	return len(settings.App.Env)+len(settings.App.EnvFiles) > 0
}

func (j *job) keyWith(record *pb.CheckRecord) string {
	return cache.Digest(j.inputs, string(encode(record)))
}

// recall gives the report of an earlier check of the very same things, and brings the record up to date as that did.
func (j *job) recall(ctx context.Context) *pb.Report {
	var kept keptCheck
	report, record := &pb.Report{}, &pb.CheckRecord{}
	if j.inputs = j.inputsKey(ctx); j.inputs == "" || !j.gate.Bench().Lab.Memory.Load(j.keyWith(j.record), lab.OwnResultsLast, &kept) ||
		proto.Unmarshal(kept.Report, report) != nil || proto.Unmarshal(kept.Record, record) != nil {
		return nil
	}
	proto.Reset(j.record)
	proto.Merge(j.record, record)
	return report
}

// keep saves a report that another check would give again. Each later check starts from the record that the last one left,
// which only the last step reads. So that step is taken on it now, until the record stays as it is, which gives their reports too.
func (j *job) keep(ctx context.Context, report *pb.Report, earlier *pb.CheckRecord, goalStep check.Check[*job]) {
	memory := j.gate.Bench().Lab.Memory
	if j.inputs == "" || memory.IsInDoubt() || !j.hasAppHeld() || !memory.Snapshot(ctx).IsOlderThan(j.began) || j.inputsKey(ctx) != j.inputs {
		return
	}
	memory.Save(j.keyWith(earlier), keptCheck{encode(report), encode(j.record)})
	const mostAhead = 3
	last := j
	for range mostAhead {
		if proto.Equal(earlier, last.record) {
			return
		}
		next, later := *last, proto.CloneOf(report)
		earlier, next.record, next.details = last.record, proto.CloneOf(last.record), later.GetFeature()
		again, err := check.Run(ctx, nil, pb.Engine_ENGINE_CHECK, []check.Check[*job]{goalStep}, &next)
		if err != nil {
			return
		}
		later.Checks[len(later.Checks)-1] = again.GetChecks()[0]
		later.Verdict = check.VerdictOf(later.GetChecks())
		next.sumUp(later)
		memory.Save(j.keyWith(earlier), keptCheck{encode(later), encode(next.record)})
		last = &next
	}
}

// hasAppHeld is false where a probe failed or did not reach the app, which may have been the moment's doing.
// Any other probe is blocked by what the spec and the code lack.
func (j *job) hasAppHeld() bool {
	for _, trial := range j.trials {
		if slices.ContainsFunc(trial.GetChecks(), func(result *pb.CheckResult) bool {
			return result.GetStatus() == pb.Status_STATUS_FAIL ||
				result.GetStatus() == pb.Status_STATUS_BLOCKED && strings.Contains(result.GetEvidence(), "the target ")
		}) {
			return false
		}
	}
	return true
}
