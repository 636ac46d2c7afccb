package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service/run/store"
)

const (
	maxRequestIDBytes = 200
	defaultPageSize   = 50
	maxPageSize       = 500
)

// Request is an engine's request.
type Request interface {
	proto.Message
	GetDetach() bool
	GetRequestId() string
}

// Submit queues a run, or gives the one that has the same request id, and says which it did.
// Admit may refuse the request, and is not asked about a repeat.
func (m *Manager) Submit(ctx context.Context, engine pb.Engine, request Request, admit func() error) (run *pb.Run, isNew bool, err error) {
	submission := store.Submission{ID: uuid.Must(uuid.NewV7()).String(), Engine: engine, RequestID: request.GetRequestId()}
	if err := checkRequestID(submission.RequestID); err != nil {
		return nil, false, err
	}
	if submission.RequestID != "" {
		submission.Digest = m.digest(engine, request)
		if run, err = m.store.Repeat(ctx, submission); !errors.Is(err, store.ErrNotFound) {
			return run, false, m.explain(ctx, err, "")
		}
	}
	if err = admit(); err == nil {
		submission.Request, err = proto.Marshal(request)
	}
	if err != nil {
		return nil, false, err
	}
	if m.config.Subject != nil {
		submission.Subject = m.config.Subject(request)
	}
	if m.config.Handling[engine].HoldsSecrets {
		submission.Request = m.sealer().Seal(nil, nil, submission.Request, []byte(submission.ID))
	}
	// A caller who leaves during the commit must still learn of the run, or no one would cancel it.
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTime)
	defer cancel()
	run, err = m.store.Create(lasting, submission, m.config.MaxQueued, m.enqueue)
	return run, run.GetId() == submission.ID, m.explain(ctx, err, "")
}

func checkRequestID(id string) error {
	if len(id) > maxRequestIDBytes || strings.ContainsRune(id, 0) || !utf8.ValidString(id) {
		return refusal.Invalid("a request_id has at most %d bytes of UTF-8, and no NUL", maxRequestIDBytes)
	}
	return nil
}

// digest identifies what a request asks for. It leaves out credentials, which
// could be guessed from it, and whether the caller waits.
func (m *Manager) digest(engine pb.Engine, request Request) string {
	asked := proto.Clone(request).ProtoReflect()
	asked.Clear(asked.Descriptor().Fields().ByName("detach"))
	if env := asked.Descriptor().Fields().ByName("env"); env != nil {
		asked.Clear(env)
	}
	if trim := m.config.Handling[engine].Trim; trim != nil {
		trim(asked.Interface().(Request))
	}
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(asked.Interface()) // It came in encoded.
	sum := sha256.Sum256(append(encoded, byte(engine)))
	return hex.EncodeToString(sum[:])
}

// explain turns the store's error into one for a caller.
func (m *Manager) explain(ctx context.Context, err error, id string) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrNotFound):
		return refusal.At(refusal.RunNotFound, nil, "there is no run %.80q; one that has ended is kept for %s", id, m.config.Keep)
	case errors.Is(err, store.ErrFull):
		return refusal.At(refusal.Busy, nil, "the queue has its limit of %d runs; try again later", m.config.MaxQueued)
	case errors.Is(err, store.ErrOtherRequest):
		return refusal.Invalid("this request_id was used for a different request")
	case ctx.Err() != nil:
		return ctx.Err()
	}
	// A connection may notice the caller's deadline before the context does.
	if deadline, isSet := ctx.Deadline(); isSet && !time.Now().Before(deadline) {
		return context.DeadlineExceeded
	}
	m.config.Log.Warn("the database does not answer", "cause", err)
	return fmt.Errorf("%w: the database does not answer", ErrUnavailable)
}

func (m *Manager) find(ctx context.Context, id string) (*pb.Run, error) {
	if uuid.Validate(id) != nil {
		return nil, m.explain(ctx, store.ErrNotFound, id)
	}
	run, err := m.store.Get(ctx, id)
	return run, m.explain(ctx, err, id)
}

// Get gives a run, with its report or its failure once it has ended.
func (m *Manager) Get(ctx context.Context, id string) (*pb.Run, error) {
	run, err := m.find(ctx, id)
	if err != nil || run.GetEndTime() == nil {
		return run, err
	}
	last, err := m.store.Events(ctx, id, run.GetLastSequence()-1)
	if len(last) == 0 {
		return nil, m.explain(ctx, cmp.Or(err, store.ErrNotFound), id)
	}
	run.Report, run.Failure = last[0].GetFinished().GetReport(), last[0].GetFinished().GetFailure()
	return run, nil
}

// List gives a page of runs, the newest first.
func (m *Manager) List(ctx context.Context, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
	before, isToken := readPageToken(request.GetPageToken())
	if !isToken || request.GetPageSize() < 0 {
		return nil, refusal.Invalid("page_token must be one that a listing gave, and page_size cannot be negative")
	}
	if err := checkRequestID(request.GetRequestId()); err != nil {
		return nil, err
	}
	size := min(cmp.Or(int(request.GetPageSize()), defaultPageSize), maxPageSize)
	runs, err := m.store.List(ctx, request, before, size+1)
	page := &pb.ListRunsResponse{Runs: runs[:min(len(runs), size)]}
	if len(runs) > size {
		page.NextPageToken = pageToken(runs[size-1].GetId())
	}
	return page, m.explain(ctx, err, "")
}

func pageToken(lastID string) string { return base64.RawURLEncoding.EncodeToString([]byte(lastID)) }

// readPageToken gives the id of the last run that was listed, or nothing for the first page.
func readPageToken(token string) (lastID string, isToken bool) {
	decoded, _ := base64.RawURLEncoding.DecodeString(token) // The way back finds any fault.
	id, _ := uuid.ParseBytes(decoded)
	return string(decoded), token == "" || token == pageToken(id.String())
}

// Cancel ends a run that has not ended. A worker on another server sees that at its next beat.
func (m *Manager) Cancel(ctx context.Context, id, why string) (*pb.Run, error) {
	run, err := m.find(ctx, id)
	if err != nil {
		return nil, err
	}
	finished := failed(pb.RunState_RUN_STATE_CANCELLED, why)
	if err := m.store.End(ctx, id, finished); err == nil {
		m.tellEnded(run, finished)
	} else if !errors.Is(err, store.ErrLost) {
		return nil, m.explain(ctx, err, id)
	}
	if here, isHere := m.attempts.Load(id); isHere {
		here.(*attempt).cancel(store.ErrLost)
	}
	m.watchers.wake(id)
	return m.Get(ctx, id)
}

// tellEnded is for a run that something other than its worker ended.
func (m *Manager) tellEnded(run *pb.Run, finished *pb.Finished) {
	var took time.Duration
	if run.GetStartTime() != nil {
		took = time.Since(run.GetStartTime().AsTime())
	}
	if m.config.Ended != nil {
		m.config.Ended(run, finished, took)
	}
}

func failed(state pb.RunState, message string) *pb.Finished {
	return &pb.Finished{State: state, Failure: &pb.Failure{Message: message}}
}
