package gate

import (
	"cmp"
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/gate/config"
	"github.com/specreferee/referee/internal/workspace"
)

// settings is the configuration in force.
type settings struct {
	*config.Config
	// changed says that the change touches .referee.yaml.
	changed bool
}

// loadSettings takes the caller's file, else the base's, else the working one:
// a change may not rewrite its own judge.
func loadSettings(ctx context.Context, code *codebase.Codebase, given *pb.Document) (settings, error) {
	var s settings
	working, err := code.Document(config.FileName)
	if err != nil && !workspace.IsMissing(err) {
		return s, err
	}
	ruling := working
	if code.Change != nil {
		before, _ := code.Change.ReadBase(ctx, config.FileName)
		now, _ := workspace.Text(working)
		if s.changed = before != now; s.changed {
			ruling = workspace.TextDocument(config.FileName+" (as the base has it)", before)
			// It does not rule yet, but it will once the change has gone on.
			if _, err := config.Parse(ctx, working); err != nil {
				return s, err
			}
		}
	}
	s.Config, err = config.Parse(ctx, cmp.Or(given, ruling))
	return s, err
}

func checkConfiguration(_ context.Context, pass *check.Pass, _ *job) error {
	pass.Report(configChanged, &pb.Finding{
		Message:  "The change touches " + config.FileName + ", which sets the rules that it is judged by.",
		Remedy:   "Have a person review the new settings. They apply once the base has them.",
		Subjects: []string{config.FileName}, Location: &pb.Location{Path: config.FileName},
	})
	pass.Evidence("%s changed; a change cannot set its own rules", config.FileName)
	return nil
}
