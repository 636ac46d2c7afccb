package cli

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/config"
)

const fixTimeout = 2 * time.Hour

// fixLoop judges, has a command mend what failed, and judges again, until
// the gate no longer fails or it escalates.
type fixLoop struct {
	*call
	command, dir string
	request      *pb.RunGateRequest
	judge        func() (*pb.Report, error)
}

func (l *fixLoop) run() (*pb.Report, error) {
	if l.request.GetTask() == "" {
		l.request.Task = "fix-" + rand.Text()
	}
	for {
		report, err := l.judge()
		details := report.GetGate()
		if err != nil || details.GetFixRequest() == nil || details.GetEscalation() != pb.Escalation_ESCALATION_UNSPECIFIED {
			return report, err
		}
		l.holdScope(details)
		if err := l.fix(details); err != nil {
			return nil, err
		}
	}
}

// holdScope keeps the fixer from passing by a change of scope or settings: an
// unrelated edit would narrow "every file" to that edit, and a commit would move the base.
func (l *fixLoop) holdScope(first *pb.GateDetails) {
	if first.GetBaseCommit() != "" {
		l.request.Scope = &pb.RunGateRequest_Base{Base: first.GetBaseCommit()}
		return
	}
	l.request.Scope = &pb.RunGateRequest_All{All: true}
	if l.request.GetConfig() == nil {
		// The first attempt has read it. Without the file, the defaults hold.
		settings, _ := config.Find(func(name string) (*pb.Document, error) { return workspace.Read(filepath.Join(l.dir, name)) })
		l.request.Config = &pb.Document{Path: config.FileName, Content: settings.GetContent()}
	}
}

func (l *fixLoop) fix(details *pb.GateDetails) error {
	fixRequest, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(details.GetFixRequest())
	if err != nil {
		return err
	}
	// protojson varies its spaces from build to build, on purpose.
	var line bytes.Buffer
	if err := json.Compact(&line, fixRequest); err != nil {
		return err
	}
	if !l.quiet {
		fmt.Fprintf(l.stderr, "Attempt %d/%d failed with %s; running the fix command\n",
			details.GetAttempt(), details.GetMaxRetries(), check.Count(len(details.GetFixRequest().GetIssues()), "issue"))
	}
	result, err := proc.Run(l.ctx,
		proc.Command{Args: proc.Shell(l.command), Dir: l.dir, Stdin: line.String() + "\n", Timeout: fixTimeout, MaxOutput: 1 << 20})
	if err != nil {
		return err
	}
	// Any other exit code is the fixer's own affair: the gate decides whether it helped.
	if result.ExitCode == proc.ShellCannotRun || result.ExitCode == proc.ShellNotFound {
		return refusal.Invalid("the fix command could not be run: %s", result.Output())
	}
	if output := result.Output(); output != "" && !l.quiet {
		fmt.Fprintln(l.stderr, output)
	}
	return nil
}
