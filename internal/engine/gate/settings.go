package gate

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
)

var configChanged = rules.Warning("gate.config-changed", "The change touches .referee.yaml.",
	"A change could pass by loosening its own gate. Have a person review the new settings.")

// settings is the configuration in force.
type settings struct {
	*config.Config
	// file is the name that the code base gives its configuration, and changed says that the change touches it.
	file    string
	changed bool
	// unvouched says that the settings loosen the rules, and may be the change's own.
	unvouched bool
	// proposed holds the change's own settings, and question asks a person to accept them.
	proposed   *config.Config
	question   *pb.Finding
	isAccepted bool
	// isApart says that every command runs in a fork, and that an app gets no credential that the settings do not name.
	isApart bool
}

// loadSettings takes the caller's file, else the base's, else the working one:
// a change may not rewrite its own judge, unless a person has accepted that.
func loadSettings(ctx context.Context, code *codebase.Codebase, request *pb.RunGateRequest) (settings, error) {
	given := request.GetConfig()
	working, err := config.Find(code.Document)
	s := settings{file: cmp.Or(working.GetPath(), config.FileName)}
	if err != nil {
		return s, err
	}
	ruling := working
	if code.Change != nil {
		// A change must be able to mend a base's file that cannot be read, so the defaults then rule.
		base, _ := config.Find(func(name string) (*pb.Document, error) { return code.Change.BaseDocument(ctx, name) })
		before, _ := workspace.Text(base)
		now, unreadable := workspace.Text(working)
		if s.changed = before != now || unreadable != nil; s.changed {
			if s.proposed, err = config.Parse(ctx, working); err != nil {
				return s, err
			}
			s.question = askAbout(&pb.Finding{
				Message: "Its settings would let through what stops it now.", Remedy: "Mend that.", Fingerprint: now,
				Subjects: []string{s.file}, Location: &pb.Location{Path: s.file},
			}, "loosens "+s.file)
			if s.isAccepted = slices.Contains(request.GetAccept(), check.Fingerprint(s.question)); !s.isAccepted {
				ruling = workspace.TextDocument(cmp.Or(base.GetPath(), s.file)+" (as the base has it)", before)
			}
		}
	}
	if s.Config, err = config.Parse(ctx, cmp.Or(given, ruling)); err != nil {
		return s, err
	}
	s.unvouched = code.LacksBase && given == nil && s.Loosens()
	return s, nil
}

func checkConfiguration(_ context.Context, pass *check.Pass, j *job) error {
	if j.settings.unvouched {
		pass.Unread(check.FileItem(j.settings.file), pb.Reason_REASON_PREREQUISITE,
			"it loosens the rules, and without the default branch nothing shows whether the change wrote it",
			"Fetch the default branch with its history (fetch-depth: 0 in actions/checkout). To trust the file, pass --all or --config.")
		return nil
	}
	if j.request.GetConfig() == nil && (j.settings.isAccepted || j.settings.wouldExcuse(pass.Earlier)) {
		pass.Report(selfExcused, j.settings.question)
		pass.Evidence("%s changed; its new settings apply once a person accepts them", j.settings.file)
		return nil
	}
	pass.Report(configChanged, &pb.Finding{
		Message:  "The change touches " + j.settings.file + ", which sets the rules that it is judged by.",
		Remedy:   "Have a person review the new settings. They apply once the base has them.",
		Subjects: []string{j.settings.file}, Location: &pb.Location{Path: j.settings.file},
	})
	pass.Evidence("%s changed; a change cannot set its own rules", j.settings.file)
	return nil
}

// wouldExcuse reports whether the proposed settings bear on something that fails or blocks the run.
func (s settings) wouldExcuse(run *pb.Report) bool {
	isExcluded := func(at *pb.Location) bool {
		return slices.ContainsFunc(s.proposed.Exclude, func(pattern string) bool {
			_, matches := codebase.Exclusion(pattern).Match(at.GetPath())
			return matches
		})
	}
	for _, omission := range run.GetAccount().GetOmissions() {
		if omission.GetDisposition() == pb.Disposition_DISPOSITION_UNREAD && isExcluded(omission.GetLocation()) {
			return true
		}
	}
	return slices.ContainsFunc(run.GetChecks(), func(result *pb.CheckResult) bool {
		stops := result.GetStatus() == pb.Status_STATUS_FAIL || result.GetStatus() == pb.Status_STATUS_BLOCKED
		return stops && s.loosens(result.GetId()) || slices.ContainsFunc(result.GetFindings(), func(finding *pb.Finding) bool {
			return check.Fails(finding) && isExcluded(finding.GetLocation())
		})
	})
}

// loosens reports whether the proposed settings ask less of a check, or give it another command.
func (s settings) loosens(checkID string) bool {
	switch checkID {
	case coverageCheck.ID:
		return s.proposed.CoverageThreshold() < s.CoverageThreshold()
	case acceptanceCheck.ID:
		return s.proposed.Acceptance < s.Acceptance
	case fileSizeID:
		return s.proposed.MaxLines > s.MaxLines
	case knockOutsID:
		return s.proposed.Budget > s.Budget
	}
	for folder, commands := range s.proposed.Projects {
		if !reflect.DeepEqual(commands[checkID], s.Projects[folder][checkID]) {
			return true
		}
	}
	return false
}
