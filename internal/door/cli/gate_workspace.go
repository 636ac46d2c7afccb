package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/gate"
)

// checkGit refuses an empty --git too, for which the working folder would be judged instead.
func (f *gateFlags) checkGit(c *call, command *cobra.Command) error {
	switch flags := command.Flags(); {
	case !flags.Changed("git") && !flags.Changed("commit"):
	case f.git == "" || f.commit == "":
		return refuse("--git and --commit go together: give the repository's URL and the commit's full hash")
	case c.server == "":
		return needsServer("--git")
	case f.fixCommand != "":
		return refuse("--fix-command changes the files here, and --git judges a commit that cannot change; use one of them")
	case !flags.Changed("debt-file"):
		f.debtFile = "" // The server's checkout does not outlast the run.
	}
	return nil
}

// addWorkspace says where the code is, and names the debt file if it is the service's to write.
func (f *gateFlags) addWorkspace(c *call, request *pb.RunGateRequest, dir string) error {
	if f.git != "" {
		source := &pb.GitSource{Url: validText(f.git), Commit: validText(f.commit)}
		if !filepath.IsLocal(dir) {
			return refuse("with --git, name a folder within the repository, not %s", dir)
		} else if dir = filepath.Clean(dir); dir != "." {
			source.Folder = validText(filepath.ToSlash(dir))
		}
		request.Workspace = &pb.RunGateRequest_Git{Git: source}
	} else {
		path, err := workspacePath(c, dir)
		if err != nil {
			return err
		}
		request.Workspace = &pb.RunGateRequest_Path{Path: path}
		if inside, err := filepath.Rel(path, f.debtFile); err == nil && filepath.IsAbs(f.debtFile) {
			f.debtFile = inside
		}
	}
	if !f.keepsDebtHere() {
		request.DebtFile = &f.debtFile
	} else if c.detach {
		return refuse("--detach does not wait for the result, so it cannot keep a --debt-file that the server does not write")
	}
	return nil
}

// workspacePath makes a folder of this machine absolute. Any other path is
// sent as it is, for the server to find under its roots.
func workspacePath(c *call, dir string) (string, error) {
	info, err := os.Stat(dir)
	isHere := err == nil
	switch hostPort, _, _ := parseServer(c.server); {
	case c.server != "" && (!isHere || !server.IsLoopback(hostPort)):
		return dir, nil
	case !isHere:
		return "", refuse("%s: no such folder", dir)
	case !info.IsDir():
		return "", refuse("%s: is a file; name the folder of the code base", dir)
	}
	return filepath.Abs(dir)
}

func (f *gateFlags) keepsDebtHere() bool {
	return f.debtFile != "" && (f.git != "" || !filepath.IsLocal(f.debtFile))
}

// keepDebtOutside writes a debt file that lies outside the code base, where the service may not.
func (f *gateFlags) keepDebtOutside(dir string, report *pb.Report) error {
	if !f.keepsDebtHere() || report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		return nil
	}
	path := f.debtFile
	if !filepath.IsAbs(path) && f.git == "" {
		path = filepath.Join(dir, path)
	}
	existing, err := workspace.Read(path)
	if err = gate.AddDebt(report, existing, err, func(text string) error { return workspace.Write(path, text) }); err == nil {
		report.GetGate().DebtFile = path
	}
	return err
}
