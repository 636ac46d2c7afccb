//go:build !linux

package contain

import (
	"context"
	"errors"
	"os/exec"
)

// Start calls start, unless the context is confined.
func Start(ctx context.Context, _ *exec.Cmd, start func() error) error {
	if IsConfined(ctx) {
		return errors.New("only Linux has the means to contain a command")
	}
	return start()
}

// HideArguments has nothing to hide from, where no command is contained.
func HideArguments(...string) error { return nil }
