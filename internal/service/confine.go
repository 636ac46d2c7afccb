package service

import (
	"context"
	"errors"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/install"
	"github.com/specreferee/referee/internal/service/checkout"
)

// confine gives the context of one run, or of one job of a run. Every command that is started with it is held to the policy.
// The run's code gets there by inCheckout or inFolder. The caller must release it when the commands have ended.
func (w worker) confine(ctx context.Context) (confined context.Context, release func()) {
	if w.policy.WithholdEnv {
		ctx = proc.OnServer(ctx, w.policy.PassEnv)
	}
	return w.policy.Containment.Confine(ctx)
}

// permitExec refuses a call that runs commands, unless the policy has a way to run them.
func (p Policy) permitExec() error {
	switch {
	case !p.AllowExec:
		return refusal.At(refusal.ExecForbidden, nil, "this call runs commands, and the server was not started with --allow-exec")
	case p.CannotContain != "":
		return refusal.At(refusal.ExecForbidden, nil, "this call runs commands, and the server cannot contain them: %s. "+
			"Its operator may start it with --uncontained, which gives them all of the server's rights", p.CannotContain)
	}
	return nil
}

// folderWork judges the code in dir. Its name is that of the folder or the repository, which outlasts dir.
type folderWork func(name, dir string, events *check.Stream) (*pb.Report, error)

// inFolder does some work on a folder of the server. A contained run gets a copy.
func (w worker) inFolder(ctx context.Context, folder string, events *check.Stream, work folderWork) (*pb.Report, error) {
	if !contain.IsConfined(ctx) {
		return work(folder, folder, events)
	}
	if w.isAdmitting {
		codebase.AllowRepository(ctx, folder)
		return work(folder, folder, events)
	}
	code, err := checkout.Copy(ctx, folder, lists.Map(w.policy.Roots, func(root string) string {
		root, _ = realPath(root)
		return root
	}))
	if err != nil {
		return nil, err
	}
	return workOn(code, folder, events, work)
}

// inCheckout fetches a commit for some work, whose tools first install the commit's dependencies.
func (w worker) inCheckout(ctx context.Context, request interface {
	GetGit() *pb.GitSource
	GetBase() string
}, events *check.Stream, work folderWork,
) (*pb.Report, error) {
	source, err := w.policy.gitSource(request.GetGit())
	if err != nil {
		return nil, err
	}
	code, err := checkout.Fetch(ctx, source, request.GetBase())
	if err != nil {
		return nil, err
	}
	if w.policy.InstallTimeout > 0 {
		defer install.Into(code.Top(), w.policy.InstallTimeout)()
	}
	return workOn(code, source.Name(), events, work)
}

// workOn keeps a checkout's path out of all that the work says, and removes the checkout afterwards.
func workOn(code *checkout.Checkout, name string, events *check.Stream, work folderWork) (*pb.Report, error) {
	defer code.Close()
	report, err := work(name, code.Dir, events.Revised(func(event *pb.Event) *pb.Event { return code.Hide(event).(*pb.Event) }))
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return nil, refusal.At(refused.Reason, code.Hide(refused.Location).(*pb.Location), "%s", code.HideText(refused.Message))
	}
	if err != nil {
		return nil, err
	}
	return code.Hide(report).(*pb.Report), nil
}
