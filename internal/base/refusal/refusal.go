// Package refusal is the error for input that Referee will not work on, as
// opposed to input that it judges and fails.
package refusal

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Short names for the reasons.
const (
	RequestInvalid     = pb.RefusalReason_REFUSAL_REASON_REQUEST_INVALID
	DocumentMissing    = pb.RefusalReason_REFUSAL_REASON_DOCUMENT_MISSING
	DocumentMalformed  = pb.RefusalReason_REFUSAL_REASON_DOCUMENT_MALFORMED
	LimitExceeded      = pb.RefusalReason_REFUSAL_REASON_LIMIT_EXCEEDED
	SourceInvalid      = pb.RefusalReason_REFUSAL_REASON_SOURCE_INVALID
	ExecForbidden      = pb.RefusalReason_REFUSAL_REASON_EXEC_FORBIDDEN
	WorkspaceForbidden = pb.RefusalReason_REFUSAL_REASON_WORKSPACE_FORBIDDEN
	TargetForbidden    = pb.RefusalReason_REFUSAL_REASON_TARGET_FORBIDDEN
	RunNotFound        = pb.RefusalReason_REFUSAL_REASON_RUN_NOT_FOUND
	Busy               = pb.RefusalReason_REFUSAL_REASON_BUSY
	ScopeMissing       = pb.RefusalReason_REFUSAL_REASON_SCOPE_MISSING
	GitForbidden       = pb.RefusalReason_REFUSAL_REASON_GIT_FORBIDDEN
)

// Error says why a request was refused, and where in which file.
type Error struct {
	Reason   pb.RefusalReason
	Location *pb.Location
	Message  string
}

// At refuses for a cause at a place. The location may be nil.
func At(reason pb.RefusalReason, location *pb.Location, format string, args ...any) *Error {
	return &Error{Reason: reason, Location: location, Message: fmt.Sprintf(format, args...)}
}

// In refuses for a cause that concerns a whole file.
func In(reason pb.RefusalReason, path, format string, args ...any) *Error {
	return At(reason, &pb.Location{Path: path}, format, args...)
}

func (e *Error) Error() string {
	if place := Place(e.Location); place != "" {
		return place + ": " + e.Message
	}
	return e.Message
}

// Place writes a location as editors read it: path:line:column, less the
// parts that are unknown.
func Place(location *pb.Location) string {
	place := append(make([]byte, 0, 128), location.GetPath()...)
	for _, number := range []int32{location.GetLine(), location.GetColumn()} {
		if number == 0 {
			break
		}
		place = strconv.AppendInt(append(place, ':'), int64(number), 10)
	}
	return string(place)
}

// Invalid refuses a request or an argument, for a cause with no place.
func Invalid(format string, args ...any) error { return At(RequestInvalid, nil, format, args...) }

// NotOneOf refuses a flag's value.
func NotOneOf(flag, value string, choices ...string) error {
	return Invalid("--%s is one of %s, not %q", flag, strings.Join(choices, ", "), value)
}

// Has reports whether an error is a refusal for a reason.
func Has(err error, reason pb.RefusalReason) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Reason == reason
}
