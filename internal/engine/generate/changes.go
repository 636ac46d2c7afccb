package generate

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/generate/delta"
	"github.com/specreferee/referee/internal/spec/pins"
)

var staleFileEdited = rules.Warning("generate.stale-file-edited", "A file that is no longer generated was edited, so it was not removed.",
	"The file describes something that the source no longer has. Move what you want to keep, and delete it.")

// recordChanges compares the run with the one before, and ends the summary, which is the last file.
func (o *output) recordChanges(ctx context.Context, pass *check.Pass) error {
	summary, made := o.files[len(o.files)-1], textsOf(o.files[:len(o.files)-1])
	now, err := o.describe(ctx, summary.GetPath(), made)
	if err != nil {
		return err
	}
	found := textsOf(o.earlier)
	before := o.findEarlier(pass, now, found)
	switch {
	case before == nil:
		pass.Evidence("no earlier run")
	case maps.Equal(before.Files, now.Files) && before.Equal(now.Parts):
		// Unchanged input changes no byte, so the last change stays on record.
		now.Regenerated, now.Changes = before.Regenerated, before.Changes
		pass.Evidence("none")
	default:
		if o.hasTheirContract {
			before.Operations = nil // A person has taken them over, and has not removed them.
		}
		if o.Changes, err = delta.Between(ctx, before.with(found), now.with(made)); err != nil {
			return err
		}
		for _, change := range o.Changes {
			change.Name, change.Detail = quote(change.GetName()), quote(change.GetDetail())
		}
		now.Regenerated, now.Changes = true, o.Changes
		pass.Evidence("%s, %d breaking", check.Count(len(o.Changes), "change"), lists.Count(o.Changes, (*pb.Change).GetBreaking))
	}
	page := summary.GetText() + now.changesSection()
	text, err := now.appendTo(page)
	// A summary that lacks only the seal is up to date.
	if err == nil && text != found[summary.GetPath()] {
		text, err = now.sealTo(page)
	}
	o.files[len(o.files)-1] = workspace.TextDocument(summary.GetPath(), text)
	return err
}

// textsOf leaves a file that is not text empty.
func textsOf(files []*pb.Document) map[string]string {
	texts := map[string]string{}
	for _, file := range files {
		texts[file.GetPath()] = textOf(file)
	}
	return texts
}

func (o *output) describe(ctx context.Context, summary string, made map[string]string) (*record, error) {
	r := newRecord(o.Source, summary)
	r.Code = o.habits
	r.Files, r.Requirements, r.Schemas, r.Scenarios = delta.Digests{}, delta.Digests{}, delta.Digests{}, delta.Digests{}
	for _, requirement := range o.Source.GetRequirements() {
		if !requirement.GetRepeatedId() {
			r.Requirements[requirement.GetId()] = strings.TrimPrefix(pins.Digest(requirement), "sha256:")
		}
	}
	for name, text := range made {
		r.Files[name] = delta.Digest(text)
		if schema, isSchema := schemaIn(name); isSchema {
			r.Schemas[schema] = r.Files[name]
		} else if strings.HasSuffix(name, ".feature") {
			for scenario, digest := range delta.Scenarios(text) {
				r.Scenarios[quote(scenario)] = digest
			}
		}
	}
	var err error
	if o.Contract != nil && !o.hasTheirContract {
		r.Operations, err = delta.Operations(ctx, made[o.Contract.GetPath()])
	}
	return r, err
}

func schemaIn(file string) (name string, isSchema bool) {
	return strings.CutPrefix(strings.TrimSuffix(file, ".json"), "schema/")
}

// with gives the run for a comparison, with what is left of its files.
func (r *record) with(texts map[string]string) delta.Run {
	run := delta.Run{Parts: r.Parts, SchemaTexts: map[string]string{}}
	for name := range r.Files {
		if schema, isSchema := schemaIn(name); isSchema {
			run.SchemaTexts[schema] = texts[name]
		} else if strings.HasSuffix(name, "openapi.yaml") {
			run.Contract = texts[name]
		}
	}
	return run
}

// findEarlier gives the record to compare with, and notes the files that earlier runs left behind.
func (o *output) findEarlier(pass *check.Pass, now *record, found map[string]string) (before *record) {
	for _, file := range o.earlier {
		r := recordIn(file, o.Source)
		if r == nil || r.isOfAnotherSpec(now) {
			continue
		}
		if r.Summary == now.Summary || before == nil && !strings.HasSuffix(r.Summary, partialSuffix) {
			before = r
		}
		if r.Summary != now.Summary {
			o.retire(pass, r.Summary, r.stateOf(found[r.Summary]) == Edited)
		}
		for name, digest := range r.Files {
			if text := found[name]; now.Files[name] == "" && Wrote([]byte(text)) {
				o.retire(pass, name, delta.Digest(text) != digest)
			}
		}
	}
	slices.Sort(o.StaleFiles)
	o.StaleFiles = slices.Compact(o.StaleFiles)
	return before
}

// retire has a file that this run does not make removed, unless it was edited.
func (o *output) retire(pass *check.Pass, name string, isEdited bool) {
	if !isEdited {
		o.StaleFiles = append(o.StaleFiles, name)
		return
	}
	pass.Report(staleFileEdited, &pb.Finding{
		Message: name + " is no longer generated. It was edited, so it was left in place.",
		Remedy:  "Delete it if you do not need it.", Subjects: []string{name},
	})
}

func (r *record) changesSection() string {
	const heading = "Changes since the last run"
	if !r.Regenerated {
		return "\n## " + heading + "\n\nNo earlier run is on record.\n"
	}
	var rows [][]string
	for _, change := range r.Changes {
		effect := ""
		if change.GetBreaking() {
			effect = "BREAKING"
		}
		rows = append(rows, []string{enumWord(change.GetPart()), change.GetName(), enumWord(change.GetKind()), effect, change.GetDetail()})
	}
	var page strings.Builder
	writeTable(&page, heading, rows, "Part", "Name", "Change", "Effect", "Detail")
	return page.String()
}

var outOfDate = rules.Error("generate.out-of-date", "A generated file differs from what its source now gives.",
	"Whoever reads the file works from an older source. Generate again without `--check`, and commit the result.")

// FailAsOutdated fails a report whose files differ from those on disk, so that no format shows a clean run.
// pathOf says where a file lies.
func FailAsOutdated(report *pb.Report, changed []*pb.Document, stale []string, pathOf func(name string) string) {
	var findings []*pb.Finding
	add := func(name, fault string) {
		findings = append(findings, outOfDate.Finding(&pb.Finding{
			Message: name + fault, Remedy: "Generate again without --check.", Subjects: []string{name}, Location: &pb.Location{Path: pathOf(name)},
		}))
	}
	for _, name := range stale {
		add(name, " is no longer generated.")
	}
	for _, file := range changed {
		add(file.GetPath(), " is out of date.")
	}
	report.Verdict = pb.Verdict_VERDICT_FAIL
	report.Checks = append(report.Checks, &pb.CheckResult{
		Id: "up-to-date", Step: strconv.Itoa(len(report.GetChecks()) + 1), Title: "Files on disk", Status: pb.Status_STATUS_FAIL,
		Evidence: check.Count(len(findings), "file") + " out of date", Findings: check.Settle(findings),
	})
}
