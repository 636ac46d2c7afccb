package step

import (
	"errors"
	"fmt"
	"slices"
)

type lateness struct{ error }

// FailLate makes the Failure of a request that was not answered in time.
func FailLate(format string, args ...any) error {
	return &Failure{&lateness{fmt.Errorf(format, args...)}}
}

// IsLate reports whether an error was made by FailLate.
func IsLate(err error) bool {
	failure, isFailure := errors.AsType[*Failure](err)
	return isFailure && errors.As(failure.error, new(*lateness))
}

// AskedOf reports whether the steps up to the next action expect something of one step's answer, and whether they require something.
func AskedOf(steps []*Step, one *Step) (isExpected, isRequired bool) {
	for _, step := range steps[max(slices.Index(steps, one), 0):] {
		if step != one && step.Acts() {
			break
		}
		isExpected, isRequired = isExpected || step.expectation != nil && !step.required, isRequired || step.required
	}
	return isExpected, isRequired
}
