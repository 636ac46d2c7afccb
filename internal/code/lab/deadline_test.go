package lab_test

import (
	"context"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/lab"
)

func TestABudgetIsFittedToTheDeadline(t *testing.T) {
	free := &lab.Lab{Memory: &lab.Memory{}, Until: lab.LastMoment(context.Background())}
	if left := free.Left(5 * time.Hour); left != 5*time.Hour {
		t.Errorf("with no deadline, %s is left", left)
	}
	ctx, stop := context.WithTimeout(t.Context(), 4*time.Hour)
	defer stop()
	l := &lab.Lab{Memory: &lab.Memory{}, Until: lab.LastMoment(ctx)}
	if left := l.Left(5 * time.Hour); left.Round(time.Hour) != 3*time.Hour || l.Left(time.Minute) != time.Minute || l.Memory.IsInDoubt() {
		t.Errorf("%s is left of four hours", left)
	}
	if l.Until = time.Now(); l.Left(time.Minute) > 0 || !l.Memory.IsInDoubt() {
		t.Error("a run that is out of time must spend none, and keep no report")
	}
}
