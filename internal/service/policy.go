package service

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/service/reviews"
)

// Policy is what the operator allows callers. The zero value allows nothing.
type Policy struct {
	// Roots holds the absolute folders under which code may be read.
	Roots []string
	// AllowExec lets calls run commands.
	AllowExec bool
	// Containment holds for those commands. Without it they have the rights of Referee itself.
	Containment *contain.Rules
	// CannotContain says why there is no Containment where there should be. No command then runs.
	CannotContain string
	// InstallTimeout limits each install of a fetched commit's dependencies. With 0, nothing is installed.
	InstallTimeout time.Duration
	// WithholdEnv keeps from commands the variables that may hold the server's credentials, but for those of PassEnv.
	WithholdEnv bool
	PassEnv     []string
	// Targets holds the addresses that a behavior run may dial.
	Targets egress.Rules
	// Git holds the hosts from which a gate may fetch a repository.
	Git []string
	// Model is the one that calls may ask for assistance. No request can name another.
	Model assist.Settings
}

// resolve gives the real folder that a request names. Permission comes before
// existence, so a caller learns nothing of what lies outside the roots.
func (p Policy) resolve(path string) (string, error) {
	if len(p.Roots) == 0 {
		return "", refusal.At(refusal.WorkspaceForbidden, nil, "this call reads a folder, and the server was not started with --workspace-root")
	}
	if path == "" {
		return "", refusal.Invalid(`the request has no path; "." is the workspace root`)
	}
	candidates := []string{path}
	if !filepath.IsAbs(path) {
		candidates = lists.Map(p.Roots, func(root string) string { return filepath.Join(root, path) })
	}
	refused := refusal.In(refusal.WorkspaceForbidden, path, "is not under a workspace root of the server")
	for _, candidate := range candidates {
		// On Windows, merely to look at \\host\share is to dial that host.
		if !slices.ContainsFunc(p.Roots, func(root string) bool {
			return strings.EqualFold(filepath.VolumeName(root), filepath.VolumeName(candidate))
		}) {
			continue
		}
		existing, whole := realPath(candidate)
		if !slices.ContainsFunc(p.Roots, func(root string) bool { return contains(root, existing) }) {
			continue
		}
		if whole {
			return existing, nil
		}
		refused = refusal.In(refusal.RequestInvalid, path, "no such folder")
	}
	return "", refused
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) (existing string, whole bool) {
	for whole = true; ; path, whole = filepath.Dir(path), false {
		if existing, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
			return existing, whole
		}
	}
}

func contains(root, path string) bool {
	root, whole := realPath(root)
	inside, err := filepath.Rel(root, path)
	return whole && err == nil && filepath.IsLocal(inside)
}

// Scope is a kind of thing that a user may do. None implies another.
type Scope string

// The scopes.
const (
	ScopeRead   Scope = "read"
	ScopeExec   Scope = "exec"
	ScopeProbe  Scope = "probe"
	ScopeAccept Scope = "accept"
)

// AllScopes lists them.
var AllScopes = []Scope{ScopeRead, ScopeExec, ScopeProbe, ScopeAccept}

// User is whoever a door has found behind a credential.
type User struct {
	Name   string
	Scopes []Scope
}

// Require refuses a user who lacks one of the scopes.
func (u User) Require(scopes ...Scope) error {
	for _, scope := range scopes {
		if !slices.Contains(u.Scopes, scope) {
			return refusal.At(refusal.ScopeMissing, nil, "this call needs the scope %s, which %q does not have", scope, u.Name)
		}
	}
	return nil
}

// PermitMethod checks what a method needs whatever its request. One that is not listed is closed to all.
func PermitMethod(user User, method string) error {
	switch method {
	case pb.RunService_GetRun_FullMethodName, pb.RunService_ListRuns_FullMethodName, pb.RunService_WatchRun_FullMethodName,
		pb.GateService_ListReviews_FullMethodName:
		return user.Require(ScopeRead)
	case pb.GateService_AcceptFinding_FullMethodName, pb.GateService_RevokeAcceptance_FullMethodName:
		return user.Require(ScopeAccept)
	case pb.RunService_CancelRun_FullMethodName:
		return nil // PermitCancel decides.
	}
	if engine := lists.Find(Engines, func(e *Engine) bool { return slices.Contains(e.Methods, method) }); engine != nil {
		return user.Require(engine.Scope)
	}
	return refusal.At(refusal.ScopeMissing, nil, "no scope allows this method")
}

// PermitCancel asks for the scopes that starting the run took. It gives the run, if there is one, even with a refusal.
func (s *Service) PermitCancel(ctx context.Context, user User, id string) (*pb.Run, error) {
	found, err := s.runs.Get(ctx, id)
	if err != nil || user.Require(AllScopes...) == nil {
		return found, err
	}
	engine := engineWithID(found.GetEngine())
	if engine == nil {
		return found, user.Require(AllScopes...)
	}
	if err := user.Require(engine.Scope); err != nil {
		return found, err
	}
	encoded, err := s.runs.Request(ctx, found)
	if err != nil || encoded == nil {
		return found, err
	}
	request, err := decode(engine.ID, encoded)
	if err != nil {
		return found, err
	}
	// Other refusals are of the request, and no reason to let its run go on.
	if err := s.PermitRequest(ctx, user, request); refusal.Has(err, refusal.ScopeMissing) || refusal.Has(err, refusal.Busy) {
		return found, err
	}
	return found, ctx.Err()
}

// PermitRequest checks the scopes that depend on what is asked.
func (s *Service) PermitRequest(ctx context.Context, user User, request any) error {
	if accepting, mayAccept := request.(reviews.Request); mayAccept && len(accepting.GetAccept()) > 0 {
		return user.Require(ScopeAccept)
	}
	lacksExec := user.Require(ScopeExec)
	if asksModel(request) {
		return lacksExec
	}
	behavior, isBehavior := request.(*pb.ValidateBehaviorRequest)
	if !isBehavior || lacksExec == nil {
		return nil
	}
	// The request is tried as on a server without --allow-exec. It alone decides
	// whether it runs commands, so what passes here runs none on any worker.
	limited := s.worker
	limited.policy.AllowExec = false
	err := s.calls.do(func() error { return limited.admit(ctx, behavior) })
	if refusal.Has(err, refusal.ExecForbidden) {
		return lacksExec
	}
	return err
}
