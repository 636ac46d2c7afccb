package service

import (
	"context"
	"errors"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// Scope is a kind of thing that a user may do. None implies another.
type Scope string

// The scopes.
const (
	ScopeRead  Scope = "read"
	ScopeExec  Scope = "exec"
	ScopeProbe Scope = "probe"
)

// AllScopes lists them.
var AllScopes = []Scope{ScopeRead, ScopeExec, ScopeProbe}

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
	case pb.RunService_GetRun_FullMethodName, pb.RunService_ListRuns_FullMethodName, pb.RunService_WatchRun_FullMethodName:
		return user.Require(ScopeRead)
	case pb.RunService_CancelRun_FullMethodName:
		return nil // PermitCancel decides.
	}
	if engine := findEngine(func(e *Engine) bool { return slices.Contains(e.Methods, method) }); engine != nil {
		return user.Require(engine.Scope)
	}
	return refusal.At(refusal.ScopeMissing, nil, "no scope allows this method")
}

// PermitCancel asks for the scope that starting the run took. It gives the run, if there is one, even with a refusal.
func (s *Service) PermitCancel(ctx context.Context, user User, id string) (*pb.Run, error) {
	found, err := s.runs.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if engine := engineWithID(found.GetEngine()); engine != nil {
		return found, user.Require(engine.Scope)
	}
	return found, user.Require(AllScopes...)
}

// PermitRequest checks the scopes that depend on what is asked.
func (s *Service) PermitRequest(ctx context.Context, user User, request any) error {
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
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Reason == refusal.ExecForbidden {
		return lacksExec
	}
	return err
}
