//go:build !linux

package testenv

import "os/exec"

// Only on Linux, in containers, are tests run as root. Elsewhere the server runs as the test's user.

func giveToServer(string) error { return nil }

func runAsServer(*exec.Cmd) error { return nil }
