package service

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service/checkout"
	"github.com/specreferee/referee/internal/service/reviews"
	"github.com/specreferee/referee/internal/service/run"
)

// located is a request that names a code base.
type located interface {
	GetPath() string
	GetGit() *pb.GitSource
}

// codeBase finds the one that a request names, if the policy allows it.
func (w worker) codeBase(request located) (reviews.CodeBase, error) {
	if request.GetGit() != nil {
		name, err := checkout.PermitName(w.policy.Git, request.GetGit())
		return reviews.CodeBase{Store: w.reviews, Name: name, IsFetched: true}, err
	}
	folder, err := w.policy.resolve(request.GetPath())
	return reviews.CodeBase{Store: w.reviews, Name: folder}, err
}

// ListReviews gives what a person may accept in a code base, and what has been accepted.
func (s *Service) ListReviews(ctx context.Context, request *pb.ListReviewsRequest) (*pb.Reviews, error) {
	return inCodeBase(ctx, s, request, func(code reviews.CodeBase) (*pb.Reviews, error) { return code.List(ctx) })
}

// AcceptFinding records the caller's acceptance of an open finding.
func (s *Service) AcceptFinding(ctx context.Context, request *pb.AcceptFindingRequest) (*pb.Acceptance, error) {
	return inCodeBase(ctx, s, request, func(code reviews.CodeBase) (*pb.Acceptance, error) {
		return code.Accept(ctx, request.GetFingerprint(), callerName(ctx))
	})
}

// RevokeAcceptance takes an acceptance back.
func (s *Service) RevokeAcceptance(ctx context.Context, request *pb.RevokeAcceptanceRequest) (*pb.Acceptance, error) {
	return inCodeBase(ctx, s, request, func(code reviews.CodeBase) (*pb.Acceptance, error) {
		return code.Revoke(ctx, request.GetFingerprint())
	})
}

func inCodeBase[T any](ctx context.Context, s *Service, request located, work func(reviews.CodeBase) (*T, error)) (*T, error) {
	code, err := s.codeBase(request)
	if err != nil {
		return nil, err
	}
	result, err := work(code)
	if _, isRefusal := errors.AsType[*refusal.Error](err); err != nil && !isRefusal && s.runs != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%w: the database does not answer", run.ErrUnavailable)
	}
	return result, err
}

// signAcceptances puts the caller's name to a request's fingerprints, since its worker will not know the caller.
func signAcceptances(ctx context.Context, request run.Request) error {
	var name *string
	switch request := request.(type) {
	case *pb.RunGateRequest:
		name = &request.AcceptedBy
	case *pb.CheckFeatureRequest:
		name = &request.AcceptedBy
	default:
		return nil
	}
	given := request.(reviews.Request).GetAccept()
	if *name = ""; len(given) > 0 {
		*name = callerName(ctx)
	}
	return reviews.CheckFingerprints(given...)
}

type callerKey struct{}

// WithCaller tells the service whom a door has found behind a call.
func WithCaller(ctx context.Context, caller User) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// callerName gives the token's name or, where the service is the user's own, the account's.
func callerName(ctx context.Context) string {
	if caller, isKnown := ctx.Value(callerKey{}).(User); isKnown {
		return caller.Name
	}
	if account, err := user.Current(); err == nil && account.Username != "" {
		return strings.ToValidUTF8(account.Username, "\ufffd")
	}
	return "the local user"
}
