package service

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

// subjectOf says what an admitted request is about, for listings.
func (p Policy) subjectOf(request run.Request) (subject store.Subject) {
	switch request := request.(type) {
	case *pb.RunGateRequest:
		subject.Task = request.GetTask()
	case *pb.CheckFeatureRequest:
		subject.Task = request.GetFeature()
	}
	if code, isLocated := request.(located); isLocated && code.GetGit() != nil {
		git := code.GetGit()
		subject.Repository, subject.Folder, subject.Commit = git.GetUrl(), git.GetFolder(), git.GetCommit()
	} else if folder, hasFolder := request.(interface{ GetPath() string }); hasFolder {
		subject.Folder, _ = p.resolve(folder.GetPath()) // Its refusal has been given already.
	}
	return asListed(subject)
}

// asListed writes a subject, or a filter for one, in the one form that is stored.
func asListed(s store.Subject) store.Subject {
	s.Repository, s.Commit = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(s.Repository, "/"), ".git"), "/"),
		strings.ToLower(s.Commit)
	if s.Folder != "" {
		s.Folder = filepath.Clean(s.Folder)
	}
	if s.Folder == "." {
		s.Folder = ""
	}
	s.Task = redact.Text(s.Task)
	for _, text := range []*string{&s.Repository, &s.Folder, &s.Task} {
		const mostBytes = 1000
		*text = strings.ToValidUTF8(strings.ReplaceAll((*text)[:min(len(*text), mostBytes)], "\x00", ""), "")
	}
	return s
}

var startOfHash = lazy.Regexp(`^(?i:[0-9a-f]{4,64})?$`)

// ListRuns gives a page of runs.
func (s *Service) ListRuns(ctx context.Context, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
	if !startOfHash().MatchString(request.GetCommit()) {
		return nil, refusal.Invalid("the commit must be a hash, or at least its first 4 digits")
	}
	filter := store.Subject{
		Repository: request.GetRepository(), Folder: request.GetFolder(), Task: request.GetTask(), Commit: request.GetCommit(),
	}
	if folder, err := s.policy.resolve(filter.Folder); err == nil && filter.Repository == "" {
		filter.Folder = folder
	}
	filter, request = asListed(filter), proto.CloneOf(request)
	if request.GetFolder() != "" {
		filter.Folder = cmp.Or(filter.Folder, ".") // An empty filter would let every folder through.
	}
	request.Repository, request.Folder, request.Task, request.Commit = filter.Repository, filter.Folder, filter.Task, filter.Commit
	return s.runs.List(ctx, request)
}
