package inputs

import (
	"cmp"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/config"
)

// Gate holds the arguments of a gate. With Git, Dir is a folder in that repository.
type Gate struct {
	Dir, Git, Commit, Base, Mode, Config, Acceptance, Spec, Task, DebtFile string
	Only, Skip, Exclude, Accept                                            []string
	All, NoCache                                                           bool
	Number, MaxRetries                                                     int32
}

// Gate says where the code is, and reads the settings and criteria that were named.
// It also gives the debt file's path if that lies outside the code base, where only the caller may write.
func (g Gatherer) Gate(args Gate) (request *pb.RunGateRequest, debtPath string, err error) {
	mode, known := config.ParseMode(args.Mode)
	if !known && args.Mode != "" {
		return nil, "", refusal.NotOneOf("mode", args.Mode, config.ModeNames...)
	}
	if args.Spec != "" && workspace.IsFile(args.Spec) {
		return nil, "", refusal.Invalid("--spec takes the id of a spec in .autopus/specs; give the file %s with --acceptance", args.Spec)
	}
	request = &pb.RunGateRequest{
		Mode: mode, Only: args.Only, Skip: args.Skip, Exclude: args.Exclude, Task: args.Task, MaxRetries: args.MaxRetries, Gate: args.Number,
		NoCache: args.NoCache,
		Accept:  lists.Map(args.Accept, func(fingerprint string) string { return ValidText(strings.TrimSpace(fingerprint)) }),
	}
	if err := g.addWorkspace(request, args); err != nil {
		return nil, "", err
	}
	if args.All {
		request.Scope = &pb.RunGateRequest_All{All: true}
	} else if args.Base != "" {
		request.Scope = &pb.RunGateRequest_Base{Base: args.Base}
	}
	inside, outside := args.debtFile(request.GetPath())
	request.DebtFile = &inside
	return request, outside, args.addDocuments(request)
}

// ListedFolder names a folder as the run that judged it did. One that is gone is left for the server to find.
func (g Gatherer) ListedFolder(dir string) string {
	path, _ := g.workspacePath(dir)
	return ValidText(cmp.Or(path, dir))
}

func (g Gatherer) addWorkspace(request *pb.RunGateRequest, args Gate) error {
	if args.Git == "" {
		path, err := g.workspacePath(args.Dir)
		request.Workspace = &pb.RunGateRequest_Path{Path: path}
		return err
	}
	if !filepath.IsLocal(args.Dir) {
		return refusal.Invalid("with --git, name a folder within the repository, not %s", args.Dir)
	}
	source := &pb.GitSource{Url: ValidText(args.Git), Commit: ValidText(args.Commit)}
	if dir := filepath.Clean(args.Dir); dir != "." {
		source.Folder = ValidText(filepath.ToSlash(dir))
	}
	request.Workspace = &pb.RunGateRequest_Git{Git: source}
	return nil
}

// debtFile gives the debt file's path in the code base at root, or else its path from the working folder.
func (args Gate) debtFile(root string) (inside, outside string) {
	file := args.DebtFile
	if file == "" || args.Git != "" {
		return "", file
	}
	if relative, err := filepath.Rel(root, file); err == nil && filepath.IsAbs(file) {
		file = relative
	}
	switch {
	case filepath.IsLocal(file):
		return file, ""
	case filepath.IsAbs(file):
		return "", file
	}
	return "", filepath.Join(args.Dir, file)
}

func (args Gate) addDocuments(request *pb.RunGateRequest) (err error) {
	if args.Config != "" {
		if request.Config, err = workspace.Read(args.Config); err != nil {
			return err
		}
	}
	if args.Spec != "" {
		request.Criteria = &pb.RunGateRequest_Spec{Spec: args.Spec}
	} else if args.Acceptance != "" {
		criteria := &pb.RunGateRequest_Acceptance{}
		criteria.Acceptance, err = workspace.Read(args.Acceptance)
		request.Criteria = criteria
	}
	return err
}
