package check

import (
	"sync"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
)

// Stream numbers a run's events and hands them on, one at a time. A nil Stream
// drops them, which is all that a unary call needs.
type Stream struct {
	mutex    sync.Mutex
	send     func(*pb.Event) error
	sequence int32
	err      error
}

// NewStream makes a stream that calls send until send fails.
func NewStream(send func(*pb.Event) error) *Stream { return &Stream{send: send} }

// Revised gives a stream that hands each event on to this one after a change.
func (s *Stream) Revised(revise func(*pb.Event) *pb.Event) *Stream {
	return NewStream(func(event *pb.Event) error { return s.emit(revise(event)) })
}

// Finish closes the stream with the report, and gives the first error in sending.
func (s *Stream) Finish(report *pb.Report) error {
	return s.emit(&pb.Event{Kind: &pb.Event_Finished{Finished: &pb.Finished{Report: report, State: pb.RunState_RUN_STATE_COMPLETED}}})
}

// Progress tells whoever follows the run what a check is doing.
func (s *Stream) Progress(checkID, message string) {
	progress := &pb.Progress{CheckId: checkID, Message: redact.Text(message)}
	// The error is kept, and ends the run when the check's result is sent.
	_ = s.emit(&pb.Event{Kind: &pb.Event_Progress{Progress: progress}})
}

func (s *Stream) emit(event *pb.Event) error {
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil {
		s.sequence++
		event.Sequence, event.Time = s.sequence, timestamppb.Now()
		s.err = s.send(event)
	}
	return s.err
}
