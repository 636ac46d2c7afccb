package gate

import (
	"cmp"
	"context"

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
}

// loadSettings takes the caller's file, else the base's, else the working one:
// a change may not rewrite its own judge.
func loadSettings(ctx context.Context, code *codebase.Codebase, given *pb.Document) (settings, error) {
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
			ruling = workspace.TextDocument(cmp.Or(base.GetPath(), s.file)+" (as the base has it)", before)
			// It does not rule yet, but it will once the change has gone on.
			if _, err := config.Parse(ctx, working); err != nil {
				return s, err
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
	pass.Report(configChanged, &pb.Finding{
		Message:  "The change touches " + j.settings.file + ", which sets the rules that it is judged by.",
		Remedy:   "Have a person review the new settings. They apply once the base has them.",
		Subjects: []string{j.settings.file}, Location: &pb.Location{Path: j.settings.file},
	})
	pass.Evidence("%s changed; a change cannot set its own rules", j.settings.file)
	return nil
}
