package lab

import (
	"context"
	"time"
)

// LastMoment is when experiments must end, so that a call with a deadline gets a report. The last quarter of its time is for
// the other steps. It is zero if there is no deadline.
func LastMoment(ctx context.Context) time.Time {
	deadline, has := ctx.Deadline()
	if !has {
		return time.Time{}
	}
	return deadline.Add(-time.Until(deadline) / 4)
}

// Left gives how much of what remains of a budget may be spent. With none, the next run may get further than this one.
func (l *Lab) Left(budget time.Duration) time.Duration {
	if !l.Until.IsZero() {
		budget = min(budget, time.Until(l.Until))
	}
	if budget <= 0 {
		l.Memory.Doubt()
	}
	return budget
}
