package ruby

import (
	"cmp"
	"context"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

//go:embed scripts/*.rb
var scripts embed.FS

const installRuby = "install it with `apt-get install ruby` or `brew install ruby`"

// job is something for scripts/referee.rb to do.
type job struct {
	name string
	args []string
	// files go to its standard input.
	files      []string
	isMeasured bool
}

// event is a line that the scripts write.
type event struct {
	Kind, Name, Suite, File, Status, Message, Trace string
	Flaky                                           bool
}

// jobRun is a job that has ended. Its reports are in folder.
type jobRun struct {
	*toolchain.Run
	folder string
	events []event
}

func (p *project) command(j job) (command proc.Command, folder, blocked string) {
	if folder, blocked = p.Fresh(j.name, scripts); blocked != "" {
		return command, "", blocked
	}
	command = proc.Command{
		Args:  append([]string{"ruby", "-I", p.Abs("lib"), filepath.Join(folder, "referee.rb"), j.name}, j.args...),
		Stdin: strings.Join(j.files, "\x00"),
		// Spring would outlive the run, and Bootsnap takes two edits within a second for one.
		Env: []string{"RAILS_ENV=test", "DISABLE_SPRING=1", "DISABLE_BOOTSNAP=1", "PARALLEL_WORKERS=1"},
	}
	if p.gemfile != "" {
		command.Env = append(command.Env, "BUNDLE_GEMFILE="+filepath.Join(p.Code.Dir, p.gemfile))
	}
	if p.Code.Origin != "" {
		command.Env = append(command.Env, "REFEREE_ORIGIN="+p.Code.Origin+string(filepath.Separator))
	}
	var libraries []string
	if j.name == "minitest" {
		libraries = lists.Map(testFolders, p.Abs)
	}
	if j.isMeasured { // By these variables, the programs that tests start are measured too.
		libraries = append(libraries, folder)
		command.Env = append(command.Env, "REFEREE_REPORTS="+folder, "REFEREE_ROOT="+filepath.ToSlash(p.Code.Dir),
			"RUBYOPT="+strings.TrimSpace("-rreferee_coverage "+os.Getenv("RUBYOPT")))
	}
	if libraries != nil {
		libraries = append(libraries, filepath.SplitList(os.Getenv("RUBYLIB"))...)
		command.Env = append(command.Env, "RUBYLIB="+strings.Join(libraries, string(os.PathListSeparator)))
	}
	return command, folder, ""
}

func (p *project) do(ctx context.Context, tool string, j job) *jobRun {
	command, folder, blocked := p.command(j)
	if blocked != "" {
		return &jobRun{Run: &toolchain.Run{Outcome: toolchain.Outcome{Tool: tool, Blocked: blocked}}}
	}
	r := &jobRun{Run: p.RunAs(ctx, tool, installRuby, command), folder: folder}
	r.events = toolchain.Events[event](filepath.Join(folder, "events"))
	r.Blocked = cmp.Or(r.Blocked, p.whatIsMissing(r.events))
	return r
}

func (p *project) whatIsMissing(events []event) string {
	switch missing := lists.Find(events, func(e event) bool { return e.Kind == "missing" }).Message; {
	case missing == "":
		return ""
	case strings.HasPrefix(missing, "dependencies"):
		return missing + "; run `bundle install`"
	case p.gemfile != "" && !strings.HasPrefix(missing, "bundler"):
		return missing + "; add its gem to the Gemfile, and run `bundle install`"
	default:
		return missing + "; install it with `gem install " + strings.Fields(missing)[0] + "`"
	}
}

func (r *jobRun) of(kind string) []event {
	return lists.Filter(r.events, func(e event) bool { return e.Kind == kind })
}

// conclude makes sure that a job which failed, or stopped half way, does not pass.
func (r *jobRun) conclude() toolchain.Outcome {
	if r.Blocked == "" && r.Result.ExitCode == 0 && r.of("end") == nil {
		r.Blocked = r.Tool + " stopped before its end; see that no code ends the process"
	}
	return r.Finish()
}
